#include "reconcile/ranker/ranker_resolver.h"

#include "calibration.h"
#include "curriculum.h"
#include "reconcile/core/log.h"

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

  void save(ModelFile& file) const override {
    file.put("spans", chooser_);
    file.put("mention_features", features_);
    file.put("ranker", StoredNetwork(network_));
    file.put("calibration", calibrations_);
    file.put("vectors", *vectors_);
  }

  void load(const ModelFile& file) override {
    chooser_ = file.get<SpanChooser>("spans");
    features_ = file.get<FeatureIndex>("mention_features");
    network_ = file.get<StoredNetwork>("ranker").expanded();
    calibrations_ = file.get<decltype(calibrations_)>("calibration");
    vectors_ = load_vectors(file);
    file.require(network_.fits(features_.size(), 3 * vectors_->dimensions()));
  }

  void train(const TrainingData& data, const Lexicon& lexicon) override {
    const bool continues = vectors_ != nullptr;
    if (!continues) vectors_ = data.vectors(most_vector_words);
    std::vector<ExampleGroup> groups;
    {
      const Curriculum curriculum(data, extra_, lexicon);
      curriculum.teach_spans(chooser_);
      groups = curriculum.examples(chooser_, *vectors_);
    }
    index_examples(groups, features_);
    Random random(data.seed);
    if (!continues) network_ = {features_.size(), 3 * vectors_->dimensions(), settings_.width, random};
    TrainingSettings settings = settings_;
    // Large steps would wipe out what the model knows.
    if (continues) settings.rate /= 4;

    const std::vector<Document> reannotated = data.reannotate(data.dev, {});
    DevSet watched = dev_set(data, reannotated, lexicon, data.mentions);
    train_network(network_, groups, settings, data.seed, [&](int epoch) {
      watched.rank(network_, features_);
      log::info("epoch {} of {}: CoNLL {:.2f} on dev, with its own and with predicted layers", epoch + 1,
                settings.epochs, 100 * watched.score({}, singletons_).score(Metric::conll).f1);
    });

    // Calibrated as it will be loaded.
    network_ = StoredNetwork(network_).expanded();
    for (const MentionSource source : {MentionSource::predicted, MentionSource::given, MentionSource::candidates}) {
      DevSet dev = dev_set(data, reannotated, lexicon, source);
      dev.rank(network_, features_);
      const Calibration& fitted = calibrations_[static_cast<int>(source)] = dev.calibrate(search_, singletons_);
      log::info("threshold for {} mentions: {:.3f}", mention_source_names[source], fitted.threshold);
    }
  }

  [[nodiscard]] Entities resolve(const Context& context, const ResolveOptions& options) const override {
    const Sheet sheet(context, chooser_, *vectors_, options.mentions);
    Calibration calibration = calibrations_[static_cast<int>(options.mentions)];
    calibration.threshold = options.threshold.value_or(calibration.threshold);
    return decode(sheet, rank_antecedents(network_, features_, sheet), calibration, options.singletons);
  }

 private:
  [[nodiscard]] DevSet dev_set(const TrainingData& data, const std::vector<Document>& reannotated,
                               const Lexicon& lexicon, MentionSource source) const {
    DevSet dev;
    for (int i = 0; i < count(data.dev); ++i) {
      for (Document document : {data.dev[i].document, reannotated[i]}) {
        if (source == MentionSource::candidates)
          document.given_mentions = candidate_spans({document, lexicon}, chooser_, nullptr);
        dev.add(document, data.dev[i].key, lexicon, chooser_, *vectors_, source);
      }
    }
    return dev;
  }

  TrainingSettings settings_;
  ExtraData extra_;
  ThresholdSearch search_;
  Singletons singletons_;
  SpanChooser chooser_;
  FeatureIndex features_;
  Network network_;
  std::array<Calibration, mention_source_names.names.size()> calibrations_;
  std::shared_ptr<const WordVectors> vectors_;
};

}  // namespace

std::unique_ptr<Resolver> make_ranker_resolver(const Options& config) {
  return std::make_unique<RankerResolver>(config);
}

}  // namespace reconcile
