#pragma once

#include <string>
#include <vector>

#include "reconcile/core/entities.h"

namespace reconcile {

/// What every output says about an entity as a whole.
struct EntitySummary {
  EntitySummary(const Document& document, const Entity& entity);

  std::string name;
  std::string key;  ///< From the user's list of names.
  std::string_view type;
  std::vector<std::string> aliases;   ///< Its distinct names, commonest first.
  std::vector<std::string> pronouns;  ///< Of "he", "she", "it" and "they", those used for it, commonest first.
  std::vector<std::size_t> members;
  bool is_narrator = false;
};

}  // namespace reconcile
