#pragma once

#include "reconcile/pairwise/classifier.h"

namespace reconcile {

/// Takes each pair's score from the rows that `reconcile export` wrote, with a "score" column added.
std::unique_ptr<Classifier> make_external_scores(const Options& section);

}  // namespace reconcile
