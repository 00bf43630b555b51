#pragma once

#include <vector>

#include "reconcile/ranker/network.h"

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

  std::vector<MentionFeatures> features;  ///< Emptied once `rows` is filled.
  std::vector<MentionRows> rows;
  Matrix vectors;
  std::vector<Label> in_chain;
  std::vector<Label> referring;
  std::vector<Anaphor> anaphors;
  std::vector<CandidatePair> pairs;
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

Example make_example(const Sheet& sheet, const Supervision& supervision);

}  // namespace reconcile::ranker
