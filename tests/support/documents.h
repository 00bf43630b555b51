#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "reconcile/io/record.h"
#include "reconcile/mentions/profile.h"

namespace reconcile::test {

Record parse(std::string source, Format format = Format::conll);

/// A document from trees such as `(S (NP Ann/NNP/PERSON) (VP left/VBD))`. `Ann:` before a tree names its speaker, and
/// `-:` none.
Document from_trees(std::string_view trees);

/// The span with these words; `she#2` is the second such.
TokenRange find_span(const Document& document, std::string_view words);

std::vector<std::string> phrases(const Document& document, const std::vector<TokenRange>& ranges);

/// Entities as text, such as "Ann, her; the dog, it".
std::string show(const Document& document, const Entities& entities);

/// A document with its extracted mentions described.
struct Described {
  explicit Described(std::string_view trees);
  [[nodiscard]] int index(std::string_view words) const;
  const Profile& operator[](std::string_view words) const { return mentions[index(words)]; }

  Document document;
  Context context;
  Profiles mentions;
};

}  // namespace reconcile::test
