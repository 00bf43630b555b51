#include "reconcile/accurate/accurate_resolver.h"

#include "boundaries.h"
#include "reading.h"
#include "reconcile/accurate/adapters.h"
#include "reconcile/core/parallel.h"
#include "reconcile/ranker/calibration.h"

namespace reconcile {
namespace {

using namespace accurate;
using namespace ranker;

struct EncoderChoice {
  explicit EncoderChoice(const Options& config)
      : folder(config.text("encoder", "")),
        precision(config.choice("precision", encoder::precision_names, encoder::Precision::fastest)) {}

  std::string folder;
  encoder::Precision precision;
};

class AccurateResolver : public Resolver {
 public:
  explicit AccurateResolver(const Options& config)
      : choice_(config),
        trained_weights_(config.section("data").paths("weights")),
        search_(ThresholdSearch::from(config.section("threshold"))),
        singletons_(config.choice("singletons", singleton_names, Singletons::drop)) {}

  [[nodiscard]] bool is_rule_based() const override { return false; }
  [[nodiscard]] bool can_continue() const override { return true; }
  [[nodiscard]] Singletons singletons() const override { return singletons_; }

  void save(ModelFile& file) const override {
    weights_.save(file);
    file.put("adapters", adapters_);
    file.put("head", head_);
  }

  /// For training, also takes a plain ranker: the one whose features the examples have.
  void load(const ModelFile& file) override {
    weights_.load(file);
    weights_.chooser.breadth = Breadth::wide;
    if (!trained_weights_.empty()) return;
    adapters_ = file.get<Adapters>("adapters");
    head_ = file.get<Head>("head");
    file.require(open_encoder(file.name()));
  }

  void train(const TrainingData& data, const Lexicon& lexicon) override {
    if (weights_.vectors == nullptr || trained_weights_.size() != 1) {
      throw UsageError(
          "this config packs what scripts/train_accurate.py has trained: give --set data.weights=FILE, and --init with "
          "the ranker whose features the examples have, such as default");
    }
    const TensorReader tensors(trained_weights_[0]);
    Network& network = weights_.network;
    for (const auto& [name, matrix] : network.named_matrices()) *matrix = tensors.matrix("ranker." + name);
    adapters_ = Adapters::read(tensors);
    head_ = Head::read(tensors);
    if (!network.fits(weights_.features.size(), 3 * weights_.vectors->dimensions()) || !open_encoder("")) {
      throw InputError({trained_weights_[0]}, "the weights do not fit the --init model or the encoder",
                       "give the ones that they were trained with");
    }
    // Calibrated as it will be loaded.
    network = StoredNetwork(network).expanded();
    network.pack();
    const std::vector<Document> dev = data.reannotate(data.dev, {});
    std::vector<WordStates> states(dev.size());
    parallel_for(count(dev), [&](int i) { states[i] = read(dev[i]); });
    calibrate(weights_, data, lexicon, search_, singletons_,
              [&](const Sheet& sheet, int document) { return head_.rank(weights_, sheet, states[document]).ranking; });
  }

  [[nodiscard]] Entities resolve(const Context& context, const ResolveOptions& options) const override {
    const WordStates states = read(context.document);
    const Sheet sheet(context, weights_.chooser, *weights_.vectors, options.mentions);
    const auto [ranking, boundary_queries] = head_.rank(weights_, sheet, states);
    Entities entities = decode(sheet, ranking, weights_.calibration_for(options), options.singletons);
    if (sheet.source == MentionSource::predicted) move_boundaries(entities, sheet, head_, states, boundary_queries);
    return entities;
  }

 private:
  /// Returns whether the head fits it.
  bool open_encoder(const std::string& model_name) {
    if (model_name.empty() && choice_.folder.empty())
      throw UsageError("give --encoder the folder of the encoder that the weights were trained on");
    transformer_ = adapters_.open(choice_.folder, choice_.precision, model_name);
    if (!head_.fits(2 * transformer_.width(), weights_.network.width())) return false;
    head_.expand();
    return true;
  }

  [[nodiscard]] WordStates read(const Document& document) const {
    return read_document(document, transformer_, adapters_.frozen_layers, head_);
  }

  EncoderChoice choice_;
  std::vector<std::string> trained_weights_;
  ThresholdSearch search_;
  Singletons singletons_;
  Weights weights_;
  Adapters adapters_;
  Head head_;
  encoder::Transformer transformer_;
};

}  // namespace

std::unique_ptr<Resolver> make_accurate_resolver(const Options& config) {
  return std::make_unique<AccurateResolver>(config);
}

std::string pull_encoder(const ModelFile& model, const Options& config) {
  const EncoderChoice choice(config);
  config.reject_unknown_keys();
  return model.get<Adapters>("adapters").pull(choice.folder, choice.precision);
}

}  // namespace reconcile
