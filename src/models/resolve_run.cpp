#include "reconcile/models/resolve_run.h"

#include "reconcile/core/log.h"
#include "reconcile/syntax/projection.h"

namespace reconcile {

void ResolveRun::fit_to(const Model& model, std::optional<Singletons> singletons) {
  const Resolver& resolver = model.resolver();
  if ((options.threshold && !resolver.has_probabilities()) ||
      (writing.rewriting.threshold > 0 && resolver.is_rule_based()))
    throw UsageError(fmt::format("a threshold needs probabilities, and {} is rule-based or gives none", model.name()));
  if (names && !resolver.obeys_known_names())
    throw UsageError(
        fmt::format("{} cannot be held to a list of names; use the default or the accurate model", model.name()));
  options.singletons = singletons.value_or(resolver.singletons());
  annotation = model.annotation(annotation);
}

Resolution resolve_parsed(const Model& model, const ResolveRun& run, Record& record, bool wants_quotations) {
  Document& document = record.document;
  complete_layers(document, run.annotation);
  if (run.names) run.names->mark(document);
  ResolveOptions options = run.options;
  if (record.candidates && !run.mentions_were_chosen) options.mentions = MentionSource::candidates;
  if (options.mentions != MentionSource::predicted) {
    document.given_mentions = record.candidates ? *record.candidates : mention_ranges(key_of(record));
    if (document.given_mentions.empty() && !record.candidates)
      log::warn("{}: the document marks no spans for --mentions to take", record.location.str());
  }
  Resolution found = model.resolve(document, options, wants_quotations);
  log::debug("{}: {} words, {} entities", excerpt(document.name), document.size(), found.entities.size());
  return found;
}

std::string write_resolved(Record& record, const Resolution& found, Format format, const WriteOptions& options) {
  if (format == Format::conll && record.document.constituents.empty())
    record.document.constituents = constituents_from_dependencies(record.document);
  return write_record(record, found, format, options);
}

std::string resolve_record(const Model& model, const ResolveRun& run, Record& record, Format format) {
  parse_record(record, Depth::all_layers);
  ResolveRun explained = run;
  explained.options.explains = format == Format::html || run.writing.with(ExtraField::explanation);
  return write_resolved(record, resolve_parsed(model, explained, record, shows_quotations(format, run.writing)), format,
                        run.writing);
}

}  // namespace reconcile
