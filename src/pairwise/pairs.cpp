#include "reconcile/pairwise/pairs.h"

namespace reconcile {
namespace {

// In sentences, as in the paper.
constexpr int near_reach = 2;
constexpr int definite_reach = 6;
constexpr int far_reach = 20;

bool is_first_person(const Profile& mention) { return mention.is_pronoun() && mention.pronoun.person() == 1; }

bool is_definite(const Profile& mention) {
  return !mention.is_proper &&
         is_any(mention.determiner, Determiner::the, Determiner::demonstrative, Determiner::possessive);
}

bool smart_antecedents(const Profiles& mentions, int anaphor, int first, int most, std::vector<int>& found) {
  const Profile& m = mentions[anaphor];
  const int any_reach = is_definite(m) ? definite_reach : near_reach;
  const int reach = m.is_proper || is_first_person(m) ? far_reach : any_reach;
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
  if (scheme == PairScheme::smart) return smart_antecedents(mentions, anaphor, first, most, found);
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
