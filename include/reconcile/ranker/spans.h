#pragma once

#include <vector>

#include "reconcile/core/entities.h"
#include "reconcile/learn/linear_model.h"
#include "reconcile/mentions/finders.h"

namespace reconcile::ranker {

/// A place for at most one mention: a head, or a head with its conjuncts.
struct HeadKey {
  int root = nothing;
  bool is_coordination = false;

  auto operator<=>(const HeadKey&) const = default;
};

HeadKey head_key_of(const Context& context, TokenRange range);

struct ChosenSpan {
  TokenRange range;
  float probability = 1;
};

/// A wide search adds verbs and words that the parser may have misread, and reaches further back.
enum class Breadth : std::uint8_t { narrow, wide };

/// Picks one span for each head, so that the costly scorer sees each head once.
class SpanChooser {
 public:
  /// Of its features; see `FeatureSet`.
  static constexpr int version = 1;
  Breadth breadth = Breadth::narrow;
  const MentionFinder* finder = nullptr;  ///< If set, its mentions are taken in place of the learnt ones.

  /// Follows the config's "extractor".
  void choose_finder(const Options& config, MentionFinders finders);

  struct Example {
    const Context* context;
    const Entities* key;
  };
  void train(const std::vector<Example>& labelled, std::uint64_t seed);

  /// In text order.
  [[nodiscard]] std::vector<ChosenSpan> choose(const Context& context) const;

  [[nodiscard]] bool is_valid() const { return model_.weights.size() == buckets; }
  void fields(auto& archive) { archive(model_); }

 private:
  static constexpr std::size_t buckets = 1 << 16;
  LinearModel model_{buckets};
};

}  // namespace reconcile::ranker
