#include "reconcile/recall/recall_resolver.h"

#include <deque>

#include "reconcile/core/log.h"
#include "reconcile/core/parallel.h"
#include "reconcile/mentions/relations.h"
#include "reconcile/metrics/entity_scores.h"
#include "reconcile/recall/recall_model.h"
#include "reconcile/sieve/sieve_resolver.h"

namespace reconcile {
namespace {

using namespace recall;

using Judged = std::vector<std::vector<Judgement>>;

/// The paper's table of pair classification, one row at a time.
void report_pairs(std::string_view system, MentionSource source, const LabelledDocuments& dev, const Judged& judged,
                  const std::function<bool(int document, const Judgement&)>& links) {
  Counts counts;
  std::array<int, 3> missed_by_names{};
  for (int d = 0; d < count(dev); ++d) {
    for (const Judgement& pair : judged[d]) {
      const double is_positive = dev[d].corefer(pair.antecedent, pair.anaphor) ? 1 : 0;
      const double is_linked = links(d, pair) ? 1 : 0;
      counts += {{is_positive * is_linked, is_positive}, {is_positive * is_linked, is_linked}};
      if (is_positive > is_linked)
        ++missed_by_names[dev[d].mentions[pair.antecedent].is_proper + dev[d].mentions[pair.anaphor].is_proper];
    }
  }
  const Score score = counts.score();
  log::info(
      "dev pairs, {} mentions, {}: precision {:.1f}, recall {:.1f}, F1 {:.1f}; missed {} proper-proper, {} "
      "nominal-nominal, {} mixed",
      mention_source_names[source], system, 100 * score.precision, 100 * score.recall, 100 * score.f1,
      missed_by_names[2], missed_by_names[0], missed_by_names[1]);
}

class RecallResolver : public Resolver {
 public:
  RecallResolver(const Options& config, MentionFinders finders)
      : model_(config.section("recall_model")), sieve_(config, finders, true) {}

  void read_training_settings(const Options& config) override {
    model_.read_training_settings(config.section("recall_model"));
  }
  [[nodiscard]] FeatureSets feature_sets() const override { return {{"recall", {.version = 1}}}; }
  [[nodiscard]] bool is_rule_based() const override { return false; }
  [[nodiscard]] bool has_probabilities() const override { return model_.uses_features(); }

  [[nodiscard]] std::vector<WeightList> show_weights() const override {
    std::vector<WeightList> lists = model_.show_weights();
    for (const MentionSource source : {MentionSource::predicted, MentionSource::given}) {
      const Cutoffs cutoffs = cutoffs_[source == MentionSource::given];
      const std::string name = fmt::format("threshold for {} mentions", mention_source_names[source]);
      if (model_.uses_features()) lists.front().thresholds.push_back({name, cutoffs.probability});
      if (model_.uses_vectors()) lists.back().thresholds.push_back({name, cutoffs.similarity});
    }
    return lists;
  }

  void save(ModelFile& file) const override {
    model_.save(file);
    file.put("cutoffs", cutoffs_);
  }

  void load(const ModelFile& file) override {
    model_.load(file);
    cutoffs_ = file.get<decltype(cutoffs_)>("cutoffs");
  }

  void train(const TrainingData& data, const Lexicon& lexicon) override {
    std::deque<Context> contexts;
    const auto labelled = [&](const std::vector<Record>& records, MentionSource source) {
      LabelledDocuments documents;
      for (const Record& record : records) {
        const Context& context = contexts.emplace_back(record.document, lexicon);
        Profiles mentions = sieve_.find_mentions(context, source);
        std::vector<int> entity_of = entity_of_each(ranges_of(mentions), record.key);
        documents.push_back({context, std::move(mentions), std::move(entity_of)});
      }
      return documents;
    };
    const EmbeddingSettings& embedding = model_.embedding_settings();
    model_.train(labelled(data.train, data.mentions), labelled(data.dev, data.mentions),
                 model_.uses_vectors() ? data.vectors(embedding.vector_words, embedding.vector_length) : nullptr,
                 data.seed);
    for (const MentionSource source : {MentionSource::predicted, MentionSource::given}) {
      cutoffs_[source == MentionSource::given] = tune(model_, labelled(data.dev, source), data.dev, source);
    }
  }

  [[nodiscard]] Resolution resolve(const Context& context, const ResolveOptions& options) const override {
    const Profiles mentions = sieve_.find_mentions(context, options.mentions);
    Cutoffs cutoffs = cutoffs_[options.mentions == MentionSource::given];
    cutoffs.probability = static_cast<float>(options.threshold.value_or(cutoffs.probability));
    if (count(mentions) > sieve_.window() + 1) {
      log::warn("{} has {} mentions; the recall model pairs each with the {} before it (config key window)",
                excerpt(context.document.name), mentions.size(), sieve_.window());
    }
    const std::vector<Judgement> judged = model_.judge(context, mentions, sieve_.window(), cutoffs);
    return {cluster(context, mentions, judged, cutoffs, options)};
  }

 private:
  [[nodiscard]] Entities cluster(const Context& context, const Profiles& mentions, const std::vector<Judgement>& judged,
                                 Cutoffs cutoffs, const ResolveOptions& options) const {
    std::vector<sieve::Proposal> proposals;
    for (const Judgement& pair : judged) {
      if (pair.passes(cutoffs)) proposals.push_back({pair.antecedent, pair.anaphor});
    }
    return sieve_.cluster(context, mentions, proposals, options);
  }

  /// Reports each classifier at its best pair F1, and returns the cut-offs that suit the whole sieve best.
  [[nodiscard]] Cutoffs tune(const RecallModel& model, const LabelledDocuments& dev, const std::vector<Record>& records,
                             MentionSource source) const {
    Judged judged(dev.size());
    std::vector<std::vector<int>> chains(dev.size());
    parallel_for(count(dev), [&](int d) {
      judged[d] = model.judge(dev[d].context, dev[d].mentions, sieve_.window(), {});
      chains[d] =
          entity_of_each(ranges_of(dev[d].mentions), cluster(dev[d].context, dev[d].mentions, {}, {}, {source}));
    });
    const auto scores = [&](float Judgement::*score) {
      std::vector<ScoredPair> pairs;
      for (int d = 0; d < count(dev); ++d) {
        for (const Judgement& pair : judged[d])
          pairs.push_back({pair.*score, dev[d].corefer(pair.antecedent, pair.anaphor)});
      }
      return pairs;
    };
    const auto report = [&](std::string_view system, Cutoffs cutoffs) {
      report_pairs(system, source, dev, judged, [&](int, const Judgement& pair) { return pair.passes(cutoffs); });
    };
    report_pairs("Sieve", source, dev, judged, [&](int d, const Judgement& pair) {
      return chains[d][pair.anaphor] != nothing && chains[d][pair.antecedent] == chains[d][pair.anaphor];
    });
    Cutoffs for_pairs;
    if (model.uses_features())
      report("FeatureLR", {.probability = for_pairs.probability = best_cutoff(scores(&Judgement::probability))});
    if (model.uses_vectors())
      report("Embedding", {.similarity = for_pairs.similarity = best_cutoff(scores(&Judgement::similarity))});
    if (model.kind() == Kind::combined) report("Combined", for_pairs);

    std::vector<Cutoffs> grid;
    for (const float similarity :
         model.uses_vectors() ? ladder(scores(&Judgement::similarity), 2) : std::vector{Cutoffs().similarity}) {
      for (const float probability :
           model.uses_features() ? ladder(scores(&Judgement::probability), 1.5) : std::vector{0.0F})
        grid.push_back({probability, similarity});
    }
    return best_for_sieve(grid, dev, records, judged, source);
  }

  /// Cut-offs that let through ever more pairs.
  static std::vector<float> ladder(std::vector<ScoredPair> pairs, double growth) {
    std::ranges::sort(pairs, std::greater(), &ScoredPair::score);
    std::vector<float> cutoffs;
    for (int kept = 8; kept < count(pairs) / 2; kept = static_cast<int>(kept * growth))
      cutoffs.push_back(pairs[kept].score);
    if (cutoffs.empty()) cutoffs.push_back(best_cutoff(pairs));
    return cutoffs;
  }

  [[nodiscard]] Cutoffs best_for_sieve(const std::vector<Cutoffs>& grid, const LabelledDocuments& dev,
                                       const std::vector<Record>& records, const Judged& judged,
                                       MentionSource source) const {
    std::vector<double> conll(grid.size());
    parallel_for(count(grid), [&](int i) {
      Tally total;
      for (int d = 0; d < count(dev); ++d)
        total += score_entities(records[d].key, cluster(dev[d].context, dev[d].mentions, judged[d], grid[i], {source}));
      conll[i] = total.score(Metric::conll).f1;
    });
    return grid[std::ranges::max_element(conll) - conll.begin()];
  }

  RecallModel model_;
  SieveResolver sieve_;
  std::array<Cutoffs, 2> cutoffs_;  ///< For predicted mentions, and for given ones.
};

}  // namespace

std::unique_ptr<Resolver> make_recall_resolver(const Options& config, MentionFinders finders) {
  return std::make_unique<RecallResolver>(config, finders);
}

}  // namespace reconcile
