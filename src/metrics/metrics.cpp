#include "reconcile/metrics/metrics.h"

#include <map>
#include <set>

#include "reconcile/core/document.h"
#include "reconcile/metrics/assignment.h"

namespace reconcile {
namespace {

int mention_limit(const Chains& key, const Chains& response) {
  int limit = 0;
  for (const Chains* side : {&key, &response}) {
    for (const std::vector<int>& chain : *side) {
      for (const int mention : chain) limit = std::max(limit, mention + 1);
    }
  }
  return limit;
}

double pairs_among(double size) { return size * (size - 1) / 2; }

/// One side's chains, indexed by mention.
struct Side {
  Side(const Chains& all, int limit) : chains(all), chain_of(limit, nothing) {
    for (int chain = 0; chain < count(chains); ++chain) {
      for (const int mention : chains[chain]) {
        if (chain_of[mention] == nothing) {
          ++distinct;
        } else {
          repeats.try_emplace(mention, 1, chain_of[mention]).first->second.push_back(chain);
        }
        chain_of[mention] = chain;
        ++size;
      }
    }
  }

  [[nodiscard]] bool has(int mention) const { return chain_of[mention] != nothing; }

  /// The chain of each copy of a mention.
  [[nodiscard]] std::vector<int> copies(int mention) const {
    const auto found = repeats.find(mention);
    return found == repeats.end() ? std::vector<int>{chain_of[mention]} : found->second;
  }

  const Chains& chains;
  std::vector<int> chain_of;  ///< The last, for a repeated span.
  std::map<int, std::vector<int>> repeats;
  double size = 0;
  double distinct = 0;
};

/// How many of a chain's mentions lie in each chain of the other side.
std::vector<std::pair<int, int>> overlaps(const std::vector<int>& chain, const Side& other) {
  std::vector<int> owners;
  for (const int mention : chain) {
    if (other.has(mention)) owners.push_back(other.chain_of[mention]);
  }
  std::sort(owners.begin(), owners.end());
  std::vector<std::pair<int, int>> shared;
  for (const int owner : owners) {
    if (shared.empty() || shared.back().first != owner) shared.emplace_back(owner, 0);
    ++shared.back().second;
  }
  return shared;
}

Counts count_mentions(const Side& key, const Side& response) {
  double matched = 0;
  for (int mention = 0; mention < count(key.chain_of); ++mention) matched += key.has(mention) && response.has(mention);
  return {{matched, key.distinct}, {matched, response.distinct}};
}

Counts count_muc(const Side& key, const Side& response) {
  double links = 0;
  for (const std::vector<int>& chain : response.chains) {
    for (const auto& [owner, shared] : overlaps(chain, key)) links += shared - 1;
  }
  return {{links, key.size - count(key.chains)}, {links, response.size - count(response.chains)}};
}

Counts count_bcub(const Side& key, const Side& response) {
  Counts counts{{0, key.size}, {0, response.size}};
  std::vector<int> shared(key.chains.size());
  for (const std::vector<int>& chain : response.chains) {
    for (const int mention : chain) {
      if (key.has(mention)) shared[key.chain_of[mention]] = 0;
    }
    for (const auto& [owner, common] : overlaps(chain, key)) shared[owner] = common;
    // A repeated key span is also in its earlier chains.
    for (const int mention : chain) {
      if (!key.repeats.contains(mention)) continue;
      for (const int owner : std::set<int>(key.repeats.at(mention).begin(), key.repeats.at(mention).end())) {
        if (owner != key.chain_of[mention]) ++shared[owner];
      }
    }
    // Term by term, so that the sum rounds as the reference scorer's does.
    for (const int mention : chain) {
      if (!key.has(mention)) continue;
      const double common = shared[key.chain_of[mention]];
      counts.recall.numerator += common / count(key.chains[key.chain_of[mention]]);
      counts.precision.numerator += common / count(chain);
    }
  }
  return counts;
}

/// The similarity of the best one-to-one alignment of chains.
template <class Similarity>
double align_chains(const Side& key, const Side& response, Similarity similarity) {
  std::vector<std::vector<WeightedEdge>> edges(key.chains.size());
  for (int chain = 0; chain < count(key.chains); ++chain) {
    for (const auto& [other, shared] : overlaps(key.chains[chain], response)) {
      edges[chain].push_back({other, similarity(shared, count(key.chains[chain]), count(response.chains[other]))});
    }
  }
  double total = 0;
  // The reference scorer minimises 1 - similarity, and the rounding shows in its last digit.
  for (const WeightedEdge& edge : best_assignment(edges, count(response.chains))) total += 1 - (1 - edge.weight);
  return total;
}

/// Whether two spans have copies in one chain, and whether they have copies in different ones.
std::pair<bool, bool> link_kinds(const std::vector<int>& left, const std::vector<int>& right, bool same_span) {
  std::pair<bool, bool> kinds;
  for (int i = 0; i < count(left); ++i) {
    for (int j = same_span ? i + 1 : 0; j < count(right); ++j)
      (left[i] == right[j] ? kinds.first : kinds.second) = true;
  }
  return kinds;
}

/// The pairs of spans that both sides put in one chain, and that both put in different chains.
std::pair<double, double> common_links(const Side& left, const Side& right) {
  std::vector<int> plain;
  std::vector<int> repeated;
  for (int mention = 0; mention < count(left.chain_of); ++mention) {
    if (!left.has(mention) || !right.has(mention)) continue;
    (left.repeats.contains(mention) || right.repeats.contains(mention) ? repeated : plain).push_back(mention);
  }
  double together = 0;
  double together_left = 0;
  double together_right = 0;
  std::vector<int> seen_left(left.chains.size());
  std::vector<int> seen_right(right.chains.size());
  std::map<std::pair<int, int>, int> seen_both;
  for (const int mention : plain) {
    together_left += seen_left[left.chain_of[mention]]++;
    together_right += seen_right[right.chain_of[mention]]++;
    together += seen_both[{left.chain_of[mention], right.chain_of[mention]}]++;
  }
  double apart = pairs_among(count(plain)) - together_left - together_right + together;

  const auto add = [&](std::pair<bool, bool> on_left, std::pair<bool, bool> on_right, int pairs) {
    together += on_left.first && on_right.first ? pairs : 0;
    apart += on_left.second && on_right.second ? pairs : 0;
  };
  for (int i = 0; i < count(repeated); ++i) {
    const std::vector<int> in_left = left.copies(repeated[i]);
    const std::vector<int> in_right = right.copies(repeated[i]);
    for (const auto& [chains, size] : seen_both) {
      add(link_kinds(in_left, {chains.first}, false), link_kinds(in_right, {chains.second}, false), size);
    }
    for (int j = i; j < count(repeated); ++j) {
      add(link_kinds(in_left, left.copies(repeated[j]), i == j),
          link_kinds(in_right, right.copies(repeated[j]), i == j), 1);
    }
  }
  return {together, apart};
}

Fraction count_lea(const Side& side, const Side& other) {
  Fraction found{0, side.size};
  for (const std::vector<int>& chain : side.chains) {
    double links = 0;
    for (const auto& [owner, shared] : overlaps(chain, other)) {
      links += chain.size() == 1 ? other.chains[owner].size() == 1 : pairs_among(shared);
    }
    found.numerator += count(chain) * links / std::max(1.0, pairs_among(count(chain)));
  }
  return found;
}

Score mean(std::initializer_list<Score> scores) {
  Score sum;
  for (const Score& score : scores)
    sum = {sum.recall + score.recall, sum.precision + score.precision, sum.f1 + score.f1};
  const double size = count(scores);
  return {sum.recall / size, sum.precision / size, sum.f1 / size};
}

}  // namespace

Score Counts::score() const {
  const double r = recall.value();
  const double p = precision.value();
  return {r, p, r + p == 0 ? 0 : 2 * p * r / (p + r)};
}

Counts& Counts::operator+=(const Counts& other) {
  recall = {recall.numerator + other.recall.numerator, recall.denominator + other.recall.denominator};
  precision = {precision.numerator + other.precision.numerator, precision.denominator + other.precision.denominator};
  return *this;
}

Score Tally::score(Metric metric) const {
  switch (metric) {
    case Metric::mentions:
      return mentions.score();
    case Metric::muc:
      return muc.score();
    case Metric::bcub:
      return bcub.score();
    case Metric::ceafm:
      return ceafm.score();
    case Metric::ceafe:
      return ceafe.score();
    case Metric::lea:
      return lea.score();
    case Metric::conll:
      return mean({muc.score(), bcub.score(), ceafe.score()});
    case Metric::blanc:
      break;
  }
  const auto is_left_out = [&](const Counts& links) {
    return links.recall.denominator == 0 && (!follows_corefud || links.precision.denominator == 0);
  };
  if (is_left_out(coreference_links)) return other_links.score();
  if (is_left_out(other_links)) return coreference_links.score();
  return mean({coreference_links.score(), other_links.score()});
}

Tally& Tally::operator+=(const Tally& other) {
  for (Counts Tally::*part : {&Tally::mentions, &Tally::muc, &Tally::bcub, &Tally::ceafm, &Tally::ceafe,
                              &Tally::coreference_links, &Tally::other_links, &Tally::lea}) {
    this->*part += other.*part;
  }
  follows_corefud = follows_corefud || other.follows_corefud;
  return *this;
}

std::vector<int> remove_repeats(const Chains& key, Chains& response) {
  const Side in_key(key, mention_limit(key, response));
  std::vector<bool> seen(in_key.chain_of.size());
  std::vector<int> removed;
  for (std::vector<int>& chain : response) {
    std::size_t kept = 0;
    for (const int mention : chain) {
      if (seen[mention] && in_key.has(mention)) {
        removed.push_back(mention);
      } else {
        chain[kept++] = mention;
      }
      seen[mention] = true;
    }
    chain.resize(kept);
  }
  std::erase_if(response, [](const std::vector<int>& chain) { return chain.empty(); });
  return removed;
}

Tally score_chains(const Chains& key_chains, Chains response_chains, std::optional<Metric> only) {
  remove_repeats(key_chains, response_chains);
  const int limit = mention_limit(key_chains, response_chains);
  const Side key(key_chains, limit);
  const Side response(response_chains, limit);

  const auto alignment = [&](Metric metric, auto similarity) {
    return only.value_or(metric) == metric ? align_chains(key, response, similarity) : 0;
  };
  const double by_mentions = alignment(Metric::ceafm, [](double shared, int, int) { return shared; });
  const double by_entities = alignment(Metric::ceafe, [](double shared, int a, int b) { return 2 * shared / (a + b); });
  const auto [together, apart] = common_links(key, response);
  const auto [key_together, key_apart] = common_links(key, key);
  const auto [response_together, response_apart] = common_links(response, response);
  return {.mentions = count_mentions(key, response),
          .muc = count_muc(key, response),
          .bcub = count_bcub(key, response),
          .ceafm = {{by_mentions, key.size}, {by_mentions, response.size}},
          .ceafe = {{by_entities, 1.0 * count(key.chains)}, {by_entities, 1.0 * count(response.chains)}},
          .coreference_links = {{together, key_together}, {together, response_together}},
          .other_links = {{apart, key_apart}, {apart, response_apart}},
          .lea = {count_lea(key, response), count_lea(response, key)}};
}

}  // namespace reconcile
