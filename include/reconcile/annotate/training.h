#pragma once

#include <string>
#include <vector>

#include "reconcile/annotate/annotator.h"
#include "reconcile/core/options.h"
#include "reconcile/metrics/metrics.h"

namespace reconcile {

using Documents = std::vector<const Document*>;

struct AnnotatorSettings {
  int width;
  int depth;
  int parser_width;
  int vector_size;
  int vector_words;
  int epochs;
  float rate;
  float dropout;

  static AnnotatorSettings from(const Options& options);
};

/// The documents need tags and dependencies; those without named entities teach the rest.
Annotator train_annotator(const AnnotatorSettings& settings, const Documents& train, const Documents& dev,
                          std::shared_ptr<const WordVectors> vectors, std::uint64_t seed);

struct AnnotatorScores {
  Fraction tags, lemmas, heads, arcs;  ///< From the documents' own words and sentences, punctuation included.
  Counts names;
  Counts tokens, sentences;  ///< From plain text.

  [[nodiscard]] std::string str() const;
};

AnnotatorScores evaluate_annotator(const Annotator& annotator, const Documents& gold);

}  // namespace reconcile
