#pragma once

#include <vector>

#include "reconcile/ranker/examples.h"

namespace reconcile::ranker {

struct Gradient {
  Network dense;  ///< Without embeddings of mentions or words.
  SparseGradient mention_embeddings;
  SparseGradient word_embeddings;
  ContextEncoder::Trace trace;  ///< Kept for its buffers.

  explicit Gradient(const Network& network);
};

struct Noise {
  const Dropout& dropout;
  float feature_dropout;
  Random& random;
};

/// The log loss of the examples' antecedents and of the two mention scores, against their labels or their teacher, plus
/// `state_weight` times the error in guessing the teacher's word states. Adds its gradient.
double add_gradient(const Network& network, const std::vector<const Example*>& examples, const Noise& noise,
                    float state_weight, Gradient& gradient);

}  // namespace reconcile::ranker
