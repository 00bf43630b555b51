#pragma once

#include <vector>

#include "reconcile/ranker/document_features.h"

namespace reconcile::ranker {

/// A stretch of text that the context encoder reads at once, and the mentions that begin in it.
struct Passage {
  TokenRange words;
  int first_mention = 0;
  int end_mention = 0;
};

/// They cover the document, and end with a sentence unless it is very long.
std::vector<Passage> split_into_passages(const DocumentFeatures& described);

/// The context encoder's input: one passage, or several laid end to end.
struct Words {
  static constexpr int features_a_word = 6;
  static constexpr int places_a_mention = 4;

  std::vector<TokenRange> passages;
  std::vector<WordId> features;  ///< Emptied once `rows` is filled.
  std::vector<int> rows;
  Matrix vectors;
  std::vector<int> places;  ///< For each mention, its head, first word, last word and governor.

  void add(const DocumentFeatures& described, const Passage& passage);
  void append(const Words& later);
  void index(const FeatureIndex& vocabulary);
};

}  // namespace reconcile::ranker
