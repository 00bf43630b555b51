#include "reconcile/pipeline/resolve_run.h"

#include <filesystem>

#include "reconcile/core/log.h"
#include "reconcile/core/parallel.h"
#include "reconcile/syntax/projection.h"

namespace reconcile {
namespace {

std::string resolve_record(const Model& model, const ResolveRun& run, Record& record, Format format) {
  parse_record(record, Depth::all_layers);
  complete_layers(record.document, run.annotation);
  ResolveOptions options = run.options;
  if (record.candidates && !run.mentions_were_chosen) options.mentions = MentionSource::candidates;
  Document& document = record.document;
  if (options.mentions != MentionSource::predicted)
    document.given_mentions = record.candidates.value_or(mention_ranges(record.key));
  const Entities entities = model.resolve(document, options);
  if (format == Format::conll && document.constituents.empty())
    document.constituents = constituents_from_dependencies(document);
  return write_record(record, entities, format);
}

}  // namespace

void refuse_overwriting(const std::vector<std::string>& input_files, const std::string& output) {
  for (const std::string& file : input_files) {
    std::error_code absent;
    if (std::filesystem::equivalent(file, output, absent)) {
      throw InputError({output}, "the output would overwrite an input", "give -o another name");
    }
  }
}

void resolve_files(const Model& model, const ResolveRun& run) {
  refuse_overwriting(find_files(run.inputs, run.input), run.output);
  RecordReader reader(run.inputs, run.input);
  Output output(run.output);
  NameRegister names;
  std::optional<Format> format = run.to ? run.to : format_of_extension(run.output);
  std::size_t documents = 0;
  std::size_t words = 0;
  std::size_t given = 0;
  run_ordered([&]() -> Job {
    std::optional<Record> next = reader.next();
    if (!next) return {};
    if (!format) format = next->format;
    if (format == Format::text) format = Format::pretty;
    return [&, to = *format, record = std::make_shared<Record>(std::move(*next))]() -> OrderedStep {
      return [&, record, text = resolve_record(model, run, *record, to)] {
        // Corpus documents pair by name later. JSON ids are the user's own, and may be millions.
        if (is_any(record->format, Format::conll, Format::conllu)) names.add(record->document.name, record->location);
        output.write(text);
        ++documents;
        words += record->document.size();
        given += record->document.given_mentions.size();
      };
    };
  });
  const Location inputs{run.inputs[0] == standard_stream ? "stdin" : join(run.inputs, ", ")};
  if (documents == 0 && reader.format() != Format::jsonl)
    throw InputError(inputs, "holds no documents", "give an input that is not empty");
  if (run.options.mentions != MentionSource::predicted && given == 0) {
    throw InputError(inputs, "marks no mentions to take", "mark their spans as coreference, or leave out --mentions");
  }
  output.commit();
  log::debug("resolved {} documents, {} words", documents, words);
}

}  // namespace reconcile
