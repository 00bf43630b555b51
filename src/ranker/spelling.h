#pragma once

#include <optional>
#include <string>

#include "reconcile/ranker/document_features.h"

namespace reconcile::ranker {

enum class Title : std::uint8_t { none, mister, missus, miss, familiar, rank };

/// A proper name in its parts, read from the words, since name finders often cut a title off.
struct Spelling {
  Title title = Title::none;
  WordId title_word = 0;
  Gender gender = Gender::unknown;  ///< By the title.
  std::string first;                ///< Empty unless there are two names.
  std::string last;

  [[nodiscard]] WordId id() const { return mix(mix(title_word, hash_bytes(first)), hash_bytes(last)); }
};

/// Also takes a narrator's "my aunt" for a name.
std::optional<Spelling> read_spelling(const Context& context, const Profile& mention);

/// Whether `short_name` is a part of `name`, give or take a pet ending: "Eliza" and "Lizzy" are of "Elizabeth".
bool is_pet_form(std::string_view short_name, std::string_view name);

}  // namespace reconcile::ranker
