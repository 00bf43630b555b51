#pragma once

#include <string>
#include <vector>

#include "reconcile/io/reader.h"
#include "reconcile/score/corpus.h"

namespace reconcile {

/// A key or response, with heads from its syntax where `match` needs them and the file names none.
std::vector<Record> read_for_scoring(const std::string& path, const InputOptions& input, Match match);

}  // namespace reconcile
