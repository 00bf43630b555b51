#pragma once

#include "head.h"
#include "reconcile/encoder/transformer.h"

namespace reconcile::accurate {

/// Runs the encoder over a document of any length, in overlapping windows. A word's state is the mean of its subwords'.
WordStates read_document(const Document& document, const encoder::Transformer& transformer, int frozen_layers,
                         const Head& head);

}  // namespace reconcile::accurate
