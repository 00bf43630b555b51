#include "reconcile/ranker/ranker_resolver.h"

#include "adapting.h"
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
  RankerResolver(const Options& config, MentionFinders finders) : decoding_(config) {
    weights_.chooser.choose_finder(config, finders);
  }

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
    const bool adapts = weights_.vectors != nullptr;
    if (settings_.epochs > 0 || !adapts) learn(data, lexicon, rank);
    if (adapts && weights_.name_calibration && is_too_small_to_calibrate(data.dev)) {
      log::info("dev is too small to set a threshold, so the starting model's are kept");
    } else {
      calibrate(weights_, data, lexicon, search_, decoding_, rank);
    }
  }

  [[nodiscard]] Resolution resolve(const Context& context, const ResolveOptions& options) const override {
    DocumentFeatures described(context, weights_.chooser, *weights_.vectors, options.mentions);
    const Characters characters(described, decoding_);
    const Ranking ranking = rank_antecedents(
        weights_, described, {[&](int m) { return characters.waits_for_speakers(m); }, options.explains});
    described.drop_ranking_inputs();
    return decode(described, ranking, characters, weights_.calibration_for(options), options);
  }

 private:
  void learn(const TrainingData& data, const Lexicon& lexicon, const DevSet::Rank& rank) {
    const bool adapts = weights_.vectors != nullptr;
    if (!adapts) weights_.vectors = data.vectors(most_vector_words, VectorLength::unit);
    const std::vector<Document> dev = data.reannotate(data.dev, {});
    const auto dev_score = [&](DevSet& set, const Calibration& calibration) {
      set.rank(rank);
      return 100 * set.score(calibration, decoding_.singletons).score(Metric::conll).f1;
    };
    const Calibration calibration = adapts ? weights_.calibrations.at(static_cast<int>(data.mentions)) : Calibration();
    std::optional<BestEpoch> best;
    if (adapts) {
      DevSet start(data, dev, lexicon, weights_, decoding_, data.mentions);
      best.emplace(weights_, dev_score(start, calibration), data.dev);
    }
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
    TrainingSettings settings = settings_;
    if (adapts) {
      report_unlearnable_links(data, lexicon, weights_);
      settings.adapts = true;
      // Large steps would wipe out what the model knows.
      settings.rate /= 4;
    } else {
      start_network({groups, lessons}, data.seed);
    }
    DevSet watched(data, dev, lexicon, weights_, decoding_, data.mentions);
    train_network(weights_, groups, lessons, settings, data.seed, [&](int epoch) {
      const double score = dev_score(watched, calibration);
      log::info("epoch {} of {}: CoNLL {:.2f} on dev, with its own and with predicted layers", epoch + 1,
                settings.epochs, score);
      if (best) best->consider(weights_, epoch + 1, score);
    });
    if (best) weights_ = best->take();

    // Calibrated as it will be loaded.
    weights_.network = StoredNetwork(weights_.network).expanded();
    weights_.network.pack();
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

std::unique_ptr<Resolver> make_ranker_resolver(const Options& config, MentionFinders finders) {
  return std::make_unique<RankerResolver>(config, finders);
}

}  // namespace reconcile
