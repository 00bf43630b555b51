#include "reconcile/pipeline/resolve_run.h"

#include "reconcile/core/log.h"
#include "reconcile/syntax/projection.h"

namespace reconcile {

std::string resolve_record(const Model& model, const ResolveRun& run, Record& record, Format format) {
  Document& document = record.document;
  parse_record(record, Depth::all_layers);
  complete_layers(document, run.annotation);
  ResolveOptions options = run.options;
  if (record.candidates && !run.mentions_were_chosen) options.mentions = MentionSource::candidates;
  if (options.mentions != MentionSource::predicted) {
    document.given_mentions = record.candidates.value_or(mention_ranges(record.key));
    if (document.given_mentions.empty() && !record.candidates)
      log::warn("{}: the document marks no spans for --mentions to take", record.location.str());
  }
  const Entities entities = model.resolve(document, options);
  log::debug("{}: {} words, {} entities", excerpt(document.name), document.size(), entities.size());
  if (format == Format::conll && document.constituents.empty())
    document.constituents = constituents_from_dependencies(document);
  return write_record(record, entities, format, run.writing);
}

}  // namespace reconcile
