#include "commands.h"

#include <filesystem>
#include "reconcile/core/log.h"
#include "reconcile/metrics/report.h"
#include "reconcile/training/annotator_training.h"
#include "reconcile/training/entity_training.h"
#include "reconcile/training/referent_training.h"
#include "reconcile/training/speaker_training.h"
#include "reconcile/training/training.h"

namespace reconcile::cli {
namespace {

Options config_from(const Arguments& arguments, const std::string& name) {
  std::vector<std::string> overrides = with_encoder(arguments.list("set"), arguments.text("encoder", ""));
  if (const auto seed = arguments.integer("seed", 0)) overrides.push_back(fmt::format("seed={}", *seed));
  if (const auto source = arguments.choice("mentions", mention_source_names)) {
    overrides.push_back(fmt::format("mentions={}", mention_source_names[*source]));
  }
  return open_config(name, overrides);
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
  const Options config = config_from(arguments, arguments.text("config", ""));
  Setup setup(config);
  override_corpus(arguments, setup.corpus, folder);
  setup.initial_model = arguments.text("init", "");
  write_examples(setup, config, arguments.input_options(), annotation_options(arguments), folder);
}

template <class PartSetup, auto train_file>
TrainedFile train_part(const Arguments& arguments, const Options& config, const char* section,
                       const std::string& path) {
  PartSetup setup = [&] {
    if constexpr (std::is_same_v<PartSetup, StageSetup>)
      return PartSetup(config, section);
    else
      return PartSetup(config);
  }();
  override_corpus(arguments, setup.corpus, path);
  return train_file(setup, arguments.input_options());
}

/// A model that is no resolver. A config trains one by having its section.
struct Part {
  const char* section;
  const char* flag;  ///< That uses the file.
  TrainedFile (*train)(const Arguments&, const Options&, const char* section, const std::string& path);
};

constexpr Part parts[] = {{"annotator", "--annotator ", train_part<AnnotatorSetup, train_annotator_file>},
                          {"speaker_training", "--set speaker_model=", train_part<SpeakerSetup, train_speaker_file>},
                          {"referent_training", "--set referent_model=", train_part<StageSetup, train_referent_file>},
                          {"entity_training", "--set entity_model=", train_part<StageSetup, train_entity_file>}};

const Part* part_trained_by(const Options& config) {
  const auto* found = std::ranges::find_if(parts, [&](const Part& part) { return has_section(config, part.section); });
  return found == std::end(parts) ? nullptr : found;
}

void make_model(const Arguments& arguments, const std::string& config_name, const Options& config) {
  const std::string path = arguments.text("output", default_model_path(config_name));
  if (path == standard_stream) throw UsageError("train writes its model to a file; give -o a name");
  const bool looks_like_name = path.find_first_of("./") == std::string::npos || path.starts_with('-');
  const std::string shown_path = shell_quote(looks_like_name ? "./" + path : path);

  // Opened first, so that a bad path fails before the work.
  Output output(path);
  TrainedFile trained;
  std::string flags;
  if (const Part* part = part_trained_by(config)) {
    if (arguments.has("init") && has_section(config, "annotator"))
      throw UsageError("--init continues a ranker; use it with a config such as ranker.json");
    trained = part->train(arguments, config, part->section, path);
    flags = part->flag + shown_path;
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

void cross_validate(const Arguments& arguments, int folds) {
  if (arguments.has("output") || arguments.has("examples"))
    throw UsageError("--folds only prints scores; leave it out to write a model or examples");
  const Options config = config_from(arguments, arguments.text("config", ""));
  if (part_trained_by(config) != nullptr) throw UsageError("--folds is for a resolver's config, such as conll.json");
  std::vector<Tally> tallies;
  for (int fold = 0; fold < folds; ++fold) {
    Setup setup(config);
    if (setup.run.resolver->has_learnt_elsewhere())
      throw UsageError("--folds needs a model that learns in this program");
    override_corpus(arguments, setup.corpus, std::string(standard_stream));
    setup.initial_model = arguments.text("init", "");
    setup.corpus.folds = folds;
    setup.corpus.fold = fold;
    log::info("fold {} of {}", fold + 1, folds);
    tallies.push_back(train_model(std::move(setup), arguments.input_options(), annotation_options(arguments)).held_out);
  }
  write_report(arguments, folds_table(tallies));
}

void train(const Arguments& arguments) {
  if (!arguments.has("config"))
    throw UsageError("train needs --config: a JSON file, or one of " + join(shipped_configs(), ", "));
  if (!arguments.positional().empty())
    throw UsageError("give the corpus with --train, not as " + excerpt(arguments.positional()[0]));
  if (const std::optional<int> folds = arguments.integer("folds", 2)) return cross_validate(arguments, *folds);
  if (arguments.has("examples")) return export_examples(arguments);
  make_model(arguments, arguments.text("config", ""), config_from(arguments, arguments.text("config", "")));
}

void import_weights(const Arguments& arguments) {
  if (arguments.positional().size() != 1 || !arguments.has("dev"))
    throw UsageError("import takes the weights that train_accurate.py wrote, and --dev documents to set thresholds on");
  const std::string name = arguments.text("config", "accurate.json");
  Options config = config_from(arguments, name);
  config.set("data.weights", std::filesystem::absolute(arguments.positional()[0]).string());
  make_model(arguments, name, config);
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
           {"folds", one, "K", "cross-validate on the training documents, and write no model"},
           {"examples", one, "DIR", "write featurised examples for train_accurate.py, and no model"},
           flag::set,
           {"seed", one, "N", "runs with one seed repeat exactly"},
           {"output,o", one, "FILE", "the model file (default: ./CONFIG_NAME.model)"},
           flag::from,
           flag::include,
           flag::text_field,
           flag::mentions,
           flag::annotate,
           flag::annotator,
           flag::encoder},
          "  reconcile train --config conll.json --train train.conll --dev dev.conll\n"
          "  reconcile train --config conll.json --train corpus/ --set clusterer.name=best_first -o best.model\n"
          "  reconcile train --config conll.json --train corpus/ --folds 5\n"
          "  reconcile train --config ranker.json --init default --train corrected.jsonl\n"
          "  reconcile train --config annotator.json --train treebanks/ --vectors vectors.bin\n",
          train};
}

Command import_command() {
  using enum Flag::Takes;
  return {
      "import",
      "make a model from weights that PyTorch has trained",
      "reconcile import WEIGHTS --init MODEL --encoder DIR --dev PATH... [OPTIONS]",
      {{"init", one, "MODEL", "the ranker whose features the examples have, such as default"},
       {"encoder", one, "DIR", "the encoder that the weights were trained on"},
       {"dev", several, "PATH...", "documents to set thresholds and calibration on"},
       {"output,o", one, "FILE", "the model file (default: ./accurate.model)"},
       {"config", one, "FILE", "in place of accurate.json"},
       flag::set,
       flag::from,
       flag::include,
       flag::text_field,
       flag::annotate,
       flag::annotator},
      "  reconcile import run/weights.safetensors --init default --encoder run/encoder --dev dev.conll -o my.model\n",
      import_weights};
}

}  // namespace reconcile::cli
