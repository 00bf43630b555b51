#include "reconcile/sieve/sieve.h"

#include "passes.h"
#include "reconcile/core/word_map.h"
#include "reconcile/mentions/relations.h"

namespace reconcile::sieve {
namespace {

constexpr int demonstrative_reach = 3;

class Sieve {
 public:
  Sieve(const Context& context, const Profiles& mentions, const Settings& settings, std::vector<Step>* steps)
      : context_(context),
        mentions_(mentions),
        settings_(settings),
        steps_(steps),
        clusters_(mentions),
        is_attached_(mentions.size()),
        is_role_(mentions.size()) {
    for (int m = 0; m < count(mentions); ++m) {
      sentence_start_.push_back(m > 0 && mentions[m - 1].sentence == mentions[m].sentence ? sentence_start_[m - 1] : m);
      is_role_[m] = m > 0 && is_role_of(mentions[m], mentions[m - 1]);
      is_conversation_ = is_conversation_ || mentions[m].voice->turn != nothing;
    }
  }

  std::vector<int> run(const std::vector<Proposal>& proposals) {
    for (const Pass pass : settings_.passes) pass == Pass::recall_model ? take_proposals(proposals) : run_pass(pass);
    std::vector<int> labels(mentions_.size());
    for (int m = 0; m < count(labels); ++m)
      labels[m] = is_attached_[m] && settings_.ontonotes_conventions ? nothing : clusters_.id(m);
    return labels;
  }

 private:
  [[nodiscard]] bool is_generic_you(const Profile& x) const {
    if (!x.is(PronounGroup::you)) return false;
    const bool is_filler = context_.word(x.head + 1) == "know"_w && is_punctuation(context_.tag(x.head + 2));
    return is_conversation_ && is_filler;
  }

  [[nodiscard]] bool is_generic(const Profile& x) const {
    return (x.range.size() == 1 && context_.tag(x.head) == Tag::NNS && !x.is_name) || is_generic_you(x);
  }

  [[nodiscard]] bool is_tried(Pass pass, int anaphor) const {
    const Profile& m = mentions_[anaphor];
    const bool tries_all = is_any(pass, Pass::speaker, Pass::exact_string, Pass::precise_constructs);
    if (!tries_all && clusters_.of(anaphor).first != anaphor) return false;
    if (pass == Pass::pronouns ? !m.is_pronoun()
                               : m.is_pronoun() && !is_any(pass, Pass::speaker, Pass::precise_constructs))
      return false;
    if (is_role_[anaphor] && is_any(pass, Pass::exact_string, Pass::relaxed_string)) return false;
    if (pass == Pass::precise_constructs || settings_.trusts_mentions) return true;
    if (is_generic(m) || context_.classes[m.range.begin].has(WordClass::indefinite_pronoun)) return false;
    const bool is_bare_plural = context_.tag(m.head) == Tag::NNS && m.determiner == Determiner::other && !m.is_proper;
    return m.determiner != Determiner::indefinite && !is_bare_plural;
  }

  [[nodiscard]] bool tries_link(Pass pass, int antecedent, int anaphor) {
    const Profile& a = mentions_[antecedent];
    const Profile& m = mentions_[anaphor];
    if (!accepts(pass, {context_, mentions_, a, m, clusters_.of(antecedent), clusters_.of(anaphor)})) return false;
    if (clusters_.id(antecedent) == clusters_.id(anaphor))
      return pass != Pass::speaker || m.pronoun.group == a.pronoun.group;
    if (pass == Pass::precise_constructs) {
      const bool names_it_again =
          a.is_proper && m.is_proper && !in_predication(context_, a, m) && !in_apposition(context_, a, m);
      if (!names_it_again)
        is_attached_[a.sentence == m.sentence && m.is_subject() && m.governor == a.root ? antecedent : anaphor] = true;
    } else if (is_barred(pass, antecedent, anaphor)) {
      return false;
    }
    merge(antecedent, anaphor, pass);
    return true;
  }

  void merge(int antecedent, int anaphor, Pass pass) {
    const bool is_new = clusters_.id(antecedent) != clusters_.id(anaphor);
    if (steps_ != nullptr && is_new && (*steps_)[anaphor].antecedent == nothing)
      (*steps_)[anaphor] = {antecedent, pass};
    clusters_.merge(antecedent, anaphor);
  }

  [[nodiscard]] bool is_barred(Pass pass, int antecedent, int anaphor) {
    const Profile& a = mentions_[antecedent];
    const Profile& m = mentions_[anaphor];
    if (a.range.nests(m.range) || is_generic_you(a) || clusters_.are_apart(antecedent, anaphor)) return true;
    if (m.range.size() == 1 && m.head_word == "this"_w && m.sentence - a.sentence > demonstrative_reach) return true;
    if (is_role_[antecedent] && is_any(pass, Pass::exact_string, Pass::relaxed_string)) return true;
    if (!is_any(pass, Pass::speaker, Pass::head_and_modifiers, Pass::proper_head, Pass::pronouns) ||
        !discourse_forbids(context_, a, m))
      return false;
    clusters_.set_apart(antecedent, anaphor);
    return true;
  }

  /// Earlier mentions of a pronoun's own sentence, clause by clause from the inside out.
  const std::vector<std::pair<int, int>>& by_clause(int anaphor, int first) {
    const Tree& tree = context_.tree;
    ranked_.clear();
    clauses_.clear();
    for (int above = mentions_[anaphor].root; above != nothing; above = tree.head(above)) {
      if (tree.subject(above) != nothing) clauses_.push_back(tree.extent(above));
    }
    for (int a = first; a < anaphor; ++a) {
      const auto shared = std::ranges::partition_point(
          clauses_, [&](TokenRange clause) { return !clause.contains(mentions_[a].range); });
      ranked_.emplace_back(shared - clauses_.begin(), a);
    }
    std::sort(ranked_.begin(), ranked_.end());
    return ranked_;
  }

  /// Tries the anaphor's own sentence and then each before it, each from left to right, which favours subjects.
  void search_sentences(Pass pass, int anaphor, int sentences) {
    const int first = std::max(0, anaphor - std::min(settings_.window, settings_.near_window));
    int end = anaphor;
    if (pass == Pass::pronouns) {
      end = std::max(first, sentence_start_[anaphor]);
      for (const auto& [clause, a] : by_clause(anaphor, end)) {
        if (tries_link(pass, a, anaphor)) return;
      }
    }
    while (end > first && mentions_[anaphor].sentence - mentions_[end - 1].sentence <= sentences) {
      const int begin = std::max(first, sentence_start_[end - 1]);
      for (int a = begin; a < end; ++a) {
        if (tries_link(pass, a, anaphor)) return;
      }
      end = begin;
    }
  }

  /// The same order, among only the mentions that an index offers.
  void search_listed(Pass pass, int anaphor, int latest) {
    for (int left = settings_.window; latest != nothing && left > 0;) {
      order_.clear();
      for (const int sentence = mentions_[latest].sentence;
           latest != nothing && left > 0 && mentions_[latest].sentence == sentence; --left)
        order_.push_back(std::exchange(latest, earlier_with_key_[latest]));
      if (std::any_of(order_.rbegin(), order_.rend(), [&](int a) { return tries_link(pass, a, anaphor); })) return;
    }
  }

  /// What two mentions must share for a pass to accept them, or 0. An index on it spares looking at every pair.
  [[nodiscard]] static WordId index_key(Pass pass, const Profile& x) {
    switch (pass) {
      case Pass::speaker:
        return x.is_speech_pronoun() ? mix(x.voice->id, static_cast<WordId>(x.pronoun.group)) : 0;
      case Pass::exact_string:
        return x.text;
      case Pass::relaxed_string:
        return x.text_to_head;
      case Pass::precise_constructs:
        return x.is_proper ? 1 : 0;
      case Pass::relaxed_head:
        return x.is_name ? static_cast<WordId>(x.name_type) : 0;
      case Pass::pronouns:
        return 0;
      default:
        return x.head_word;
    }
  }

  void run_pass(Pass pass) {
    WordMap<int> latest_with_key;
    const bool compares_heads = pass >= Pass::strict_head && pass <= Pass::relaxed_head;
    for (int anaphor = 0; anaphor < count(mentions_); ++anaphor) {
      const Profile& m = mentions_[anaphor];
      if (is_tried(pass, anaphor)) {
        if (pass == Pass::precise_constructs) search_sentences(pass, anaphor, 0);
        const WordId key = index_key(pass, compares_heads ? mentions_[clusters_.of(anaphor).representative] : m);
        search_listed(pass, anaphor, latest_with_key.value_or(key, nothing));
        if (pass == Pass::speaker && (m.is_pronoun() || m.is_proper || m.is_subject()))
          search_sentences(pass, anaphor, speaker_reach);
        if (pass == Pass::pronouns) search_sentences(pass, anaphor, pronoun_reach);
      }
      if (const WordId key = index_key(pass, m); key != 0)
        earlier_with_key_[anaphor] = std::exchange(latest_with_key.at(key, nothing), anaphor);
    }
  }

  void take_proposals(const std::vector<Proposal>& proposals) {
    for (const auto& [a, m] : proposals) {
      const bool agree = clusters_.of(a).attributes.agrees_with(clusters_.of(m).attributes);
      // One wrong pair would join two large entities, so the later one must still be at its start.
      const bool opens_entity = clusters_.of(m).first == m;
      if (agree && opens_entity && !mentions_[a].range.nests(mentions_[m].range) && !clusters_.are_apart(a, m))
        merge(a, m, Pass::recall_model);
    }
  }

  const Context& context_;
  const Profiles& mentions_;
  const Settings& settings_;
  std::vector<Step>* steps_;
  Clusters clusters_;
  std::vector<int> sentence_start_;  ///< For each mention, the first of its sentence.
  std::vector<bool> is_attached_;    ///< As an appositive, a predicate noun, a role or a relative pronoun.
  std::vector<bool> is_role_;
  std::vector<int> earlier_with_key_ = std::vector<int>(mentions_.size());  ///< In this pass's index.
  std::vector<int> order_;
  std::vector<std::pair<int, int>> ranked_;
  std::vector<TokenRange> clauses_;
  bool is_conversation_ = false;
};

}  // namespace

std::vector<int> run(const Context& context, const Profiles& mentions, const Settings& settings,
                     const std::vector<Proposal>& proposals, std::vector<Step>* steps) {
  if (steps != nullptr) steps->assign(mentions.size(), {});
  return Sieve(context, mentions, settings, steps).run(proposals);
}

}  // namespace reconcile::sieve
