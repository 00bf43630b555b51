#pragma once

#include "reconcile/mentions/relations.h"
#include "reconcile/rules/rule_resolver.h"

// The features of Reconcile that its rules use too. They are inline so that the 61 can share their work.
namespace reconcile {

/// An earlier mention `a` and a later one `m`, with the facts that many features share.
struct Pair {
  Pair(const Context& document, const Profiles& mentions, const RuleDecisions& by_rules, int earlier, int later);

  const Context& context;
  const RuleDecisions& decisions;
  int a_index;
  int m_index;
  const Profile& a;
  const Profile& m;
  bool is_apposition = false;
  bool is_predication = false;
  bool is_quantity = false;
  bool is_alias = false;

  /// Whether syntax says outright that the two are one.
  [[nodiscard]] bool is_equated() const { return is_apposition || is_predication || is_quantity; }
};

namespace feature {

/// One of the constants below, an index, or a number.
using Value = float;
constexpr Value compatible = 0;
constexpr Value incompatible = 1;
constexpr Value undecided = 2;
constexpr Value same = 3;
constexpr Value yes = compatible;
constexpr Value no = incompatible;

inline Value holds(bool test) { return test ? compatible : incompatible; }

inline Value unless(bool test) { return holds(!test); }

inline Value both(bool left, bool right) { return left != right ? undecided : holds(left); }

inline Value verdict(Agreement agreement) {
  return agreement == Agreement::unknown ? undecided : holds(agreement == Agreement::agree);
}

inline bool either_is_pronoun(const Pair& p) { return p.a.is_pronoun() || p.m.is_pronoun(); }

inline bool both_names(const Pair& p) { return p.a.is_name && p.m.is_name; }

inline bool same_head(const Pair& p) { return p.a.head_word == p.m.head_word; }

inline int sentence_distance(const Pair& p) { return std::abs(p.m.sentence - p.a.sentence); }

inline Value both_in_quotes(const Pair& p) { return both(p.a.voice->is_quoted(), p.m.voice->is_quoted()); }

inline Value gender(const Pair& p) {
  if (is_any(Gender::unknown, p.a.gender, p.m.gender)) return undecided;
  if (p.a.gender == p.m.gender && is_any(p.a.gender, Gender::masculine, Gender::feminine)) return same;
  return unless(genders_clash(p.a.gender, p.m.gender));
}

inline Value number(const Pair& p) { return verdict(number_agreement(p.a, p.m)); }

inline Value animacy(const Pair& p) { return verdict(animacy_agreement(p.a, p.m)); }

inline Value pro_comp(const Pair& p) {
  if (!p.a.is_pronoun() || !p.m.is_pronoun() || both_in_quotes(p) == undecided) return compatible;
  return unless(gender(p) == incompatible || number(p) != compatible || p.a.pronoun.person() != p.m.pronoun.person());
}

inline Value pn_str(const Pair& p) {
  if (!both_names(p)) return undecided;
  return holds(p.a.naming->text == p.m.naming->text ||
               (!p.a.naming->content.empty() && p.a.naming->content == p.m.naming->content));
}

inline Value words_str(const Pair& p) {
  return holds(p.a.text == p.m.text && !either_is_pronoun(p) && !p.a.is_stop_word && !p.m.is_stop_word);
}

inline Value modifier(const Pair& p) { return holds(p.a.modifiers.nests(p.m.modifiers)); }

/// C-command, over dependencies: a subject commands the rest of its clause, and an object what follows it there.
inline bool commands(const Context& context, const Profile& above, const Profile& below) {
  const bool is_placed = above.is_subject() || (is_object(above.role) && above.root < below.root);
  return is_placed && above.governor != nothing && !above.range.nests(below.range) &&
         context.tree.first_conjunct(above.root) != context.tree.first_conjunct(below.root) &&
         context.tree.dominates(above.governor, below.root);
}

inline Value binding(const Pair& p) {
  if (sentence_distance(p) != 0 || p.is_apposition) return compatible;
  const auto is_bound = [&](const Profile& above, const Profile& below) {
    if (below.is_embedded || !commands(p.context, above, below)) return false;
    if (!below.is_pronoun()) return !p.is_predication;
    return below.pronoun.form != PronounForm::reflexive && below.governor == above.governor;
  };
  return unless(is_bound(p.a, p.m) || is_bound(p.m, p.a));
}

inline Value contraindices(const Pair& p) {
  if (sentence_distance(p) != 0 || p.m.is_pronoun() || p.is_apposition || p.is_predication || p.m.governor == nothing)
    return compatible;
  const Tree& tree = p.context.tree;
  const int verb = p.m.governor;
  if (p.m.role == Relation::nmod) return unless(verb == p.a.root && !p.is_quantity);
  if (!is_verb(p.context.tag(verb)) || p.context.lemmas[verb] == "be"_w || p.a.root == p.m.root) return compatible;
  const bool through_xcomp =
      tree.relation(verb) == Relation::xcomp && tree.head(verb) == p.a.governor && !p.m.is_embedded;
  return unless(verb == p.a.governor || through_xcomp);
}

inline Value syntax(const Pair& p) {
  return unless(is_any(incompatible, binding(p), contraindices(p)) && !p.is_apposition && !p.is_predication);
}

inline Value subclass(const Pair& p) {
  if (either_is_pronoun(p)) return incompatible;
  if (same_head(p)) return compatible;
  const Meaning& a = *p.a.meaning;
  const Meaning& m = *p.m.meaning;
  return holds(!p.a.is_name && !p.m.is_name &&
               (a.ancestors.intersects(m.sense_set) || m.ancestors.intersects(a.sense_set)));
}

inline Value word_net_class(const Pair& p) {
  using enum NounClass;
  constexpr NounClasses telling = class_set(person, location, organization, group, time, time_period, date, day, money,
                                            sum, measure, NounClass::quantity, statistic, property, cognitive_state);
  const Meaning& a = *p.a.meaning;
  const Meaning& m = *p.m.meaning;
  const NounClasses shared = a.classes & m.classes;
  if (same_head(p) || (a.type != SemanticType::unknown && a.type == m.type) || (shared & telling) != 0)
    return compatible;
  if (shared != 0 && (either_is_pronoun(p) || p.a.content.intersects(p.m.content))) return compatible;
  if (a.classes == 0 || m.classes == 0) return undecided;
  if (subclass(p) == compatible) return compatible;
  const bool is_person_and_body =
      is_any(SemanticType::person, a.type, m.type) && is_any(SemanticType::organization, a.type, m.type);
  return is_person_and_body ? undecided : incompatible;
}

}  // namespace feature
}  // namespace reconcile
