#include "reconcile/pipeline/resolve_run.h"

#include "reconcile/core/log.h"
#include "reconcile/syntax/projection.h"

namespace reconcile {

Entities resolve_parsed(const Model& model, const ResolveRun& run, Record& record) {
  Document& document = record.document;
  complete_layers(document, model.annotation(run.annotation));
  ResolveOptions options = run.options;
  if (record.candidates && !run.mentions_were_chosen) options.mentions = MentionSource::candidates;
  if (options.mentions != MentionSource::predicted) {
    document.given_mentions = record.candidates ? *record.candidates : mention_ranges(key_of(record));
    if (document.given_mentions.empty() && !record.candidates)
      log::warn("{}: the document marks no spans for --mentions to take", record.location.str());
  }
  Entities entities = model.resolve(document, options);
  log::debug("{}: {} words, {} entities", excerpt(document.name), document.size(), entities.size());
  return entities;
}

std::string write_resolved(Record& record, const Entities& entities, Format format, const WriteOptions& options) {
  if (format == Format::conll && record.document.constituents.empty())
    record.document.constituents = constituents_from_dependencies(record.document);
  return write_record(record, entities, format, options);
}

std::string resolve_record(const Model& model, const ResolveRun& run, Record& record, Format format) {
  parse_record(record, Depth::all_layers);
  return write_resolved(record, resolve_parsed(model, run, record), format, run.writing);
}

}  // namespace reconcile
