#pragma once

#include <cstdint>
#include <vector>

#include "reconcile/core/names.h"

namespace reconcile {

struct Link {
  int antecedent = 0;
  int anaphor = 0;
  float confidence = 0;
};

enum class Clusterer : std::uint8_t { single_link, best_first, most_recent_first };
constexpr auto clusterer_names = names_of<Clusterer>("single_link", "best_first", "most_recent_first");

/// The links that join chains, of those strictly above the threshold. `links` come by anaphor, nearest antecedent
/// first.
std::vector<Link> choose_links(Clusterer clusterer, const std::vector<Link>& links, double threshold);

/// Each mention's chain, named by its first mention.
std::vector<int> chain_labels(int mentions, const std::vector<Link>& links);

}  // namespace reconcile
