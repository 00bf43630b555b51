#include "reconcile/pairwise/pairwise_resolver.h"

#include "reconcile/core/log.h"
#include "reconcile/core/parallel.h"
#include "reconcile/metrics/entity_scores.h"
#include "reconcile/pairwise/classifier.h"
#include "reconcile/pairwise/clusterer.h"
#include "reconcile/pairwise/features.h"
#include "reconcile/pairwise/pairs.h"
#include "reconcile/resolver/threshold.h"
#include "reconcile/rules/rule_resolver.h"

namespace reconcile {
namespace {

struct Learned {
  std::unique_ptr<Classifier> classifier;
  double threshold = 0.5;

  void fields(auto& archive) {
    classifier->fields(archive);
    archive(threshold);
  }
};

/// Nearly every given mention corefers, unlike predicted ones, so each setting has its own weights.
struct LearnedSettings {
  Learned predicted;
  Learned given;

  [[nodiscard]] const Learned& of(MentionSource source) const {
    return source == MentionSource::given ? given : predicted;
  }
  void fields(auto& archive) { archive(predicted, given); }
};

struct ScoredDocument {
  std::vector<Mention> mentions;
  std::vector<Link> links;
};

class PairwiseResolver : public Resolver {
 public:
  explicit PairwiseResolver(const Options& config)
      : finder_(chosen_finder(config, "ontonotes")),
        row_builder_(config.selection("features", feature::names())),
        clusterer_(config.section("clusterer").stage("name", clusterers())) {
    const Options pairs = config.section("pairs");
    generator_ = {pairs.choice("name", pair_scheme_names, PairScheme::smart), pairs.integer("window", 2000, 1, 1000000),
                  pairs.integer("most", 300, 1, 1000000)};
    for (Learned* learned : {&learned_.predicted, &learned_.given})
      learned->classifier = config.section("classifier").stage("name", classifiers()).make();
    // Soon et al. stop at the nearest link that the classifier accepts.
    if (generator_.scheme == PairScheme::soon)
      clusterer_ = *std::ranges::find(clusterers(), "most_recent_first", &Clusterer::name);
  }

  void read_training_settings(const Options& config) override {
    search_ = ThresholdSearch::from(config.section("threshold"));
    for (Learned* learned : {&learned_.predicted, &learned_.given})
      learned->classifier->read_training_settings(config.section("classifier"));
  }

  [[nodiscard]] bool is_rule_based() const override { return false; }

  [[nodiscard]] FeatureSets feature_sets() const override {
    FeatureSet set{.version = feature::version};
    for (const feature::Feature& each : feature::all()) {
      set.names.emplace_back(each.name);
      set.sizes.push_back(each.values);
    }
    return {{"reconcile", set}};
  }

  void save(ModelFile& file) const override { file.put("pairwise", learned_); }

  void load(const ModelFile& file) override {
    file.read("pairwise", learned_);
    const FeatureSet learnt = Manifest::of(file).features["reconcile"];
    for (int i = 0; i < count(learnt.sizes) && i < count(learnt.names); ++i) {
      const auto all = feature::all();
      if (i >= count(all) || all[i].name != learnt.names[i] || all[i].values != learnt.sizes[i])
        refuse_feature(file, learnt.names[i]);
    }
  }

  void train(const TrainingData& data, const Lexicon& lexicon) override {
    for (const MentionSource source : {MentionSource::predicted, MentionSource::given}) {
      Learned& learned = source == MentionSource::given ? learned_.given : learned_.predicted;
      learned.classifier->train(labelled_rows(data, lexicon, source));
      learned.threshold = tune(data.dev, lexicon, source);
    }
  }

  [[nodiscard]] Resolution resolve(const Context& context, const ResolveOptions& options) const override {
    const double threshold = options.threshold.value_or(learned_.of(options.mentions).threshold);
    return {cluster(score_pairs(context, options.mentions, threshold), threshold, options.singletons)};
  }

 private:
  template <class Visit>
  void for_each_pair(const Context& context, const Profiles& mentions, const std::vector<int>& entity_of,
                     Visit visit) const {
    const RuleDecisions decisions = apply_rules(context, mentions);
    std::vector<int> antecedents;
    int cut_short = 0;
    for (int anaphor = 0; anaphor < count(mentions); ++anaphor) {
      if (!generator_.antecedents(mentions, anaphor, entity_of, antecedents)) ++cut_short;
      for (const int antecedent : antecedents) {
        visit(antecedent, anaphor, row_builder_.encode({context, mentions, decisions, antecedent, anaphor}));
      }
    }
    if (cut_short > 0) {
      log::warn(
          "{}: {} mention(s) have over {} others within SmartPG's reach, and the farthest pairs are dropped "
          "(config keys pairs.most and pairs.window)",
          excerpt(context.document.name), cut_short, std::min(generator_.most, generator_.window));
    }
  }

  [[nodiscard]] std::vector<std::vector<Row>> labelled_rows(const TrainingData& data, const Lexicon& lexicon,
                                                            MentionSource source) const {
    std::vector<std::vector<Row>> documents(data.train.size());
    parallel_for(count(documents), [&](int i) {
      const Context context(data.train[i].document, lexicon);
      const Profiles mentions = mentions_of(context, finder_, source);
      const std::vector<int> entity_of = entity_of_each(ranges_of(mentions), data.train[i].key);
      for_each_pair(context, mentions, entity_of, [&](int antecedent, int anaphor, Row row) {
        if (entity_of[anaphor] != nothing && entity_of[anaphor] == entity_of[antecedent]) row.mark_positive();
        documents[i].push_back(row);
      });
      documents[i].shrink_to_fit();
    });
    std::size_t pairs = 0;
    std::size_t positive = 0;
    for (const std::vector<Row>& rows : documents) {
      pairs += rows.size();
      positive += std::ranges::count_if(rows, &Row::is_positive);
    }
    if (positive == 0 && source == data.mentions) {
      throw InputError({data.train[0].location.file}, "no pair of mentions in the training documents corefers",
                       "check that the key's spans are noun phrases, or train with --mentions given");
    }
    log::info("{} mentions: {} training pairs, {} of them coreferent, in {} columns", mention_source_names[source],
              pairs, positive, row_builder_.columns_used());
    return documents;
  }

  [[nodiscard]] ScoredDocument score_pairs(const Context& context, MentionSource source, double least) const {
    const Profiles mentions = mentions_of(context, finder_, source);
    if (generator_.scheme != PairScheme::smart && count(mentions) > generator_.window + 1) {
      log::warn("{} has {} mentions; each is paired with the {} before it (config key pairs.window)",
                excerpt(context.document.name), mentions.size(), generator_.window);
    }
    ScoredDocument scored;
    for (const Profile& mention : mentions) scored.mentions.push_back(mention.mention());
    for_each_pair(context, mentions, {}, [&](int antecedent, int anaphor, const Row& row) {
      const float confidence = learned_.of(source).classifier->confidence(row);
      if (confidence > least) scored.links.push_back({antecedent, anaphor, confidence});
    });
    return scored;
  }

  [[nodiscard]] Entities cluster(const ScoredDocument& scored, double threshold, Singletons singletons) const {
    const std::vector<Link> links = choose_links(clusterer_, scored.links, threshold);
    std::vector<Mention> mentions = scored.mentions;
    for (const Link& link : links) {
      std::optional<float>& probability = mentions[link.anaphor].probability;
      probability = std::max(probability.value_or(0), link.confidence);
    }
    return group_mentions(mentions, chain_labels(count(mentions), links), singletons);
  }

  [[nodiscard]] double tune(const std::vector<Record>& dev, const Lexicon& lexicon, MentionSource source) const {
    std::vector<ScoredDocument> scored(dev.size());
    parallel_for(count(dev), [&](int i) { scored[i] = score_pairs({dev[i].document, lexicon}, source, 0); });
    float lowest = 1;
    float highest = 0;
    for (const ScoredDocument& document : scored) {
      for (const Link& link : document.links) {
        lowest = std::min(lowest, link.confidence);
        highest = std::max(highest, link.confidence);
      }
    }
    const double best = search_.maximise(std::min(lowest, highest), highest, [&](double threshold) {
      Tally total;
      for (int i = 0; i < count(dev); ++i)
        total += score_entities(dev[i].key, cluster(scored[i], threshold, Singletons::drop));
      return total.score(search_.metric).f1;
    });
    log::info("threshold for {} mentions: {:.4f}", mention_source_names[source], best);
    if (source == MentionSource::predicted) report_extraction(dev, scored);
    return best;
  }

  static void report_extraction(const std::vector<Record>& dev, const std::vector<ScoredDocument>& scored) {
    Tally total;
    for (int i = 0; i < count(dev); ++i) total += score_entities(dev[i].key, {scored[i].mentions});
    const Score found = total.score(Metric::mentions);
    log::info("extractor on dev: recall {:.2f}, precision {:.2f}", 100 * found.recall, 100 * found.precision);
  }

  const MentionFinder& finder_;
  PairGenerator generator_;
  RowBuilder row_builder_;

  Clusterer clusterer_;
  ThresholdSearch search_;
  LearnedSettings learned_;
};

}  // namespace

std::unique_ptr<Resolver> make_pairwise_resolver(const Options& config) {
  return std::make_unique<PairwiseResolver>(config);
}

}  // namespace reconcile
