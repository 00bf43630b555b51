#pragma once

#include <memory>

#include "reconcile/annotate/lemmatiser.h"
#include "reconcile/annotate/network.h"
#include "reconcile/annotate/sentence_splitter.h"
#include "reconcile/core/manifest.h"
#include "reconcile/learn/word_vectors.h"

namespace reconcile {

/// Predicts sentences, tags, lemmas, dependencies and named entities. One instance serves any number of threads.
struct Annotator {
  SentenceSplitter splitter;
  Lemmatiser lemmatiser;
  FeatureIndex features;
  ByteMatrix embeddings;
  SyntaxNetwork network;
  std::shared_ptr<const WordVectors> vectors;
  WordId fingerprint = 0;  ///< Of the weights, once loaded.

  static FeatureSets feature_sets() { return {{"annotator", {.version = 1}}}; }
  static Annotator load(const ModelFile& file);
  void save(ModelFile& file) const;

  /// Replaces the wanted layers of a tokenised document.
  void annotate(Document& document, LayerSet wanted) const;

  [[nodiscard]] bool is_valid() const;
  void fields(auto& archive) { archive(splitter, lemmatiser, features, embeddings, network); }
};

/// Vectors have unit length; this brings their values near those of the other inputs.
constexpr float word_vector_gain = 6;

}  // namespace reconcile
