#pragma once

#include "reconcile/io/record.h"
#include "reconcile/models/known_names.h"
#include "reconcile/models/layers.h"
#include "reconcile/models/model.h"

namespace reconcile {

struct ResolveRun {
  AnnotationOptions annotation;
  ResolveOptions options;
  WriteOptions writing;
  std::shared_ptr<const KnownNames> names;
  bool mentions_were_chosen = false;  ///< If not, a record's own "mentions" are taken as candidates.

  /// Fills in what the caller left to the model, and checks the rest against it. The model must outlive the run.
  void fit_to(const Model& model, std::optional<Singletons> singletons);
};

/// Annotates and resolves a parsed record.
Resolution resolve_parsed(const Model& model, const ResolveRun& run, Record& record, bool wants_quotations);

/// First adds the layers that only this format needs.
std::string write_resolved(Record& record, const Resolution& found, Format format, const WriteOptions& options);

/// Parses, annotates, resolves and writes one record.
std::string resolve_record(const Model& model, const ResolveRun& run, Record& record, Format format);

}  // namespace reconcile
