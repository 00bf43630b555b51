#include "reconcile/pairwise/pairwise_resolver.h"

#include "reconcile/core/log.h"
#include "reconcile/core/parallel.h"
#include "reconcile/metrics/entity_scores.h"
#include "reconcile/pairwise/clusterer.h"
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
  std::vector<Row> rows;                    ///< Of the links, if they are to be explained.
  std::array<double, Row::columns> sums{};  ///< Then too, of all the pairs.
  double pairs = 0;
};

/// The ids of a document's pairs.
class PairIds {
 public:
  PairIds(const Document& document, const Profiles& mentions) : name_(document.name) {
    const CodePoints code_point(document.original_text());
    for (const Profile& mention : mentions) {
      const Span span = document.original_span(mention.range);
      offsets_.emplace_back(code_point(span.begin), code_point(span.end));
    }
  }

  PairId operator()(int a, int m) const {
    return {name_, {offsets_[a].first, offsets_[a].second, offsets_[m].first, offsets_[m].second}};
  }

 private:
  std::string_view name_;
  std::vector<std::pair<std::size_t, std::size_t>> offsets_;
};

class PairwiseResolver : public PairSource {
 public:
  PairwiseResolver(const Options& config, MentionFinders finders)
      : finder_(chosen_finder(config, finders, "ontonotes")),
        singletons_(config.choice("singletons", singleton_names, Singletons::drop)),
        row_builder_(config.selection("features", feature::names())),
        clusterer_(config.section("clusterer").stage("name", clusterers())) {
    const Options pairs = config.section("pairs");
    generator_ = {pairs.choice("name", pair_scheme_names, PairScheme::smart),
                  pairs.integer("window", 2000, 1, 1000000),
                  pairs.integer("most", 300, 1, 1000000),
                  pairs.integer("near", 2, 0, 100000),
                  pairs.integer("definite", 6, 0, 100000),
                  pairs.integer("far", 20, 0, 100000)};
    for (Learned* learned : {&learned_.predicted, &learned_.given})
      learned->classifier =
          config.section("classifier").stage("name", classifiers()).make(config.section("classifier"));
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
  [[nodiscard]] bool has_learnt_elsewhere() const override {
    return learned_.predicted.classifier->column_weights().empty();
  }
  [[nodiscard]] Singletons singletons() const override { return singletons_; }
  [[nodiscard]] const std::vector<RowBuilder::Column>& columns() const override { return row_builder_.columns(); }

  [[nodiscard]] std::vector<WeightList> show_weights() const override {
    std::vector<WeightList> lists;
    for (const MentionSource source : {MentionSource::predicted, MentionSource::given}) {
      const Learned& learned = learned_.of(source);
      WeightList& list = lists.emplace_back(
          WeightList{fmt::format("{} mentions", mention_source_names[source]), {{"threshold", learned.threshold}}});
      const std::span<const float> weights = learned.classifier->column_weights();
      for (int i = 0; i < count(columns()) && !weights.empty(); ++i)
        list.weights.push_back({columns()[i].name, weights[columns()[i].place]});
    }
    return lists;
  }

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
    if (has_learnt_elsewhere()) {
      // The scores are of one source of mentions.
      learned_.predicted.threshold = learned_.given.threshold = tune(data.dev, lexicon, data.mentions);
      return;
    }
    for (const MentionSource source : {MentionSource::predicted, MentionSource::given}) {
      Learned& learned = source == MentionSource::given ? learned_.given : learned_.predicted;
      learned.classifier->train(labelled_rows(data, lexicon, source));
      learned.threshold = tune(data.dev, lexicon, source);
    }
  }

  [[nodiscard]] Resolution resolve(const Context& context, const ResolveOptions& options) const override {
    const double threshold = options.threshold.value_or(learned_.of(options.mentions).threshold);
    const ScoredDocument scored = score_pairs(context, options.mentions, threshold, options.explains);
    return {cluster(scored, threshold, options.singletons, *learned_.of(options.mentions).classifier)};
  }

  void list_pairs(const Context& context, MentionSource source, const Entities& key,
                  const Visit& visit) const override {
    const Profiles mentions = mentions_of(context, finder_, source);
    const std::vector<int> entity_of = entity_of_each(ranges_of(mentions), key);
    const PairIds id(context.document, mentions);
    for_each_pair(context, mentions, {}, [&](int antecedent, int anaphor, Row row) {
      if (entity_of[anaphor] != nothing && entity_of[anaphor] == entity_of[antecedent]) row.mark_positive();
      visit(id(antecedent, anaphor), row);
    });
  }

 private:
  template <class Take>
  void for_each_pair(const Context& context, const Profiles& mentions, const std::vector<int>& entity_of,
                     Take visit) const {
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
              pairs, positive, columns().size());
    return documents;
  }

  [[nodiscard]] ScoredDocument score_pairs(const Context& context, MentionSource source, double least,
                                           bool keeps_rows = false) const {
    const Profiles mentions = mentions_of(context, finder_, source);
    if (generator_.scheme != PairScheme::smart && count(mentions) > generator_.window + 1) {
      log::warn("{} has {} mentions; each is paired with the {} before it (config key pairs.window)",
                excerpt(context.document.name), mentions.size(), generator_.window);
    }
    ScoredDocument scored;
    for (const Profile& mention : mentions) scored.mentions.push_back(mention.mention());
    const PairIds id(context.document, mentions);
    for_each_pair(context, mentions, {}, [&](int antecedent, int anaphor, const Row& row) {
      const float confidence = learned_.of(source).classifier->confidence(row, id(antecedent, anaphor));
      for (int column = 0; column < Row::columns && keeps_rows; ++column) scored.sums[column] += row[column];
      ++scored.pairs;
      if (confidence <= least) return;
      scored.links.push_back({antecedent, anaphor, confidence, count(scored.rows)});
      if (keeps_rows) scored.rows.push_back(row);
    });
    return scored;
  }

  /// The columns that most set a link above the document's other pairs, since some hold for nearly all.
  [[nodiscard]] std::vector<std::string> reasons(const ScoredDocument& scored, const Link& link,
                                                 const Classifier& classifier) const {
    const std::span<const float> weights = classifier.column_weights();
    if (weights.empty()) return {"external score"};
    const Row& row = scored.rows[link.row];
    std::vector<Weight> parts;
    for (const auto& [place, name] : std::span(columns()).subspan(1)) {
      const bool has_value = name.find('=') != std::string::npos;
      const double usual = (scored.sums[place] - row[place]) / std::max(scored.pairs - 1, 1.0);
      if (!has_value || row[place] != 0)
        parts.push_back(
            {has_value ? name : fmt::format("{}={:.2g}", name, row[place]), weights[place] * (row[place] - usual)});
    }
    return strongest_reasons(std::move(parts));
  }

  [[nodiscard]] Entities cluster(const ScoredDocument& scored, double threshold, Singletons singletons,
                                 const Classifier& classifier) const {
    const std::vector<Link> links = choose_links(clusterer_, scored.links, threshold);
    std::vector<Mention> mentions = scored.mentions;
    for (const Link& link : links) {
      Mention& mention = mentions[link.anaphor];
      if (link.confidence <= mention.probability.value_or(0)) continue;
      mention.probability = link.confidence;
      if (!scored.rows.empty())
        mention.explanation = {{mentions[link.antecedent].range, reasons(scored, link, classifier)}};
    }
    const std::vector<int> labels = chain_labels(count(mentions), links);
    return group_mentions(std::move(mentions), labels, singletons);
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
        total +=
            score_entities(dev[i].key, cluster(scored[i], threshold, singletons_, *learned_.of(source).classifier));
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
  Singletons singletons_;
  PairGenerator generator_;
  RowBuilder row_builder_;

  Clusterer clusterer_;
  ThresholdSearch search_;
  LearnedSettings learned_;
};

}  // namespace

std::unique_ptr<Resolver> make_pairwise_resolver(const Options& config, MentionFinders finders) {
  return std::make_unique<PairwiseResolver>(config, finders);
}

}  // namespace reconcile
