#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "reconcile/core/names.h"

namespace reconcile {

struct Link {
  int antecedent = 0;
  int anaphor = 0;
  float confidence = 0;
  int row = 0;  ///< Its features, in a list of the caller's.
};

struct Clusterer {
  std::string_view name;
  /// Keeps those of one anaphor's accepted links that join chains. They come nearest antecedent first.
  void (*choose)(std::span<const Link> accepted, std::vector<Link>& chosen);
};

std::span<const Clusterer> clusterers();

/// The links that join chains, of those strictly above the threshold. `links` come by anaphor, nearest antecedent
/// first.
std::vector<Link> choose_links(const Clusterer& clusterer, const std::vector<Link>& links, double threshold);

/// Each mention's chain, named by its first mention.
std::vector<int> chain_labels(int mentions, const std::vector<Link>& links);

}  // namespace reconcile
