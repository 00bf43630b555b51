#pragma once

#include "reconcile/io/record.h"
#include "reconcile/pipeline/layers.h"
#include "reconcile/pipeline/model.h"

namespace reconcile {

struct ResolveRun {
  AnnotationOptions annotation;
  ResolveOptions options;
  WriteOptions writing;
  bool mentions_were_chosen = false;  ///< If not, a record's own "mentions" are taken as candidates.
};

/// Parses, annotates, resolves and writes one record.
std::string resolve_record(const Model& model, const ResolveRun& run, Record& record, Format format);

}  // namespace reconcile
