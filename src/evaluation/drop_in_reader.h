#pragma once

#include <string>
#include <vector>

#include "reconcile/core/entities.h"
#include "reconcile/core/error.h"

namespace reconcile {

/// A document as scorer.pl sees it: numbered lines and their last fields, with no words or sentences.
struct BareDocument {
  std::string name;
  Location location;
  int lines = 0;
  Entities entities;
  std::vector<std::string> discarded;
};

std::vector<BareDocument> read_bare_documents(const std::string& path);

}  // namespace reconcile
