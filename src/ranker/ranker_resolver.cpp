#include "reconcile/ranker/ranker_resolver.h"

#include "reconcile/core/log.h"
#include "reconcile/ranker/calibration.h"
#include "reconcile/ranker/training_views.h"

namespace reconcile {
namespace {

using namespace ranker;

constexpr int most_vector_words = 200000;

class RankerResolver : public Resolver {
 public:
  explicit RankerResolver(const Options& config) : decoding_(config) {}

  void read_training_settings(const Options& config) override {
    settings_ = TrainingSettings::from(config.section("network"));
    extra_ = ExtraData::from(config.section("data"));
    search_ = ThresholdSearch::from(config.section("threshold"));
  }

  [[nodiscard]] FeatureSets feature_sets() const override { return weights_.feature_sets(); }
  [[nodiscard]] bool is_rule_based() const override { return false; }
  [[nodiscard]] bool can_continue() const override { return true; }
  [[nodiscard]] bool finds_speakers() const override { return decoding_.has_speakers; }
  [[nodiscard]] Singletons singletons() const override { return decoding_.singletons; }

  void save(ModelFile& file) const override { weights_.save(file); }
  void load(const ModelFile& file) override { weights_.load(file); }

  void train(const TrainingData& data, const Lexicon& lexicon) override {
    Network& network = weights_.network;
    const bool continues = weights_.vectors != nullptr;
    if (!continues) weights_.vectors = data.vectors(most_vector_words);
    std::vector<ExampleGroup> groups;
    {
      const TrainingViews views(data, extra_, lexicon);
      views.teach_spans(weights_.chooser);
      groups = views.examples(weights_);
    }
    index_examples(groups, weights_.vocabulary);
    Random random(data.seed);
    if (!continues) network = {weights_.vocabulary.size(), 3 * weights_.vectors->dimensions(), settings_.width, random};
    network.packed_from_vectors = network.packed_outputs = {};
    TrainingSettings settings = settings_;
    // Large steps would wipe out what the model knows.
    if (continues) settings.rate /= 4;

    const auto rank = [&](const DocumentFeatures& described, int) { return rank_antecedents(weights_, described); };
    DevSet watched(data, data.reannotate(data.dev, {}), lexicon, weights_, decoding_, data.mentions);
    train_network(network, groups, settings, data.seed, [&](int epoch) {
      watched.rank(rank);
      log::info("epoch {} of {}: CoNLL {:.2f} on dev, with its own and with predicted layers", epoch + 1,
                settings.epochs, 100 * watched.score({}, decoding_.singletons).score(Metric::conll).f1);
    });

    // Calibrated as it will be loaded.
    network = StoredNetwork(network).expanded();
    network.pack();
    calibrate(weights_, data, lexicon, search_, decoding_, rank);
  }

  [[nodiscard]] Resolution resolve(const Context& context, const ResolveOptions& options) const override {
    const DocumentFeatures described(context, weights_.chooser, *weights_.vectors, options.mentions);
    const Characters characters(described, decoding_);
    const Ranking ranking =
        rank_antecedents(weights_, described, [&](int m) { return characters.waits_for_speakers(m); });
    return decode(described, ranking, characters, weights_.calibration_for(options), options);
  }

 private:
  TrainingSettings settings_{};
  ExtraData extra_;
  ThresholdSearch search_;
  Decoding decoding_;
  Weights weights_;
};

}  // namespace

std::unique_ptr<Resolver> make_ranker_resolver(const Options& config) {
  return std::make_unique<RankerResolver>(config);
}

}  // namespace reconcile
