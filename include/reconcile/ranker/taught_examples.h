#pragma once

#include <string>
#include <vector>

#include "reconcile/ranker/examples.h"
#include "reconcile/resolver/lesson.h"

namespace reconcile::ranker {

/// Our own mentions and candidates, with the teacher's probabilities for those of its mentions that have the same
/// heads.
Example make_taught_example(const DocumentFeatures& described, const MentionFeatures& features, const Lesson& lesson);

/// The examples of one file of lessons.
std::vector<Example> read_taught_examples(const std::string& path, const Weights& weights, const Lexicon& lexicon);

}  // namespace reconcile::ranker
