#include "reconcile/pairwise/pairs.h"

namespace reconcile {
namespace {

bool is_first_person(const Profile& mention) { return mention.is_pronoun() && mention.pronoun.person() == 1; }

bool is_definite(const Profile& mention) {
  return !mention.is_proper &&
         is_any(mention.determiner, Determiner::the, Determiner::demonstrative, Determiner::possessive);
}

bool smart_antecedents(const PairGenerator& generator, const Profiles& mentions, int anaphor, int first,
                       std::vector<int>& found) {
  const Profile& m = mentions[anaphor];
  const int most = generator.most;
  const int any_reach = is_definite(m) ? generator.definite : generator.near;
  const int reach = m.is_proper || is_first_person(m) ? std::max(generator.far, any_reach) : any_reach;
  bool is_whole = true;
  for (int i = anaphor - 1; i >= 0 && m.sentence - mentions[i].sentence <= reach; --i) {
    if (i < first || count(found) == most) return false;
    const Profile& a = mentions[i];
    const bool is_near = m.sentence - a.sentence <= any_reach;
    is_whole = is_whole && !(is_near && anaphor - i > most);
    if ((is_near && is_whole) || (reach > any_reach && (m.is_proper ? a.is_proper : is_first_person(a))))
      found.push_back(i);
  }
  return is_whole;
}

}  // namespace

bool PairGenerator::antecedents(const Profiles& mentions, int anaphor, const std::vector<int>& entity_of,
                                std::vector<int>& found) const {
  found.clear();
  const int first = std::max(0, anaphor - window);
  if (scheme == PairScheme::smart) return smart_antecedents(*this, mentions, anaphor, first, found);
  const bool stops_at_antecedent = scheme == PairScheme::soon && !entity_of.empty();
  if (stops_at_antecedent && entity_of[anaphor] == nothing) return true;
  for (int i = anaphor - 1; i >= first; --i) {
    found.push_back(i);
    if (stops_at_antecedent && entity_of[i] == entity_of[anaphor]) return true;
  }
  if (stops_at_antecedent) found.clear();
  return true;
}

}  // namespace reconcile
