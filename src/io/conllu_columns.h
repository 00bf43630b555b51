#pragma once

#include <optional>
#include <string_view>

#include "reconcile/core/text.h"

namespace reconcile::conllu {

enum Column { id, form, lemma, upos, xpos, features, head, relation, enhanced, misc, column_count };

/// Other notations for coreference in the last column.
constexpr std::pair<std::string_view, std::string_view> foreign_fields[] = {{"ClusterId=", "CorefUD 0.1"},
                                                                            {"ClusterId[", "CorefUD 0.1"},
                                                                            {"MentionSpan=", "CorefUD 0.1"},
                                                                            {"Identity=", "Universal Anaphora"},
                                                                            {"Coref=", "another tool"}};

inline bool is_multiword(std::string_view id_cell) { return id_cell.find('-') != std::string_view::npos; }
inline bool is_empty_node(std::string_view id_cell) { return id_cell.find('.') != std::string_view::npos; }

/// The value of a `# key = value` comment.
inline std::optional<std::string_view> comment_value(std::string_view line, std::string_view key) {
  const std::size_t equals = line.find('=');
  if (equals == std::string_view::npos || trim(line.substr(1, equals - 1)) != key) return std::nullopt;
  return trim(line.substr(equals + 1));
}

}  // namespace reconcile::conllu
