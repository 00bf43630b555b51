#include "reconcile/accurate/accurate_resolver.h"

#include "boundaries.h"
#include "reading.h"
#include "reconcile/accurate/adapters.h"
#include "reconcile/accurate/inputs.h"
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

class AccurateResolver : public ImportedResolver {
 public:
  AccurateResolver(const Options& config, MentionFinders finders) : choice_(config), decoding_(config) {
    weights_.chooser.choose_finder(config, finders);
  }

  void read_training_settings(const Options& config) override {
    trained_weights_ = config.section("data").paths("weights");
    search_ = ThresholdSearch::from(config.section("threshold"));
  }

  [[nodiscard]] bool is_rule_based() const override { return false; }
  [[nodiscard]] bool finds_speakers() const override { return decoding_.has_speakers; }
  [[nodiscard]] bool obeys_known_names() const override { return true; }
  [[nodiscard]] Singletons singletons() const override { return decoding_.singletons; }

  [[nodiscard]] FeatureSets feature_sets() const override {
    FeatureSets sets = weights_.feature_sets();
    sets["boundary"] = {.version = boundary_feature_version};
    return sets;
  }

  void save(ModelFile& file) const override {
    weights_.save(file);
    file.put("adapters", adapters_);
    file.put("head", head_);
  }

  void load(const ModelFile& file) override {
    load_ranker(file);
    adapters_ = file.get<Adapters>("adapters");
    head_ = file.get<Head>("head");
    file.require(open_encoder(file.name()));
  }

  void import_weights(const ModelFile& ranker, const TrainingData& data, const Lexicon& lexicon) override {
    trained_weights_.empty() && ranker.has("adapters") ? load(ranker) : read_trained_weights(ranker);
    const std::vector<Document> dev = data.reannotate(data.dev, {});
    std::vector<WordStates> states(dev.size());
    parallel_for(count(dev), [&](int i) { states[i] = read(dev[i]); });
    calibrate(weights_, data, lexicon, search_, decoding_, [&](const DocumentFeatures& described, int document) {
      return head_.rank(weights_, described, states[document]).ranking;
    });
  }

  [[nodiscard]] Resolution resolve(const Context& context, const ResolveOptions& options) const override {
    const WordStates states = read(context.document);
    const DocumentFeatures described(context, weights_.chooser, *weights_.vectors, options.mentions);
    const auto [ranking, boundary_queries] = head_.rank(weights_, described, states, {.explains = options.explains});
    Resolution found =
        decode(described, ranking, Characters(described, decoding_), weights_.calibration_for(options), options);
    if (described.source == MentionSource::predicted)
      move_boundaries(found.entities, described, head_, states, boundary_queries);
    return found;
  }

  [[nodiscard]] Lesson teach(const Context& context) const override {
    const WordStates states = read(context.document);
    const DocumentFeatures described(context, weights_.chooser, *weights_.vectors, MentionSource::predicted);
    const Ranking ranking = head_.rank(weights_, described, states).ranking;
    Lesson lesson{.states = ByteMatrix(states.words)};
    for (int m = 0; m < described.size(); ++m) {
      lesson.mentions.push_back({described.mentions[m].range, logistic(ranking.in_chain[m])});
      for (const auto [antecedent, probability] : ranking.choices[m])
        lesson.mentions.back().links.push_back({antecedent, probability});
    }
    return lesson;
  }

 private:
  void read_trained_weights(const ModelFile& ranker) {
    if (trained_weights_.size() != 1)
      throw UsageError("this model learns in scripts/train_accurate.py; give what that wrote to 'reconcile import'");
    load_ranker(ranker);
    const TensorReader tensors(trained_weights_[0]);
    Network& network = weights_.network;
    for (const auto& [name, matrix] : network.named_matrices()) *matrix = tensors.matrix("ranker." + name);
    adapters_ = Adapters::read(tensors);
    head_ = Head::read(tensors);
    if (!weights_.fit_together() || !open_encoder("")) {
      throw InputError({trained_weights_[0]}, "the weights do not fit the --init model or the encoder",
                       "give the ones that they were trained with");
    }
    // Calibrated as it will be loaded.
    network = StoredNetwork(network).expanded();
    network.pack();
  }

  void load_ranker(const ModelFile& file) {
    weights_.load(file);
    weights_.chooser.breadth = Breadth::wide;
    weights_.network.context = {};
  }

  /// Returns whether the head fits it.
  bool open_encoder(const std::string& model_name) {
    if (model_name.empty() && choice_.folder.empty())
      throw UsageError("give --encoder the folder of the encoder that the weights were trained on");
    transformer_ = adapters_.open(choice_.folder, choice_.precision, model_name);
    transformer_.pack();
    if (!head_.fits(2 * transformer_.width(), weights_.network.width())) return false;
    head_.expand(encoder::settled(choice_.precision) == encoder::Precision::int8);
    return true;
  }

  [[nodiscard]] WordStates read(const Document& document) const {
    return read_document(document, transformer_, adapters_.frozen_layers, head_);
  }

  EncoderChoice choice_;
  Decoding decoding_;
  std::vector<std::string> trained_weights_;
  ThresholdSearch search_;

  Weights weights_;
  Adapters adapters_;
  Head head_;
  encoder::Transformer transformer_;
};

}  // namespace

std::unique_ptr<Resolver> make_accurate_resolver(const Options& config, MentionFinders finders) {
  return std::make_unique<AccurateResolver>(config, finders);
}

std::string pull_encoder(const ModelFile& model, const Options& config) {
  const EncoderChoice choice(config);
  config.reject_unknown_keys();
  return model.get<Adapters>("adapters").pull(choice.folder, choice.precision);
}

}  // namespace reconcile
