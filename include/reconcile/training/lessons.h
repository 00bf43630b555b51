#pragma once

#include <string>
#include <vector>

#include "reconcile/models/layers.h"
#include "reconcile/resolver/resolver.h"

namespace reconcile {

/// Has the teacher read the texts, and returns the files of its lessons. It skips those that the folder already holds,
/// so a run that was stopped goes on.
std::vector<std::string> prepare_lessons(const Teaching& teaching, const AnnotationOptions& annotation);

}  // namespace reconcile
