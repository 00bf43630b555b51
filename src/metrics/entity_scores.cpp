#include "reconcile/metrics/entity_scores.h"

#include <algorithm>
#include <tuple>

namespace reconcile {
namespace {

/// For each mention of the key and then of the response, the position of the first with the same words. Sorting is used
/// because a map of a long document's mentions outgrows the processor's cache.
std::vector<int> first_occurrences(const Entities& key, const Entities& response) {
  using Place = std::tuple<int, int, int, std::vector<TokenRange>>;
  std::vector<std::pair<Place, int>> places;
  for (const Entities* entities : {&key, &response}) {
    for (const Entity& entity : *entities) {
      for (const Mention& mention : entity) {
        places.emplace_back(Place{mention.range.begin, mention.range.end, mention.empty_node, mention.gaps},
                            count(places));
      }
    }
  }
  std::ranges::sort(places);
  std::vector<int> first(places.size());
  for (int i = 0, run = 0; i < count(places); ++i) {
    if (places[i].first != places[run].first) run = i;
    first[places[i].second] = places[run].second;
  }
  return first;
}

}  // namespace

NumberedChains number_mentions(const Entities& key, const Entities& response) {
  NumberedChains numbered;
  const std::vector<int> first = first_occurrences(key, response);
  std::vector<int> numbers;
  for (const auto& [entities, chains] : {std::pair{&key, &numbered.key}, std::pair{&response, &numbered.response}}) {
    for (const Entity& entity : *entities) {
      if (entity.empty()) continue;
      std::vector<int>& chain = chains->emplace_back();
      for (const Mention& mention : entity) {
        const int earliest = first[numbers.size()];
        const bool is_new = earliest == count(numbers);
        numbers.push_back(is_new ? count(numbered.mentions) : numbers[earliest]);
        if (is_new) numbered.mentions.push_back(&mention);
        chain.push_back(numbers.back());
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
