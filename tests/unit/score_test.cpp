#include <numeric>
#include <set>

#include "catch.h"
#include "reconcile/core/random.h"
#include "reconcile/metrics/metrics.h"
#include "reconcile/metrics/report.h"

using namespace reconcile;

// The metrics as their papers define them, with no care for speed.
namespace {

using Chain = std::vector<int>;
using Links = std::set<std::pair<int, int>>;

double shared(const Chain& a, const Chain& b) {
  return static_cast<double>(std::ranges::count_if(a, [&](int mention) { return std::ranges::count(b, mention) > 0; }));
}

double plain_muc(const Chains& side, const Chains& other) {
  double links = 0;
  for (const Chain& chain : side) {
    double parts = count(chain);
    for (const Chain& rival : other) parts -= std::max(0.0, shared(chain, rival) - 1);
    links += count(chain) - parts;
  }
  return links;
}

double plain_bcub(const Chains& side, const Chains& other) {
  double total = 0;
  for (const Chain& chain : side) {
    for (const Chain& rival : other) total += shared(chain, rival) * shared(chain, rival) / count(chain);
  }
  return total;
}

double plain_lea(const Chains& side, const Chains& other) {
  double total = 0;
  for (const Chain& chain : side) {
    for (const Chain& rival : other) {
      const double common = shared(chain, rival);
      total += chain.size() == 1 ? (chain == rival ? 1 : 0) : common * (common - 1) / (count(chain) - 1);
    }
  }
  return total;
}

double plain_ceaf(const Chains& key, const Chains& response, bool by_entity) {
  std::vector<int> order(std::max(key.size(), response.size()));
  std::iota(order.begin(), order.end(), 0);
  double best = 0;
  do {
    double total = 0;
    for (int i = 0; i < count(key); ++i) {
      if (order[i] >= count(response)) continue;
      const Chain& rival = response[order[i]];
      total += shared(key[i], rival) * (by_entity ? 2.0 / (count(key[i]) + count(rival)) : 1);
    }
    best = std::max(best, total);
  } while (std::next_permutation(order.begin(), order.end()));
  return best;
}

Links plain_links(const Chains& chains, bool within) {
  Links links;
  for (int c = 0; c < count(chains); ++c) {
    for (int d = c; d < count(chains); ++d) {
      for (int i = 0; i < count(chains[c]) && (c == d) == within; ++i) {
        for (int j = within ? i + 1 : 0; j < count(chains[d]); ++j)
          links.insert(std::minmax(chains[c][i], chains[d][j]));
      }
    }
  }
  return links;
}

void check_links(const Counts& counts, const Chains& key, const Chains& response, bool within) {
  const Links in_key = plain_links(key, within);
  const Links in_response = plain_links(response, within);
  const auto common = std::ranges::count_if(in_key, [&](const auto& link) { return in_response.contains(link); });
  CHECK(counts.recall.numerator == Approx(common));
  CHECK(counts.recall.denominator == count(in_key));
  CHECK(counts.precision.denominator == count(in_response));
}

Chains random_chains(Random& random, int repeats) {
  Chains chains(1 + random.below(5));
  for (int mention = 0; mention < 16; ++mention) {
    if (random.chance(0.75F)) chains[random.below(count(chains))].push_back(mention);
  }
  for (int i = 0; i < repeats; ++i) chains[random.below(count(chains))].push_back(random.below(16));
  std::erase_if(chains, [](const Chain& chain) { return chain.empty(); });
  return chains;
}

}  // namespace

TEST_CASE("the fast scorers agree with the plain definitions") {
  Random random(7);
  for (int trial = 0; trial < 200; ++trial) {
    const Chains key = random_chains(random, 0);
    const Chains response = random_chains(random, 0);
    CAPTURE(key, response);
    const Tally tally = score_chains(key, response);
    CHECK(tally.muc.recall.numerator == plain_muc(key, response));
    CHECK(tally.muc.precision.numerator == plain_muc(response, key));
    CHECK(tally.bcub.recall.numerator == Approx(plain_bcub(key, response)));
    CHECK(tally.bcub.precision.numerator == Approx(plain_bcub(response, key)));
    CHECK(tally.lea.recall.numerator == Approx(plain_lea(key, response)));
    CHECK(tally.lea.precision.numerator == Approx(plain_lea(response, key)));
    CHECK(tally.ceafm.recall.numerator == Approx(plain_ceaf(key, response, false)));
    CHECK(tally.ceafe.recall.numerator == Approx(plain_ceaf(key, response, true)));
    check_links(tally.coreference_links, key, response, true);
    check_links(tally.other_links, key, response, false);
  }
}

TEST_CASE("with repeated spans, BLANC counts distinct pairs and CEAF sees every copy") {
  Random random(8);
  for (int trial = 0; trial < 200; ++trial) {
    const Chains key = random_chains(random, 3);
    Chains response = random_chains(random, 3);
    const Tally tally = score_chains(key, response);
    remove_repeats(key, response);
    CAPTURE(key, response);
    check_links(tally.coreference_links, key, response, true);
    check_links(tally.other_links, key, response, false);
    CHECK(tally.ceafm.recall.numerator == Approx(plain_ceaf(key, response, false)));
  }
}

TEST_CASE("percentages are cut as the reference scorer cuts them") {
  const Tally tally = score_chains({{0, 1, 2}, {3, 4, 5, 6}}, {{0, 1}, {2, 3}, {5, 6, 7, 8}});
  const auto f1 = [&](Metric metric) { return truncated_percent(tally.score(metric).f1); };
  CHECK(f1(Metric::mentions) == 79.99);
  CHECK(f1(Metric::muc) == 40);
  CHECK(f1(Metric::bcub) == 45.45);
  CHECK(f1(Metric::ceafm) == 53.33);
  CHECK(f1(Metric::ceafe) == 51.99);
  CHECK(f1(Metric::blanc) == 36.76);
}
