#pragma once

#include "head.h"

namespace reconcile::accurate {

/// Moves each mention's boundaries from where the parse put them to where the head finds them likeliest, unless that
/// would split a pair of brackets, or make two mentions cross or coincide.
void move_boundaries(Entities& entities, const ranker::DocumentFeatures& described, const Head& head,
                     const WordStates& states, const Matrix& queries);

}  // namespace reconcile::accurate
