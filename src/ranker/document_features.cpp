#include "reconcile/ranker/document_features.h"

#include <boost/container/static_vector.hpp>
#include <cmath>
#include <map>
#include <utility>

#include "reconcile/core/parallel.h"
#include "reconcile/core/word_map.h"
#include "reconcile/ranker/mention_features.h"
#include "reconcile/rules/rule_resolver.h"
#include "reconcile/sieve/sieve.h"

namespace reconcile::ranker {
namespace {

Kind kind_of(const Context& context, const Profile& mention) {
  switch (mention.pronoun.group) {
    case PronounGroup::i:
      return first_singular;
    case PronounGroup::we:
      return first_plural;
    case PronounGroup::you:
      return second;
    case PronounGroup::he:
    case PronounGroup::she:
      return he_or_she;
    case PronounGroup::it:
      return it;
    case PronounGroup::they:
      return they;
    case PronounGroup::none:
      break;
  }
  if (mention.name_type == NameType::person) return person_name;
  if (mention.is_proper) return other_name;
  if (mention.range.size() == 1 && is_verb(context.tag(mention.head))) return verb;
  if (mention.determiner == Determiner::the) return definite;
  if (mention.determiner == Determiner::demonstrative) return demonstrative;
  if (mention.determiner == Determiner::possessive) return possessed;
  return mention.determiner == Determiner::other ? bare : indefinite;
}

Role role_of(const Context& context, const Profile& mention) {
  if (mention.is_subject()) {
    const bool is_main =
        mention.governor != nothing && context.tree.head(context.tree.first_conjunct(mention.governor)) == nothing;
    return is_main ? Role::main_subject : Role::other_subject;
  }
  if (is_object(mention.role)) return Role::object;
  if (is_oblique(mention.role)) return Role::oblique;
  if (mention.role == Relation::nmod_poss) return Role::possessor;
  if (mention.role == Relation::nmod) return Role::complement;
  return is_any(mention.role, Relation::compound, Relation::appos) ? Role::modifier : Role::other;
}

/// How often a key has come so far, and how often it comes in all.
class Repeats {
 public:
  void note(WordId key) { ++counts_[key].second; }
  std::pair<int, int> pass(WordId key) {
    auto& [before, total] = counts_[key];
    ++before;
    return {magnitude(before - 1, 3), magnitude(total - before, 3)};
  }

 private:
  WordMap<std::pair<int, int>> counts_;
};

std::vector<int> sieve_chains(const DocumentFeatures& described, std::vector<sieve::Pass> passes) {
  constexpr int window = 50;
  return sieve::run(described.context, described.mentions,
                    {.passes = std::move(passes),
                     .ontonotes_conventions = false,
                     .trusts_mentions = described.source == MentionSource::given,
                     .window = window});
}

}  // namespace

DocumentFeatures::DocumentFeatures(const Context& document, const SpanChooser& chooser, const WordVectors& table,
                                   MentionSource mention_source)
    : context(document), word_vectors(table), source(mention_source), breadth(chooser.breadth) {
  const std::vector<ChosenSpan> chosen =
      source == MentionSource::given ? std::vector<ChosenSpan>() : chooser.choose(context);
  std::vector<TokenRange> ranges = context.document.given_mentions;
  if (source == MentionSource::predicted) {
    ranges.resize(chosen.size());
    std::ranges::transform(chosen, ranges.begin(), &ChosenSpan::range);
  }
  mentions = describe_mentions(context, ranges);
  facts.resize(mentions.size());
  for (int i = 0; i < size() && source == MentionSource::predicted; ++i)
    facts[i].span_probability = chosen[i].probability;
  if (source == MentionSource::candidates) {
    std::map<HeadKey, std::pair<TokenRange, int>> heads;
    for (const ChosenSpan& span : chosen) heads[head_key_of(context, span.range)].first = span.range;
    for (const TokenRange range : ranges) ++heads[head_key_of(context, range)].second;
    for (int i = 0; i < size(); ++i) {
      const auto& [ours, rivals] = heads[head_key_of(context, ranges[i])];
      const int comparison = ours.size() == 0 ? 0 : ours == ranges[i] ? 1 : ours.contains(ranges[i]) ? 2 : 3;
      facts[i].span_status = static_cast<std::uint8_t>(1 + comparison + (rivals > 1 ? 4 : 0));
    }
  }
  gather_own_facts();
  using enum sieve::Pass;
  std::vector<int> by_name;
  std::vector<int> by_sieve;
  run_together({[&] {
                  by_sieve = sieve_chains(*this, {speaker, exact_string, relaxed_string, strict_head, head_and_words,
                                                  head_and_modifiers, proper_head, relaxed_head, pronouns});
                },
                [&] { count_repeats(); },
                [&] {
                  by_name = sieve_chains(*this, {exact_string, strict_head, proper_head, relaxed_head});
                },
                [&] { gather_vectors(); }, [&] { index_far_antecedents(); },
                [&] { decisions = apply_rules(context, mentions); }});
  gather_chain_facts(by_name, by_sieve);
}

void DocumentFeatures::gather_own_facts() {
  for (int i = 0; i < size(); ++i) {
    const Profile& mention = mentions[i];
    facts[i].kind = kind_of(context, mention);
    facts[i].role = role_of(context, mention);
    facts[i].lemma = mention.is_proper || mention.is_pronoun() ? mention.head_word : context.lemmas[mention.head];
  }
}

void DocumentFeatures::count_repeats() {
  Repeats lemmas;
  Repeats texts;
  for (int i = 0; i < size(); ++i) {
    lemmas.note(facts[i].lemma);
    texts.note(mentions[i].bare_text);
  }
  for (int i = 0; i < size(); ++i) {
    facts[i].lemma_repeats = lemmas.pass(facts[i].lemma);
    facts[i].text_repeats = texts.pass(mentions[i].bare_text);
  }
}

void DocumentFeatures::gather_chain_facts(const std::vector<int>& by_name, const std::vector<int>& by_sieve) {
  std::vector<Gender> gender_of_chain(mentions.size(), Gender::unknown);
  std::vector<int> last_of_chain(mentions.size(), nothing);
  for (int i = 0; i < size(); ++i) {
    const Profile& mention = mentions[i];
    MentionFacts& of = facts[i];
    of.name_chain = by_name[i];
    of.sieve_chain = by_sieve[i];
    if (const int previous = std::exchange(last_of_chain[by_sieve[i]], i); previous != nothing) {
      facts[previous].next_in_chain = i;
      of.chain_rank = facts[previous].chain_rank + 1;
    }
    Gender& known = gender_of_chain[by_name[i]];
    if (known == Gender::unknown && is_any(mention.gender, Gender::masculine, Gender::feminine)) known = mention.gender;
    of.gender = known == Gender::unknown || !mention.is_proper ? mention.gender : known;
  }
}

void DocumentFeatures::gather_vectors() {
  constexpr int block_size = 2048;
  vector_rows.resize(context.document.size());
  for_each_block(count(vector_rows), block_size, [&](int begin, int end) {
    std::vector<std::string_view> forms(end - begin);
    for (int token = begin; token < end; ++token) forms[token - begin] = context.document.form(token);
    std::ranges::copy(word_vectors.find(forms), &vector_rows[begin]);
  });
  vectors = {context, mentions, word_vectors, vector_rows};
}

void DocumentFeatures::index_far_antecedents() {
  // For each key, its latest mentions, one for each distinct text where the key is a broad one.
  WordMap<boost::container::static_vector<int, 8>> latest;
  const auto recall = [&](WordId key) {
    if (const auto* found = latest.find(key))
      far_antecedents_.insert(far_antecedents_.end(), found->begin(), found->end());
  };
  const auto remember = [&](WordId key, int mention, std::size_t most, int most_alike) {
    auto& list = latest[key];
    const auto is_alike = [&](int other) { return mentions[other].text == mentions[mention].text; };
    if (std::count_if(list.begin(), list.end(), is_alike) >= most_alike)
      list.erase(std::find_if(list.begin(), list.end(), is_alike));
    if (list.size() >= most) list.erase(list.begin());
    list.push_back(mention);
  };
  for (int i = 0; i < size(); ++i) {
    const Profile& m = mentions[i];
    const Kind kind = facts[i].kind;
    first_far_.push_back(count(far_antecedents_));
    const WordId own = m.is_pronoun()
                           ? mix(static_cast<WordId>(m.pronoun.group), m.is_speech_pronoun() ? m.voice->id : 1)
                           : facts[i].lemma;
    recall(own);
    if (kind == first_singular) recall(mix(static_cast<WordId>(PronounGroup::you), m.voice->addressee));
    if (kind == second) recall(mix(static_cast<WordId>(PronounGroup::i), m.voice->addressee));
    if (kind == first_plural) recall("we"_w);
    if (kind == first_singular && m.voice->turn != nothing)
      std::ranges::for_each(context.speaker_words(m.voice->turn), recall);
    if (is_any(kind, he_or_she, first_singular, second, person_name) ||
        (kind == definite && m.animacy == Animacy::animate))
      recall("people"_w + 1);
    if (is_any(kind, other_name, definite, demonstrative, possessed)) recall("names"_w + 1);
    const WordId initials = m.naming->capitals != 0 ? m.naming->capitals : m.naming->initials;
    if (m.is_proper) std::ranges::for_each(m.naming->content.empty() ? m.content : m.naming->content, recall);
    if (initials != 0) recall(initials);

    remember(own, i, 8, m.is_pronoun() ? 2 : 3);
    if (kind == first_plural) remember("we"_w, i, 3, 2);
    if (kind == person_name) remember("people"_w + 1, i, 6, 1);
    if (kind == other_name) remember("names"_w + 1, i, 8, 1);
    if (initials != 0) remember(initials, i, 2, 1);
    for (const WordId word : m.is_proper ? m.naming->content : WordSet()) {
      if (word != own) remember(word, i, 8, 1);
    }
  }
  first_far_.push_back(count(far_antecedents_));
}

void DocumentFeatures::drop_ranking_inputs() {
  decisions = {};
  vectors.drop_phrases();
  for (std::vector<int>* list : {&vector_rows, &far_antecedents_, &first_far_}) *list = std::vector<int>();
}

bool is_free_standing(const DocumentFeatures& described, int mention) {
  const Profile& profile = described.mentions[mention];
  const Context& context = described.context;
  return !is_any(profile.role, Relation::appos, Relation::compound, Relation::flat, Relation::xcomp) &&
         !context.tree.has_child(profile.root, Relation::cop) &&
         (mention == 0 || described.mentions[mention - 1].root != profile.root ||
          described.mentions[mention - 1].is_coordination);
}

}  // namespace reconcile::ranker
