#include "reconcile/ranker/ranker_resolver.h"

#include "reconcile/core/log.h"
#include "reconcile/ranker/calibration.h"
#include "reconcile/ranker/curriculum.h"

namespace reconcile {
namespace {

using namespace ranker;

constexpr int most_vector_words = 200000;

class RankerResolver : public Resolver {
 public:
  explicit RankerResolver(const Options& config)
      : settings_(TrainingSettings::from(config.section("network"))),
        extra_(ExtraData::from(config.section("data"))),
        search_(ThresholdSearch::from(config.section("threshold"))),
        singletons_(config.choice("singletons", singleton_names, Singletons::drop)) {}

  [[nodiscard]] bool is_rule_based() const override { return false; }
  [[nodiscard]] bool can_continue() const override { return true; }
  [[nodiscard]] Singletons singletons() const override { return singletons_; }

  void save(ModelFile& file) const override { weights_.save(file); }
  void load(const ModelFile& file) override { weights_.load(file); }

  void train(const TrainingData& data, const Lexicon& lexicon) override {
    Network& network = weights_.network;
    const bool continues = weights_.vectors != nullptr;
    if (!continues) weights_.vectors = data.vectors(most_vector_words);
    std::vector<ExampleGroup> groups;
    {
      const Curriculum curriculum(data, extra_, lexicon);
      curriculum.teach_spans(weights_.chooser);
      groups = curriculum.examples(weights_.chooser, *weights_.vectors);
    }
    index_examples(groups, weights_.features);
    Random random(data.seed);
    if (!continues) network = {weights_.features.size(), 3 * weights_.vectors->dimensions(), settings_.width, random};
    network.packed_from_vectors = network.packed_outputs = {};
    TrainingSettings settings = settings_;
    // Large steps would wipe out what the model knows.
    if (continues) settings.rate /= 4;

    const auto rank = [&](const Sheet& sheet, int) { return rank_antecedents(network, weights_.features, sheet); };
    DevSet watched(data, data.reannotate(data.dev, {}), lexicon, weights_, data.mentions);
    train_network(network, groups, settings, data.seed, [&](int epoch) {
      watched.rank(rank);
      log::info("epoch {} of {}: CoNLL {:.2f} on dev, with its own and with predicted layers", epoch + 1,
                settings.epochs, 100 * watched.score({}, singletons_).score(Metric::conll).f1);
    });

    // Calibrated as it will be loaded.
    network = StoredNetwork(network).expanded();
    network.pack();
    calibrate(weights_, data, lexicon, search_, singletons_, rank);
  }

  [[nodiscard]] Entities resolve(const Context& context, const ResolveOptions& options) const override {
    const Sheet sheet(context, weights_.chooser, *weights_.vectors, options.mentions);
    return decode(sheet, rank_antecedents(weights_.network, weights_.features, sheet),
                  weights_.calibration_for(options), options.singletons);
  }

 private:
  TrainingSettings settings_;
  ExtraData extra_;
  ThresholdSearch search_;
  Singletons singletons_;
  Weights weights_;
};

}  // namespace

std::unique_ptr<Resolver> make_ranker_resolver(const Options& config) {
  return std::make_unique<RankerResolver>(config);
}

}  // namespace reconcile
