#pragma once

#include <array>
#include <vector>

#include "reconcile/core/names.h"

namespace reconcile {

/// One side's chains. A mention is a small number that both sides share when they have the same span.
using Chains = std::vector<std::vector<int>>;

enum class Metric : std::uint8_t { mentions, muc, bcub, ceafm, ceafe, blanc, lea, conll };
constexpr auto metric_names = names_of<Metric>("mentions", "muc", "bcub", "ceafm", "ceafe", "blanc", "lea", "conll");
constexpr auto metric_titles = names_of<Metric>("Mentions", "MUC", "B3", "CEAFm", "CEAFe", "BLANC", "LEA", "CoNLL");
/// All but the CoNLL score, which has no recall or precision of its own.
inline constexpr std::array measured_metrics{Metric::mentions, Metric::muc,   Metric::bcub, Metric::ceafm,
                                             Metric::ceafe,    Metric::blanc, Metric::lea};

struct Fraction {
  double numerator = 0;
  double denominator = 0;

  [[nodiscard]] double value() const { return denominator == 0 ? 0 : numerator / denominator; }
};

/// From 0 to 1.
struct Score {
  double recall = 0;
  double precision = 0;
  double f1 = 0;
};

struct Counts {
  Fraction recall;
  Fraction precision;

  [[nodiscard]] Score score() const;
  Counts& operator+=(const Counts& other);
};

/// The counts behind every metric. They add up over documents.
struct Tally {
  Counts mentions, muc, bcub, ceafm, ceafe, coreference_links, other_links, lea;
  /// scorer.pl leaves out of BLANC a kind of link that the key lacks; the CorefUD scorer, only one that both sides
  /// lack.
  bool follows_corefud = false;

  /// For the CoNLL score, the means over MUC, B3 and CEAFe.
  [[nodiscard]] Score score(Metric metric) const;
  Tally& operator+=(const Tally& other);
};

/// Scores one document as the reference scorer v8.01 does, repeated spans included. With `only`, the costly
/// alignments of the other metrics are left at zero.
Tally score_chains(const Chains& key, Chains response, std::optional<Metric> only = {});

/// Deletes the later copies of each response mention that is in the key, and returns them.
std::vector<int> remove_repeats(const Chains& key, Chains& response);

}  // namespace reconcile
