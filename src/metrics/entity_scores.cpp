#include "reconcile/metrics/entity_scores.h"

#include <map>
#include <tuple>

namespace reconcile {

NumberedChains number_mentions(const Entities& key, const Entities& response) {
  NumberedChains numbered;
  std::map<std::tuple<int, int, int, std::vector<TokenRange>>, int> numbers;
  for (const auto& [entities, chains] : {std::pair{&key, &numbered.key}, std::pair{&response, &numbered.response}}) {
    for (const Entity& entity : *entities) {
      if (entity.empty()) continue;
      std::vector<int>& chain = chains->emplace_back();
      for (const Mention& mention : entity) {
        const auto [entry, is_new] = numbers.try_emplace(
            {mention.range.begin, mention.range.end, mention.empty_node, mention.gaps}, count(numbered.mentions));
        if (is_new) numbered.mentions.push_back(&mention);
        chain.push_back(entry->second);
      }
    }
  }
  return numbered;
}

Tally score_entities(const Entities& key, const Entities& response) {
  NumberedChains chains = number_mentions(key, response);
  return score_chains(chains.key, std::move(chains.response));
}

Tally sum(const std::vector<Tally>& tallies) {
  Tally total;
  for (const Tally& tally : tallies) total += tally;
  return total;
}

}  // namespace reconcile
