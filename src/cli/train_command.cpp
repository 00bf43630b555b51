#include "commands.h"
#include "reconcile/core/log.h"
#include "reconcile/pipeline/annotator_training.h"
#include "reconcile/pipeline/training.h"
#include "reconcile/score/report.h"

namespace reconcile::cli {
namespace {

Options config_from(const Arguments& arguments) {
  std::vector<std::string> overrides = with_encoder(arguments.list("set"), arguments.text("encoder", ""));
  if (const auto seed = arguments.integer("seed", 0)) overrides.push_back(fmt::format("seed={}", *seed));
  if (const auto source = arguments.choice("mentions", mention_source_names)) {
    overrides.push_back(fmt::format("mentions={}", mention_source_names[*source]));
  }
  return open_config(arguments.text("config", ""), overrides);
}

void override_corpus(const Arguments& arguments, CorpusSettings& corpus, const std::string& output) {
  if (arguments.has("train")) corpus.train = arguments.list("train");
  if (arguments.has("dev")) corpus.dev = arguments.list("dev");
  corpus.vectors = arguments.text("vectors", corpus.vectors);
  for (const auto* paths : {&corpus.train, &corpus.dev})
    refuse_overwriting(find_files(*paths, arguments.input_options()), output);
  refuse_overwriting({arguments.text("config", ""), corpus.vectors, arguments.text("annotator", "")}, output);
}

void export_examples(const Arguments& arguments) {
  const std::string folder = arguments.text("examples", "");
  const Options config = config_from(arguments);
  Setup setup(config);
  override_corpus(arguments, setup.corpus, folder);
  setup.initial_model = arguments.text("init", "");
  write_examples(setup, config, arguments.input_options(), annotation_options(arguments), folder);
}

void train(const Arguments& arguments) {
  if (!arguments.has("config"))
    throw UsageError("train needs --config: a JSON file, or one of " + join(shipped_configs(), ", "));
  if (!arguments.positional().empty())
    throw UsageError("give the corpus with --train, not as " + excerpt(arguments.positional()[0]));
  if (arguments.has("examples")) return export_examples(arguments);
  const std::string path = arguments.text("output", default_model_path(arguments.text("config", "")));
  if (path == standard_stream) throw UsageError("train writes its model to a file; give -o a name");
  const bool looks_like_name = path.find_first_of("./") == std::string::npos || path.starts_with('-');
  const std::string shown_path = shell_quote(looks_like_name ? "./" + path : path);

  const Options config = config_from(arguments);
  // Opened first, so that a bad path fails before the work.
  Output output(path);
  TrainedFile trained;
  std::string flags;
  if (is_annotator_config(config)) {
    if (arguments.has("init")) throw UsageError("--init continues a ranker; use it with a config such as ranker.json");
    AnnotatorSetup setup(config);
    override_corpus(arguments, setup.corpus, path);
    trained = train_annotator_file(setup, arguments.input_options());
    flags = "--annotator " + shown_path;
  } else {
    Setup setup(config);
    override_corpus(arguments, setup.corpus, path);
    setup.initial_model = arguments.text("init", "");
    flags = "--model " + shown_path;
    if (setup.mentions != MentionSource::predicted)
      flags += fmt::format(" --mentions {}", mention_source_names[setup.mentions]);
    trained = train_model(std::move(setup), arguments.input_options(), annotation_options(arguments));
  }
  output.write(trained.file.bytes());
  output.commit();
  write_file(
      std::string(standard_stream),
      fmt::format("Scores on dev:\n{}\nTo use the model:\n  reconcile resolve {} INPUT\n", trained.dev_report, flags));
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
           {"vectors", one, "FILE", "word2vec or GloVe vectors (default: the built-in table)"},
           {"init", one, "MODEL", "continue from a ranker model, such as default"},
           {"examples", one, "DIR", "write featurised examples for train_accurate.py, and no model"},
           flag::set,
           {"seed", one, "N", "runs with one seed repeat exactly"},
           {"output,o", one, "FILE", "the model file (default: ./CONFIG_NAME.model)"},
           flag::from,
           flag::include,
           flag::mentions,
           flag::annotate,
           flag::annotator,
           flag::encoder},
          "  reconcile train --config conll.json --train train.conll --dev dev.conll\n"
          "  reconcile train --config conll.json --train corpus/ --set clusterer.name=best_first -o best.model\n"
          "  reconcile train --config ranker.json --init default --train corrected.jsonl\n"
          "  reconcile train --config annotator.json --train treebanks/ --vectors vectors.bin\n",
          train};
}

}  // namespace reconcile::cli
