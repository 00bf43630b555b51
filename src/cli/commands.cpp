#include "commands.h"

namespace reconcile::cli {

std::vector<Command> commands() {
  constexpr Flag common_flags[] = {
      {"threads,j", Flag::Takes::one, "N", "threads to use (default: all cores); the output is the same"},
      {"quiet,q", Flag::Takes::nothing, "", "log only warnings and errors"},
      {"verbose,v", Flag::Takes::nothing, "", "log details"},
      {"help,h", Flag::Takes::nothing, "", "show this help"},
      {"version", Flag::Takes::nothing, "", "show the version"}};
  std::vector<Command> all{resolve_command(), train_command(),   import_command(),  export_command(), score_command(),
                           analyze_command(), compare_command(), convert_command(), model_command(),  manual_command()};
  for (Command& command : all) std::ranges::copy(common_flags, std::back_inserter(command.flags));
  return all;
}

AnnotationOptions annotation_options(const Arguments& arguments) {
  return {arguments.choice("annotate", annotate_names).value_or(Annotate::missing),
          arguments.has("annotator") ? open_annotator(arguments.text("annotator", "")) : nullptr};
}

void write_report(const Arguments& arguments, std::string_view text) {
  write_file(arguments.output(), arguments.has("json") ? std::string(text) : printable(text));
}

std::vector<std::string> inputs_of(const Arguments& arguments) {
  return arguments.positional().empty() ? std::vector{std::string(standard_stream)} : arguments.positional();
}

Batch batch_from(const Arguments& arguments) {
  Batch batch{.inputs = inputs_of(arguments),
              .input = arguments.input_options(),
              .output = arguments.output(),
              .to = arguments.output_format(),
              .keeps_going = arguments.has("keep-going")};
  // Scripts rely on these commands reading a folder's ".txt" files.
  batch.input.prefers_stand_off = false;
  return batch;
}

WriteOptions write_options(const Arguments& arguments, Batch& batch) {
  WriteOptions options{arguments.choices("with", extra_field_names)};
  RewriteOptions& rewriting = options.rewriting;
  rewriting.threshold = arguments.probability("rewrite-threshold").value_or(0);
  // Given alone, the older flag decides alone, as it always has.
  if (arguments.has("rewrite-threshold")) rewriting.confidence = 0;
  if (arguments.has("rewrite-confidence")) rewriting.confidence = arguments.probability("rewrite-confidence");
  if (arguments.has("rewrite")) rewriting.kinds = arguments.choices("rewrite", rewrite_kind_names);
  rewriting.style = arguments.choice("rewrite-style", rewrite_style_names).value_or(rewriting.style);
  rewriting.every = arguments.choice("rewrite-every", rewrite_unit_names).value_or(rewriting.every);
  if (!arguments.has("with")) return options;
  if (const std::optional<Format> named = format_of_extension(batch.output); !batch.to)
    batch.to = named == Format::json ? Format::jsonl : named.value_or(Format::jsonl);
  if (batch.to != Format::jsonl) throw UsageError("--with adds fields to JSON Lines; give --to jsonl");
  return options;
}

std::vector<Flag> with_scoring_flags(std::vector<Flag> own) {
  own.insert(own.end(), {flag::scored_singletons, flag::match, flag::corefud, flag::output, flag::from, flag::include,
                         flag::text_field});
  return own;
}

Pairing pairing_from(const Arguments& arguments, Mismatch mismatch) {
  const bool as_corefud = arguments.has("corefud");
  return {arguments.choice("singletons", singleton_names).value_or(as_corefud ? Singletons::drop : Singletons::keep),
          arguments.choice("match", match_names).value_or(as_corefud ? Match::head : Match::exact), mismatch};
}

}  // namespace reconcile::cli
