#pragma once

#include <string>

#include "reconcile/core/entities.h"

namespace reconcile {

struct Alignment {
  Entities entities;    ///< In the key's token positions. A mention with no place there gets an empty range.
  std::string problem;  ///< How the words differ; empty if that cannot affect the score.
  std::string method;   ///< What was done about it.
  bool is_usable = true;
};

Alignment align(const Document& key, const Document& response, const Entities& response_entities);

}  // namespace reconcile
