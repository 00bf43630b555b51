#include "reconcile/ranker/ranker_resolver.h"

#include "reconcile/core/log.h"
#include "reconcile/ranker/calibration.h"
#include "reconcile/ranker/taught_examples.h"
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
  [[nodiscard]] bool obeys_known_names() const override { return true; }
  [[nodiscard]] Singletons singletons() const override { return decoding_.singletons; }

  void save(ModelFile& file) const override { weights_.save(file); }
  void load(const ModelFile& file) override { weights_.load(file); }

  void train(const TrainingData& data, const Lexicon& lexicon) override {
    const auto rank = [&](const DocumentFeatures& described, int) { return rank_antecedents(weights_, described); };
    if (settings_.epochs > 0 || weights_.vectors == nullptr) learn(data, lexicon, rank);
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
  void learn(const TrainingData& data, const Lexicon& lexicon, const DevSet::Rank& rank) {
    Network& network = weights_.network;
    const bool continues = weights_.vectors != nullptr;
    if (!continues) weights_.vectors = data.vectors(most_vector_words);
    const std::vector<std::string> files =
        extra_.teaching.texts.empty() ? std::vector<std::string>() : data.prepare_lessons(extra_.teaching);
    std::vector<ExampleGroup> groups;
    {
      const TrainingViews views(data, extra_, lexicon);
      views.teach_spans(weights_.chooser);
      groups = views.examples(weights_);
    }
    const LessonStream lessons{count(files),
                               [&](int part) { return read_taught_examples(files[part], weights_, lexicon); }};
    if (!continues) start_network({groups, lessons}, data.seed);
    TrainingSettings settings = settings_;
    // Large steps would wipe out what the model knows.
    if (continues) settings.rate /= 4;

    DevSet watched(data, data.reannotate(data.dev, {}), lexicon, weights_, decoding_, data.mentions);
    train_network(weights_, groups, lessons, settings, data.seed, [&](int epoch) {
      watched.rank(rank);
      log::info("epoch {} of {}: CoNLL {:.2f} on dev, with its own and with predicted layers", epoch + 1,
                settings.epochs, 100 * watched.score({}, decoding_.singletons).score(Metric::conll).f1);
    });

    // Calibrated as it will be loaded.
    network = StoredNetwork(network).expanded();
    network.pack();
  }

  void start_network(Vocabularies vocabularies, std::uint64_t seed) {
    Random random(seed);
    const int vector_size = weights_.vectors->dimensions();
    weights_.vocabulary = std::move(vocabularies.mentions);
    weights_.network = {weights_.vocabulary.size(), 3 * vector_size, settings_.width, random};
    if (settings_.context_depth == 0) return;
    weights_.network.context = {
        std::move(vocabularies.words),
        {settings_.context_width, settings_.context_depth, vector_size, settings_.width, vocabularies.teacher_width},
        random};
  }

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
