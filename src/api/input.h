#pragma once

#include "reconcile/io/record.h"
#include "reconcile/reconcile.h"

namespace reconcile::api {

/// The parsed record of a caller's document.
Record read_input(const Input& input);

}  // namespace reconcile::api
