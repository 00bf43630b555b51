#include "reconcile/ranker/ties.h"

#include <map>
#include <unordered_map>

#include "reconcile/mentions/definitions.h"
#include "reconcile/mentions/relations.h"

namespace reconcile::ranker {
namespace {

constexpr float declared_probability = 0.99F;
constexpr float customary_probability = 0.85F;

/// Whether a word such as "Seller" may stand for a person or a firm, as "Premises" does not.
bool may_name_party(const Lexicon& lexicon, std::string_view term) {
  const std::span<const Synset> senses = lexicon.senses_of(term, term.ends_with('s'));
  for (Synset synset : senses.first(std::min<std::size_t>(senses.size(), 2))) {
    for (int depth = 0; synset != nothing && depth < 32; ++depth, synset = lexicon.hypernym[synset]) {
      if (is_any(static_cast<NounClass>(lexicon.own_class[synset]), NounClass::person, NounClass::organization))
        return true;
    }
  }
  return senses.empty();
}

/// Ties the uses of each term to the phrase that it was defined for.
class TermBinder {
 public:
  TermBinder(const DocumentFeatures& described, std::vector<Tie>& ties)
      : context_(described.context), mentions_(described.mentions), ties_(ties) {}

  void run() {
    const std::vector<Definition> definitions = find_definitions(context_);
    auto next = definitions.begin();
    for (int m = 0; m < count(mentions_) && !definitions.empty(); ++m) {
      for (; next != definitions.end() && next->after < mentions_[m].range.begin; ++next) define(*next, m);
      bind(m);
    }
    for (; next != definitions.end(); ++next) define(*next, count(mentions_));
  }

 private:
  struct Term {
    TokenRange words;
    int meant;
    bool is_abbreviation;
  };

  /// Equal for an abbreviation and its plural.
  [[nodiscard]] WordId key_of(int token) const {
    if (const Pronoun pronoun = pronoun_of(context_.word(token)); pronoun && is_pronoun(context_.tag(token)))
      return static_cast<WordId>(pronoun.group);
    const std::string_view form = context_.document.form(token);
    return word_id(form.substr(0, form.size() - (form.ends_with('s') ? 1 : 0)));
  }

  /// Whether the term says what kind of thing the phrase is, as "Company" does of a firm.
  [[nodiscard]] bool suits(const Definition& definition, const Profile& phrase) const {
    // Not "heat" in "heat recovery units".
    const bool is_modifier = phrase.role == Relation::compound && phrase.range.end < definition.long_form.end;
    if (definition.long_form.size() > 0) return definition.long_form.contains(phrase.root) && !is_modifier;
    const int last = definition.term.last();
    if (phrase.content.contains(context_.word(last))) return true;
    const bool is_named_agent = is_any(phrase.name_type, NameType::person, NameType::organization) ||
                                context_.classes[phrase.head].has(WordClass::designator);
    return is_named_agent && may_name_party(context_.lexicon, context_.document.form(last));
  }

  /// Of the phrases that end at the definition, the largest that suits the term, or else the largest.
  [[nodiscard]] int phrase_defined(const Definition& definition, int end) const {
    const bool is_plural = context_.document.form(definition.term.last()).ends_with('s');
    int best = nothing;
    bool best_suits = false;
    int nearest = nothing;
    for (int m = end - 1; m >= std::max(0, end - reach); --m) {
      const Profile& phrase = mentions_[m];
      if (phrase.sentence != context_.sentence_of[definition.after] || phrase.range.begin <= last_defined_) break;
      if (phrase.is_pronoun() || phrase.root > definition.after || (phrase.is_coordination && !is_plural)) continue;
      const bool is_suited = suits(definition, phrase);
      if (is_suited && nearest == nothing) nearest = m;
      if (phrase.range.contains(definition.after) && (is_suited || !best_suits))
        std::tie(best, best_suits) = std::pair(m, is_suited);
    }
    // The parser often ends a party's phrase too early, before its address or its place of registration.
    return best_suits || nearest == nothing ? (definition.long_form.size() > 0 && !best_suits ? nothing : best)
                                            : nearest;
  }

  void define(const Definition& definition, int end) {
    if (definition.after != last_after_) {
      last_defined_ = last_term_;
      meant_ = phrase_defined(definition, end);
    }
    last_after_ = definition.after;
    last_term_ = definition.term.last();
    if (meant_ == nothing) return;
    // What is defined twice, or goes by an earlier term, is still one thing.
    int& declared = ties_[meant_].declared;
    const Profile& phrase = mentions_[meant_];
    const WordId name = definition.long_form.size() > 0 ? key_of(definition.term.last()) : phrase.naming->text;
    if (declared == nothing) declared = name == 0 ? meant_ : first_defined_.try_emplace(name, meant_).first->second;
    if (declared != meant_ && ties_[meant_].antecedent == nothing)
      ties_[meant_] = {declared, declared_probability, declared};
    terms_[key_of(definition.term.last())].push_back({definition.term, meant_, definition.long_form.size() > 0});
  }

  /// The term as it was written, with nothing before it but "the" or "this".
  [[nodiscard]] bool uses(const Profile& mention, const Term& term) const {
    if (mention.is_pronoun()) return !mention.voice->is_quoted();
    const int begin = mention.head + 1 - term.words.size();
    if (mention.is_coordination || begin < mention.range.begin || context_.tree.has_child(mention.root, Relation::cop))
      return false;
    for (int token = mention.range.begin; token < begin; ++token) {
      if (!is_any(context_.word(token), "the"_w, "this"_w, "said"_w) && !is_punctuation(context_.tag(token)))
        return false;
    }
    const Document& document = context_.document;
    for (int i = 0; i < term.words.size() - (term.is_abbreviation ? 1 : 0); ++i) {
      if (document.form(begin + i) != document.form(term.words.begin + i)) return false;
    }
    if (!term.is_abbreviation) return true;
    const Profile& meant = mentions_[term.meant];
    const std::string_view form = document.form(mention.head);
    const std::string_view defined = document.form(term.words.last());
    // "EV sales" and "EVs" do not mean the one electric vehicle that the letters were defined by.
    return meant.is_proper ? form == defined
                           : form.substr(0, 2) == defined.substr(0, 2) && mention.role != Relation::compound &&
                                 form.ends_with('s') == (meant.number == Number::plural || defined.ends_with('s'));
  }

  void bind(int m) {
    const auto found = terms_.find(key_of(mentions_[m].head));
    if (found == terms_.end()) return;
    // The longest, and of those the latest.
    const Term* best = nullptr;
    for (const Term& term : std::span(found->second).last(std::min<std::size_t>(found->second.size(), reach))) {
      if ((best == nullptr || term.words.size() >= best->words.size()) && uses(mentions_[m], term)) best = &term;
    }
    if (best != nullptr) ties_[m] = {best->meant, declared_probability, ties_[best->meant].declared};
  }

  static constexpr int reach = 24;

  const Context& context_;
  const Profiles& mentions_;
  std::vector<Tie>& ties_;
  std::unordered_map<WordId, std::vector<Term>> terms_;  ///< By their last words.
  std::unordered_map<WordId, int> first_defined_;
  int last_after_ = nothing;
  int last_term_ = nothing;
  int last_defined_ = nothing;  ///< No phrase reaches back over an earlier definition.
  int meant_ = nothing;
};

/// "Here at Acme, we believe ...". In another tense it is more likely where we were.
void tie_firms_we(const DocumentFeatures& described, std::vector<Tie>& ties) {
  const Context& context = described.context;
  for (int m = 1; m < described.size(); ++m) {
    const Profile& we = described.mentions[m];
    if (!we.is(PronounGroup::we) || !we.is_subject() || ties[m].antecedent != nothing) continue;
    const int named = described.mentions[m - 1].outermost;
    const Profile& firm = described.mentions[named];
    const int opening = context.document.sentences[we.sentence].begin;
    const bool is_present = context.tag(we.root + 1) == Tag::VBP || context.tag(we.governor) == Tag::VBP;
    if (firm.is_proper && !is_any(firm.name_type, NameType::gpe, NameType::date, NameType::time) && is_present &&
        firm.sentence == we.sentence && context.word(firm.range.begin - 1) == "at"_w &&
        firm.range.begin <= opening + 3 && we.range.begin <= firm.range.end + 1)
      ties[m] = {named, customary_probability};
  }
}

/// "Bob" is the one Robert who has been named in full, unless the text has a Bob of its own or calls him Robert too.
void tie_nicknames(const DocumentFeatures& described, const speakers::SpeakerModel& model, std::vector<Tie>& ties) {
  constexpr int reach = 400;
  std::map<WordId, int> first_alone;
  std::map<WordId, int> in_full;
  for (int m = 0; m < described.size(); ++m) {
    const PersonName& name = described.mentions[m].naming->person;
    if (!name || !name.is_whole) continue;
    if (name.first == 0) first_alone.try_emplace(name.last, m);
    for (const WordId word : {name.first, name.last}) in_full[word] += name.first == 0 ? 0 : 1;
  }
  for (const auto& [nickname, m] : first_alone) {
    const Profile& mention = described.mentions[m];
    if (in_full[nickname] > 0 || mention.naming->person.title.kind != AffixKind::none || ties[m].antecedent != nothing)
      continue;
    int bearer = nothing;
    bool is_clear = true;
    for (int a = m - 1; a >= std::max(0, m - reach); --a) {
      const Profile& full = described.mentions[a];
      if (full.naming->person.first == 0 || !model.is_nickname(full.naming->person.first, nickname)) continue;
      is_clear = is_clear && !first_alone.contains(full.naming->person.first) && full.sentence != mention.sentence &&
                 !genders_clash(full.gender, mention.gender) &&
                 (bearer == nothing || described.mentions[bearer].naming->person.last == full.naming->person.last);
      if (bearer == nothing) bearer = a;
    }
    if (bearer != nothing && is_clear) ties[m] = {bearer, customary_probability};
  }
}

/// Two labels are two people, unless one is a part of the other, as "Lee" is of "Ann Lee".
int first_label_for(const DocumentFeatures& described, int m, std::vector<int>& firsts) {
  constexpr std::size_t reach = 100;
  const auto words = [&](int label) {
    const TokenRange range = described.mentions[label].range;
    return std::span(described.context.document.words).subspan(range.begin, range.size());
  };
  const auto holds = [](auto whole, auto part) {
    return std::search(whole.begin(), whole.end(), part.begin(), part.end()) != whole.end();
  };
  for (const int first : std::span(firsts).last(std::min(firsts.size(), reach))) {
    if (holds(words(first), words(m)) || holds(words(m), words(first))) return first;
  }
  return firsts.emplace_back(m);
}

/// An "I" is whoever its turn's label or its mail's header names, and the "you" of a mail is its one addressee.
void tie_speakers(const DocumentFeatures& described, std::vector<Tie>& ties) {
  const Document& document = described.context.document;
  std::unordered_map<WordId, int> label_of;
  for (const Turn& turn : document.turns) {
    for (const std::string* name : {&turn.speaker, &turn.addressee}) label_of.emplace(word_id(*name), nothing);
  }
  std::vector<int> firsts;
  for (int m = 0; m < described.size() && !label_of.empty(); ++m) {
    const Profile& mention = described.mentions[m];
    const Turn* turn = mention.voice->turn == nothing ? nullptr : &document.turns[mention.voice->turn];
    const bool is_party = turn != nullptr && is_any(mention.pronoun.group, PronounGroup::i, PronounGroup::you);
    if (!is_party && (mention.voice->is_quoted() || mention.is_pronoun())) continue;
    const auto label = label_of.find(word_id(!is_party                     ? document.phrase(mention.range)
                                             : mention.is(PronounGroup::i) ? turn->speaker
                                                                           : turn->addressee));
    if (label == label_of.end()) continue;
    if (label->second != nothing && ties[m].antecedent == nothing) ties[m] = {label->second, declared_probability};
    if (is_party) continue;
    if (label->second == nothing && ties[m].declared == nothing)
      ties[m].declared = first_label_for(described, m, firsts);
    label->second = m;
  }
}

}  // namespace

std::vector<Tie> find_ties(const DocumentFeatures& described, const speakers::SpeakerModel& model) {
  std::vector<Tie> ties(described.size());
  TermBinder(described, ties).run();
  tie_firms_we(described, ties);
  tie_nicknames(described, model, ties);
  tie_speakers(described, ties);
  return ties;
}

}  // namespace reconcile::ranker
