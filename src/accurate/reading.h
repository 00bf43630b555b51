#pragma once

#include "head.h"
#include "reconcile/encoder/transformer.h"

namespace reconcile::accurate {

/// How many subwords a window sees on each side of its core.
constexpr int margin = 32;

/// Where each window's core begins, and last the number of subwords.
std::vector<int> core_edges(int subwords);

/// Runs the encoder over a document of any length, in overlapping windows. A word's state is the mean of its subwords'.
WordStates read_document(const Document& document, const encoder::Transformer& transformer, int frozen_layers,
                         const Head& head);

}  // namespace reconcile::accurate
