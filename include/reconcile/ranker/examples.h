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
  Words words;

  /// A teacher's probabilities, in place of `in_chain` and `links`, and its word states.
  struct Taught {
    std::vector<float> in_chain;
    std::vector<float> links;
    ByteMatrix states;
  };
  Taught taught;

  /// Turns the features into rows of these weights.
  void index(const Weights& weights);
};

struct Supervision {
  const Entities& key;
  /// Only some mentions are labelled, and nothing follows about the other mentions.
  bool is_partial = false;
  /// Every referring span, singletons too, if that is known.
  const std::vector<TokenRange>* referring = nullptr;
  /// Whether the key is a guide to where spans end.
  bool has_true_spans = true;
};

/// Corpora differ on appositives, predicates, bare plurals and the like.
bool is_linked_by_all_conventions(const DocumentFeatures& described, int mention);

/// With its mentions and words, but no pairs yet.
Example unlabelled_example(const DocumentFeatures& described, const MentionFeatures& features);
Example make_example(const DocumentFeatures& described, const MentionFeatures& features,
                     const Supervision& supervision);

/// The key's entity for each mention. Our own spans match by head, since a wrong boundary is not the ranker's to mend.
std::vector<int> key_entities(const DocumentFeatures& described, const Entities& key);

}  // namespace reconcile::ranker
