#pragma once

#include <vector>

#include "reconcile/ranker/weights.h"

namespace reconcile::ranker {

enum class Label : std::uint8_t { wrong, right, unknown };

/// One view of a training document, featurised and labelled.
struct Example {
  struct Anaphor {
    int mention;
    int first_pair;
    int end_pair;
    bool may_be_new;
  };

  std::vector<WordId> features;  ///< Of each mention in turn. Emptied once `rows` is filled.
  std::vector<int> rows;
  Matrix vectors;
  std::vector<Label> in_chain;
  std::vector<Label> referring;
  std::vector<Anaphor> anaphors;
  CandidatePairs pairs;
  std::vector<Label> links;
};

struct Supervision {
  const Entities& key;
  /// Only some pronouns and names are labelled, and nothing follows about the other mentions.
  bool is_partial = false;
  /// Every referring span, singletons too, if that is known.
  const std::vector<TokenRange>* referring = nullptr;
  /// Whether the key is a guide to where spans end.
  bool has_true_spans = true;
};

Example make_example(const DocumentFeatures& described, const MentionFeatures& features,
                     const Supervision& supervision);

}  // namespace reconcile::ranker
