#pragma once

#include "reconcile/batches/batch.h"

// Output as brat's files, of which each document has two.
namespace reconcile {

bool writes_stand_off(const Batch& batch, bool to_folder);

/// Returns how many documents failed.
std::size_t write_stand_off(const Batch& batch);

}  // namespace reconcile
