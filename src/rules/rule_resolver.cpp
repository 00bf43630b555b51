#include "reconcile/rules/rule_resolver.h"

#include <unordered_map>
#include <utility>

#include "reconcile/core/union_find.h"
#include "reconcile/rules/pair_tests.h"

namespace reconcile {
namespace {

using namespace feature;

/// The most mentions that a rule looks back, so that time is linear.
constexpr int rule_window = 400;
constexpr int pronoun_reach = 3;

class RuleResolver {
 public:
  RuleResolver(const Context& context, const Profiles& mentions) : context_(context), mentions_(mentions) {}

  RuleDecisions run() {
    UnionFind chains(count(mentions_));
    std::array<int, noun_class_names.names.size()> last_of_class{};
    last_of_class.fill(nothing);
    for (int i = 0; i < count(mentions_); ++i) {
      const Profile& m = mentions_[i];
      const int antecedent = m.is_speech_pronoun() ? for_speech_pronoun(i)
                             : m.is_pronoun()      ? for_third_person(i)
                                                   : for_noun_phrase(i);
      if (antecedent != nothing) chains.unite(antecedent, i);
      decisions_.pronoun_antecedent.push_back(m.is_pronoun() ? antecedent : nothing);
      decisions_.previous_of_class.push_back(std::exchange(last_of_class[static_cast<int>(m.meaning->first_class)], i));
      if (m.name_type == NameType::person && !m.voice->is_quoted()) last_person_ = i;
    }
    decisions_.chain = chains.labels();
    return std::move(decisions_);
  }

 private:
  [[nodiscard]] Pair pair(int a, int m) const { return {context_, mentions_, decisions_, a, m}; }

  [[nodiscard]] bool is_lone_title(const Profile& x) const {
    return x.range.size() == 1 && !x.is_name && context_.classes[x.head].is_title();
  }

  [[nodiscard]] bool is_unique(const Profile& x) const {
    for (int token = x.range.begin; token < x.head; ++token) {
      if (is_any(context_.tag(token), Tag::JJS, Tag::RBS) || context_.classes[token].has(WordClass::uniqueness))
        return true;
    }
    return false;
  }

  static bool links_definite(const Pair& p) {
    if (p.is_apposition || p.is_predication) return true;
    if (p.a.is_pronoun() || p.a.range.nests(p.m.range)) return false;
    if (modifier(p) != compatible && !(p.a.modifiers.empty() && p.m.modifiers.empty())) return false;
    const int distance = p.m.sentence - p.a.sentence;
    const bool same_type = p.m.meaning->type != SemanticType::unknown && p.m.meaning->type == p.a.meaning->type;
    return (distance <= 2 && p.a.head_word == p.m.head_word) ||
           (distance <= 3 && same_type && number(p) != incompatible);
  }

  static bool links_name(const Pair& p) {
    return (p.is_apposition || p.is_alias || pn_str(p) == compatible) && word_net_class(p) != incompatible;
  }
  static bool links_name_holder(const Pair& p) {
    return (p.is_equated() || p.is_alias) && word_net_class(p) != incompatible && number(p) != incompatible;
  }
  static bool links_indefinite(const Pair& p) { return p.is_equated() || p.is_alias || words_str(p) == compatible; }

  [[nodiscard]] int for_noun_phrase(int anaphor) const {
    const Profile& m = mentions_[anaphor];
    const bool holds_name = !m.naming->last_content.empty();
    const bool is_definite =
        !holds_name && is_any(m.determiner, Determiner::the, Determiner::demonstrative, Determiner::possessive);
    if (is_definite ? is_unique(m) : is_lone_title(m)) return nothing;
    const auto links = m.is_name     ? links_name
                       : holds_name  ? links_name_holder
                       : is_definite ? links_definite
                                     : links_indefinite;
    for (int i = anaphor - 1; i >= std::max(0, anaphor - rule_window); --i) {
      const Profile& a = mentions_[i];
      if (is_definite && m.sentence - a.sentence > 3) break;
      // Across sentences, every other rule needs a shared head or two names.
      const bool may_link =
          is_definite || a.sentence == m.sentence || a.head_word == m.head_word || (a.is_proper && m.is_proper);
      if (may_link && (is_definite || !is_lone_title(a)) && links(pair(i, anaphor))) return i;
    }
    return nothing;
  }

  int for_speech_pronoun(int anaphor) {
    const Profile& m = mentions_[anaphor];
    const auto [previous, is_first] =
        last_pronoun_.try_emplace(mix(m.voice->id, static_cast<WordId>(m.pronoun.group)), anaphor);
    if (!is_first) return std::exchange(previous->second, anaphor);
    if (!m.voice->is_quoted()) return m.is(PronounGroup::i) ? last_person_ : nothing;
    // A speaker is often named just after the quotation.
    for (int distance = 1; distance <= rule_window; ++distance) {
      for (const int i : {anaphor - distance, anaphor + distance}) {
        if (i < 0 || i >= count(mentions_)) continue;
        const Profile& other = mentions_[i];
        if (m.is(PronounGroup::i) && names_speaker(context_, other, m)) return i;
        const bool is_beside = other.sentence == m.sentence && other.voice->speech != m.voice->speech;
        if (m.is(PronounGroup::we) && is_beside && other.name_type == NameType::organization) return i;
      }
    }
    return nothing;
  }

  [[nodiscard]] std::vector<int> pronoun_candidates(int anaphor) const {
    std::vector<int> candidates;
    for (int i = anaphor - 1; i >= std::max(0, anaphor - rule_window); --i) {
      const Profile& a = mentions_[i];
      if (mentions_[anaphor].sentence - a.sentence > pronoun_reach) break;
      if ((a.is_embedded && !a.is_pronoun()) || a.range.contains(mentions_[anaphor].range) || a.is_speech_pronoun())
        continue;
      const Pair p = pair(i, anaphor);
      if (!is_any(incompatible, gender(p), number(p), animacy(p)) &&
          !is_any(incompatible, word_net_class(p), pro_comp(p), syntax(p))) {
        candidates.push_back(i);
      }
    }
    return candidates;
  }

  /// The nearest candidate that passes, if all that pass are already known to be one entity.
  template <class Test>
  [[nodiscard]] int only(const std::vector<int>& candidates, Test test) const {
    int found = nothing;
    for (const int i : candidates) {
      if (!test(mentions_[i])) continue;
      if (found != nothing && referent(i) != referent(found)) return nothing;
      if (found == nothing) found = i;
    }
    return found;
  }

  [[nodiscard]] int referent(int mention) const {
    for (int steps = 0; steps < pronoun_reach * 4; ++steps) {
      if (mention >= count(decisions_.pronoun_antecedent) || decisions_.pronoun_antecedent[mention] == nothing) break;
      mention = decisions_.pronoun_antecedent[mention];
    }
    return mention;
  }

  [[nodiscard]] int for_third_person(int anaphor) const {
    const Profile& m = mentions_[anaphor];
    if (is_pleonastic(context_, m)) return nothing;
    const std::vector<int> candidates = pronoun_candidates(anaphor);
    if (candidates.empty()) return nothing;
    if (m.pronoun.form == PronounForm::reflexive) return candidates.front();
    const bool is_possessive = m.pronoun.form == PronounForm::possessive;
    int found = nothing;
    const auto settle = [&](auto test) {
      if (found == nothing) found = only(candidates, test);
    };
    settle([](const Profile&) { return true; });
    settle([&](const Profile& a) { return m.sentence - a.sentence <= 1; });
    settle(
        [&](const Profile& a) { return is_possessive && m.sentence - a.sentence == 1 && a.head_word == m.head_word; });
    settle([&](const Profile& a) { return a.sentence == m.sentence; });
    for (int clause = m.governor; clause != nothing && found == nothing; clause = context_.tree.head(clause)) {
      if (context_.tree.subject(clause) == nothing) continue;
      settle([&](const Profile& a) { return context_.tree.extent(clause).contains(a.range); });
    }
    settle([&](const Profile& a) { return m.is_subject() && m.sentence - a.sentence == 1 && a.is_subject(); });
    if (found != nothing || !is_possessive) return found;
    const auto subject = std::ranges::find_if(
        candidates, [&](int i) { return mentions_[i].sentence == m.sentence && mentions_[i].is_subject(); });
    return subject == candidates.end() ? nothing : *subject;
  }

  const Context& context_;
  const Profiles& mentions_;
  RuleDecisions decisions_;
  std::unordered_map<WordId, int> last_pronoun_;  ///< By speaker and pronoun group.
  int last_person_ = nothing;
};

}  // namespace

RuleDecisions apply_rules(const Context& context, const Profiles& mentions) {
  return RuleResolver(context, mentions).run();
}

}  // namespace reconcile
