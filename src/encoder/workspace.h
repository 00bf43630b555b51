#pragma once

#include "reconcile/encoder/transformer.h"

namespace reconcile::encoder {

enum Product { to_query, to_key, to_value, from_attention, to_inner, from_inner };

/// What a layer computes on the way. Kept between layers to spare allocations, and read for quantising.
struct Transformer::Workspace {
  Matrix queries;
  Matrix keys;
  Matrix values;
  Matrix scores;
  Matrix attended;
  Matrix halfway;  ///< The states between attention and the feed-forward part.
  Matrix inner;
};

}  // namespace reconcile::encoder
