#pragma once

#include <vector>

#include "reconcile/core/entities.h"
#include "reconcile/mentions/context.h"

namespace reconcile::ranker {

/// A place for at most one mention: a head, or a head with its conjuncts.
struct Slot {
  int root = nothing;
  bool is_coordination = false;

  auto operator<=>(const Slot&) const = default;
};

Slot slot_of(const Context& context, TokenRange range);

struct ChosenSpan {
  TokenRange range;
  float probability = 1;
};

/// A wide search adds verbs and words that the parser may have misread, and reaches further back.
enum class Breadth : std::uint8_t { narrow, wide };

/// Picks one span for each slot, so that the costly scorer sees each head once.
class SpanChooser {
 public:
  Breadth breadth = Breadth::narrow;

  struct Lesson {
    const Context* context;
    const Entities* key;
  };
  void train(const std::vector<Lesson>& lessons, std::uint64_t seed);

  /// In text order.
  [[nodiscard]] std::vector<ChosenSpan> choose(const Context& context) const;

  [[nodiscard]] bool is_valid() const { return weights_.size() == buckets; }
  void fields(auto& archive) { archive(weights_); }

 private:
  static constexpr std::size_t buckets = 1 << 16;
  std::vector<float> weights_ = std::vector<float>(buckets);
};

}  // namespace reconcile::ranker
