#pragma once

#include <vector>

#include "reconcile/core/document.h"
#include "reconcile/learn/matrix.h"

// Named entities as one label a word: outside, or the beginning, inside, end or whole of a name of some type.
namespace reconcile::name_labels {

constexpr int types = static_cast<int>(NameType::other);
constexpr int total = 1 + 4 * types;

std::vector<int> encode(const Document& document);

/// The best well-formed labelling of a sentence, as names over `rows`. A word's scores begin at `column`.
std::vector<NamedEntity> decode(const Matrix& scores, int column, TokenRange rows);

}  // namespace reconcile::name_labels
