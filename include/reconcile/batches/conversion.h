#pragma once

#include "reconcile/io/record.h"

namespace reconcile {

/// An unparsed record in another format, with its own coreference. Warns of mentions that the format cannot express.
std::string convert_record(Record& record, Format format, const WriteOptions& options);

}  // namespace reconcile
