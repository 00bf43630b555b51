#pragma once

#include <optional>
#include <string>
#include <vector>

#include "reconcile/io/reader.h"
#include "reconcile/pipeline/layers.h"
#include "reconcile/pipeline/model.h"

namespace reconcile {

struct ResolveRun {
  std::vector<std::string> inputs;
  InputOptions input;
  std::string output;
  std::optional<Format> to;
  AnnotationOptions annotation;
  ResolveOptions options;
  bool mentions_were_chosen = false;  ///< If not, a record's own "mentions" are taken as candidates.
};

/// Streams documents through a model on all threads, in order.
void resolve_files(const Model& model, const ResolveRun& run);

/// Throws if writing `output` would replace one of the input files.
void refuse_overwriting(const std::vector<std::string>& input_files, const std::string& output);

}  // namespace reconcile
