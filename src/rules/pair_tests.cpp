#include "reconcile/rules/pair_tests.h"

namespace reconcile {
namespace {

bool is_of_phrase(const Context& context, const Profile& a, const Profile& m) {
  if (context.tree.head(m.root) != a.root || m.role != Relation::nmod) return false;
  return context.word(context.tree.child(m.root, Relation::case_marker)) == "of"_w;
}

bool measures(const Profile& a, const Profile& m) {
  using enum NounClass;
  const auto has = [](const Profile& mention, NounClasses classes) {
    return (mention.meaning->classes & classes) != 0;
  };
  return (has(a, class_set(measure, statistic)) && m.number == Number::plural) ||
         (has(a, class_set(sum, statistic, transferred_property)) && has(m, class_set(money, sum)));
}

}  // namespace

Pair::Pair(const Context& document, const Profiles& mentions, const RuleDecisions& by_rules, int earlier, int later)
    : context(document),
      decisions(by_rules),
      a_index(earlier),
      m_index(later),
      a(mentions[earlier]),
      m(mentions[later]) {
  is_alias = (a.name_type != NameType::none || m.name_type != NameType::none || (a.is_proper && m.is_proper)) &&
             reconcile::is_alias(a, m);
  if (a.sentence != m.sentence) return;
  is_apposition = in_apposition(context, a, m);
  is_predication = in_predication(context, a, m) && number_agreement(a, m) != Agreement::clash;
  is_quantity = is_of_phrase(context, a, m) && measures(a, m);
}

}  // namespace reconcile
