#pragma once

#include <vector>

#include "reconcile/core/document.h"

namespace reconcile {

/// Universal Dependencies from Penn Treebank constituents and tags, by rule.
std::vector<Dependency> dependencies_from_constituents(const Document& document);

/// Adds the layers that follow by rule from those present: dependencies, paragraphs, lemmas and quotations.
void derive_layers(Document& document);

}  // namespace reconcile
