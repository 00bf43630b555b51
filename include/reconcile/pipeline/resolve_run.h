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

/// Annotates and resolves a parsed record.
Entities resolve_parsed(const Model& model, const ResolveRun& run, Record& record);

/// First adds the layers that only this format needs.
std::string write_resolved(Record& record, const Entities& entities, Format format, const WriteOptions& options);

/// Parses, annotates, resolves and writes one record.
std::string resolve_record(const Model& model, const ResolveRun& run, Record& record, Format format);

}  // namespace reconcile
