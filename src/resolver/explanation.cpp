#include "reconcile/resolver/explanation.h"

#include <fmt/format.h>

namespace reconcile {

std::vector<std::string> strongest_reasons(std::vector<Weight> parts) {
  constexpr int most = 3;
  constexpr double least = 0.005;
  std::ranges::stable_sort(parts, std::greater(), &Weight::value);
  std::vector<std::string> reasons;
  for (int i = 0; i < std::min(most, count(parts)) && parts[i].value >= least; ++i)
    reasons.push_back(fmt::format("{} {:+.2f}", parts[i].name, parts[i].value));
  if (reasons.empty()) reasons.emplace_back("no one feature");
  return reasons;
}

void settle_explanations(Entity& entity) {
  entity[0].explanation.clear();
  for (auto mention = entity.begin() + 1; mention != entity.end(); ++mention) {
    if (mention->explanation.empty()) mention->explanation = {{(mention - 1)->range, {"joined by a later mention"}}};
    TokenRange& antecedent = mention->explanation[0].antecedent;
    // The mention with that span, or else the nearest to it.
    auto found = std::ranges::lower_bound(entity.begin(), mention, antecedent, std::less(), &Mention::range);
    if (found == mention || (found != entity.begin() && !found->range.overlaps(antecedent))) --found;
    antecedent = found->range;
  }
}

}  // namespace reconcile
