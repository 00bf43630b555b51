#include "reconcile/pairwise/pairs.h"

namespace reconcile {
namespace {

// In sentences, as in the paper.
constexpr int near_reach = 2;
constexpr int definite_reach = 6;
constexpr int far_reach = 20;
/// Only text with no sentence breaks has more within reach.
constexpr int most_near_mentions = 300;

bool is_first_person(const Profile& mention) { return mention.is_pronoun() && mention.pronoun.person() == 1; }

bool is_definite(const Profile& mention) {
  return !mention.is_proper && is_any(mention.opener, Opener::the, Opener::demonstrative, Opener::possessive);
}

void smart_antecedents(const Profiles& mentions, int anaphor, int first, std::vector<int>& found) {
  const Profile& m = mentions[anaphor];
  const int any_reach = is_definite(m) ? definite_reach : near_reach;
  const int reach = m.is_proper || is_first_person(m) ? far_reach : any_reach;
  for (int i = anaphor - 1;
       i >= first && m.sentence - mentions[i].sentence <= reach && count(found) < most_near_mentions; --i) {
    const Profile& a = mentions[i];
    const bool is_near = m.sentence - a.sentence <= any_reach && anaphor - i <= most_near_mentions;
    if (!is_near && reach == any_reach) break;
    if (is_near || (m.is_proper ? a.is_proper : is_first_person(a))) found.push_back(i);
  }
}

}  // namespace

void PairGenerator::antecedents(const Profiles& mentions, int anaphor, const std::vector<int>& entity_of,
                                std::vector<int>& found) const {
  found.clear();
  const int first = std::max(0, anaphor - window);
  if (scheme == PairScheme::smart) return smart_antecedents(mentions, anaphor, first, found);
  const bool stops_at_antecedent = scheme == PairScheme::soon && !entity_of.empty();
  if (stops_at_antecedent && entity_of[anaphor] == nothing) return;
  for (int i = anaphor - 1; i >= first; --i) {
    found.push_back(i);
    if (stops_at_antecedent && entity_of[i] == entity_of[anaphor]) return;
  }
  if (stops_at_antecedent) found.clear();
}

}  // namespace reconcile
