#pragma once

#include "reconcile/io/record.h"

namespace reconcile {

/// Gives a parsed record's document every layer that resolvers need, or throws naming those that it lacks.
void complete_layers(Record& record);

}  // namespace reconcile
