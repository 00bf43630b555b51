#pragma once

#include "reconcile/io/lines.h"
#include "reconcile/io/record.h"

namespace reconcile {

/// The next record of a JSON array, or of records that are spread over lines, unparsed, so that a large array is never
/// held whole. `in_array` carries over between calls.
std::optional<Record> take_json_value(LineReader& lines, bool& in_array);

}  // namespace reconcile
