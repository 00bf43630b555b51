#pragma once

#include <unordered_map>

#include "reconcile/io/names_file.h"

namespace reconcile {

/// The user's own entities, indexed by their spellings.
class KnownNames {
 public:
  explicit KnownNames(std::vector<ListedName> listed);

  /// Fills an annotated document's known entities, and corrects the tags and types of their names.
  void mark(Document& document) const;
  [[nodiscard]] WordId fingerprint() const;

 private:
  struct Spelling {
    std::vector<WordId> words;
    bool is_capitalised = false;  ///< Its last word.
    int row = nothing;            ///< `nothing` if several rows have it.
  };

  void add_spelling(const std::string& text, int row);
  [[nodiscard]] const Spelling* longest_at(const Document& document, int token) const;

  std::vector<ListedName> listed_;
  std::unordered_map<WordId, std::vector<Spelling>> by_first_word_;
  std::unordered_map<WordId, int> by_text_;
};

}  // namespace reconcile
