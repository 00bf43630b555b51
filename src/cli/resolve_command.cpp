#include <unistd.h>

#include "commands.h"
#include "reconcile/core/log.h"
#include "reconcile/pipeline/resolve_run.h"

namespace reconcile::cli {
namespace {

Model chosen_model(const Arguments& arguments) {
  if (!arguments.has("config")) return Model::open(arguments.text("model", "default"), arguments.list("set"));
  if (arguments.has("model")) throw UsageError("give --model or --config, not both");
  return Model::for_config(arguments.text("config", ""), arguments.list("set"));
}

void resolve(const Arguments& arguments) {
  ResolveRun run{
      .inputs = arguments.positional(),
      .input = arguments.input_options(),
      .output = arguments.output(),
      .to = arguments.choice("to", format_names),
      .annotation = annotation_options(arguments),
      .options = {.mentions = arguments.choice("mentions", mention_source_names).value_or(MentionSource::predicted),
                  .threshold = arguments.probability("threshold")}};
  const std::optional<Singletons> singletons = arguments.choice("singletons", singleton_names);
  run.mentions_were_chosen = arguments.has("mentions");
  if (run.to == Format::text) throw UsageError("text is only read; --to takes pretty, jsonl, conll or conllu");
  const Model model = chosen_model(arguments);
  if (run.options.threshold && !model.resolver().has_probabilities()) {
    throw UsageError(fmt::format("--threshold needs probabilities, and {} is rule-based or gives none", model.name()));
  }
  run.options.singletons = singletons.value_or(model.resolver().singletons());
  log::info("model: {}", model.name());
  if (run.inputs.empty()) {
    run.inputs.emplace_back(standard_stream);
    if (isatty(STDIN_FILENO) != 0) log::info("reading standard input; end it with Ctrl-D");
  }
  resolve_files(model, run);
}

}  // namespace

Command resolve_command() {
  using enum Flag::Takes;
  return {"resolve",
          "find the entities in documents",
          "reconcile resolve [OPTIONS] [INPUT...]\n\nInputs are files or folders; with none, standard input is read.",
          {{"model,m", one, "NAME|FILE", "default, reconcile, sieve, or a trained file"},
           {"config", one, "FILE", "run a config, or the model that train wrote for it"},
           flag::set,
           flag::output,
           flag::from,
           {"to", one, "FORMAT", "pretty, jsonl, conll or conllu (default: by -o, else the input's; pretty for text)"},
           flag::include,
           flag::mentions,
           flag::annotate,
           flag::annotator,
           {"threshold", one, "X", "least probability for a link (default: the model's)"},
           {"singletons", one, "keep|drop", "entities mentioned once (default: the model's convention)"}},
          "  echo 'Clara parked her scooter.' | reconcile resolve\n"
          "  reconcile resolve articles/ --to jsonl -o entities.jsonl\n"
          "  reconcile resolve doc.conll -o doc.response\n"
          "  reconcile resolve --model conll.model --mentions given dev.conllu\n"
          "  reconcile resolve ontonotes/development --include '*gold_conll' -o dev.response\n",
          resolve};
}

}  // namespace reconcile::cli
