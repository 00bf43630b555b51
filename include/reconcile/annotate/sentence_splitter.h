#pragma once

#include <vector>

#include "reconcile/core/document.h"
#include "reconcile/learn/linear_model.h"

namespace reconcile {

/// Decides, by logistic regression on the words either side, which punctuation marks end sentences.
class SentenceSplitter {
 public:
  void train(const std::vector<const Document*>& documents, std::uint64_t seed);
  /// No sentence runs out of a paragraph.
  [[nodiscard]] std::vector<TokenRange> split(const Document& document) const;

  [[nodiscard]] bool is_valid() const { return model_.weights.size() == buckets; }
  void fields(auto& archive) { archive(model_); }

 private:
  static constexpr std::size_t buckets = 1 << 16;
  LinearModel model_;
};

}  // namespace reconcile
