#pragma once

#include <vector>

#include "reconcile/core/manifest.h"
#include "reconcile/ranker/document_features.h"

// Each feature of a pair is a combination of a few small values, and has a row of weights for every combination.
namespace reconcile::ranker {

/// How many nearer candidates were like the antecedent.
struct NearerCandidates {
  int compatible = 0;
  int compatible_nouns = 0;
  int compatible_subjects = 0;
  int same_lemma = 0;
};

/// The numbers of features, and of their rows in all.
extern const int pair_feature_count;
extern const int pair_feature_rows;

/// Writes the row of each feature.
void describe_pair(const DocumentFeatures& described, int antecedent, int anaphor, bool is_compatible,
                   const NearerCandidates& nearer, std::uint16_t* rows);

FeatureSet pair_feature_set();
/// A row as its feature's name and values, such as "string_match 5 0 1".
std::string explain_pair_row(int row);
std::string_view pair_feature_name(int feature);

/// A model's rows of weights, moved to where this program has them. Features that it never learnt get zeros, and so
/// change nothing. Throws if it has a feature that this program lacks.
Matrix arrange_pair_rows(const ModelFile& file, const Matrix& learnt);

}  // namespace reconcile::ranker
