#include "commands.h"
#include "reconcile/core/log.h"
#include "reconcile/pipeline/resolve_run.h"
#include "reconcile/pipeline/training.h"
#include "reconcile/score/report.h"

namespace reconcile::cli {
namespace {

Setup setup_from(const Arguments& arguments) {
  std::vector<std::string> overrides = arguments.list("set");
  if (const auto seed = arguments.integer("seed", 0)) overrides.push_back(fmt::format("seed={}", *seed));
  if (const auto source = arguments.choice("mentions", mention_source_names)) {
    overrides.push_back(fmt::format("mentions={}", mention_source_names[*source]));
  }
  Setup setup(open_config(arguments.text("config", ""), overrides));
  if (arguments.has("train")) setup.train = arguments.list("train");
  if (arguments.has("dev")) setup.dev = arguments.list("dev");
  return setup;
}

void train(const Arguments& arguments) {
  if (!arguments.has("config"))
    throw UsageError("train needs --config: a JSON file, or one of " + join(shipped_configs(), ", "));
  if (!arguments.positional().empty())
    throw UsageError("give the corpus with --train, not as " + excerpt(arguments.positional()[0]));
  const std::string config = arguments.text("config", "");
  const std::string path = arguments.text("output", default_model_path(config));
  if (path == standard_stream) throw UsageError("train writes its model to a file; give -o a name");
  const InputOptions input = arguments.input_options();
  Setup setup = setup_from(arguments);
  const MentionSource mentions = setup.mentions;
  for (const auto& paths : {find_files(setup.train, input), find_files(setup.dev, input), {config}})
    refuse_overwriting(paths, path);

  // Opened first, so that a bad path fails before the work.
  Output output(path);
  const Trained trained = train_model(std::move(setup), input);
  output.write(trained.model.to_file().bytes());
  output.commit();
  const std::string mention_flag =
      mentions == MentionSource::predicted ? "" : fmt::format(" --mentions {}", mention_source_names[mentions]);
  const bool looks_like_name = path.find_first_of("./") == std::string::npos || path.starts_with('-');
  write_file(
      std::string(standard_stream),
      fmt::format("Scores on dev, with {} mentions:\n{}\nTo use the model:\n  reconcile resolve --model {}{} INPUT\n",
                  mention_source_names[mentions], score_table(trained.dev_score),
                  shell_quote(looks_like_name ? "./" + path : path), mention_flag));
}

}  // namespace

Command train_command() {
  using enum Flag::Takes;
  return {"train",
          "learn a model from a corpus",
          "reconcile train --config FILE [OPTIONS]",
          {{"config", one, "FILE", "a JSON file, or the name of a shipped config"},
           {"train", several, "PATH...", "training files or folders (default: a demonstration sample)"},
           {"dev", several, "PATH...", "documents to tune on (default: a tenth of train)"},
           flag::set,
           {"seed", one, "N", "runs with one seed repeat exactly"},
           {"output,o", one, "FILE", "the model file (default: ./CONFIG_NAME.model)"},
           flag::from,
           flag::include,
           flag::mentions},
          "  reconcile train --config conll.json --train train.conll --dev dev.conll\n"
          "  reconcile train --config conll.json --train corpus/ --set clusterer.name=best_first -o best.model\n",
          train};
}

}  // namespace reconcile::cli
