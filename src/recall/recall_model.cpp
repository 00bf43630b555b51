#include "reconcile/recall/recall_model.h"

#include <fmt/format.h>

#include "reconcile/mentions/relations.h"

namespace reconcile::recall {

RecallModel::RecallModel(const Options& options) : kind_(options.choice("name", kind_names, Kind::combined)) {
  if (uses_features()) features_ = FeatureChoice::from(options.section("feature_lr"));
}

void RecallModel::read_training_settings(const Options& options) {
  if (uses_features()) logistic_settings_ = FeatureLr::settings_from(options.section("feature_lr"));
  if (uses_vectors()) embedding_settings_ = EmbeddingSettings::from(options.section("embedding"));
}

void RecallModel::train(const LabelledDocuments& train, const LabelledDocuments& dev,
                        std::shared_ptr<const WordVectors> vectors, std::uint64_t seed) {
  vectors_ = std::move(vectors);
  if (uses_features()) {
    logistic_.train(train, features_, logistic_settings_, seed);
    largest_weights_ = logistic_.largest_weights(train, features_);
  }
  if (uses_vectors()) ranker_ = EmbeddingRanker::train(train, dev, *vectors_, embedding_settings_, seed);
}

void RecallModel::save(ModelFile& file) const {
  if (uses_features()) file.put("feature_lr", logistic_);
  if (uses_features()) file.put("largest_weights", largest_weights_);
  if (!uses_vectors()) return;
  file.put("embedding", ranker_);
  file.put("vectors", *vectors_);
}

void RecallModel::load(const ModelFile& file) {
  if (uses_features()) logistic_ = file.get<FeatureLr>("feature_lr");
  if (file.has("largest_weights")) file.read("largest_weights", largest_weights_);
  if (!uses_vectors()) return;
  ranker_ = file.get<EmbeddingRanker>("embedding");
  vectors_ = load_vectors(file);
  file.require(ranker_.has_size(mention_vector_size(*vectors_)));
}

std::vector<WeightList> RecallModel::show_weights() const {
  std::vector<WeightList> lists;
  if (uses_features()) lists.push_back({"FeatureLR", {}, largest_weights_});
  if (!uses_vectors()) return lists;
  WeightList& diagonal = lists.emplace_back(WeightList{"the diagonal of W"});
  const Matrix& weights = ranker_.weights;
  const int dimensions = vectors_->dimensions();
  for (int i = 0; i < 2 * dimensions; ++i) {
    diagonal.weights.push_back({fmt::format("{} {}", i < dimensions ? "mean" : "head", i % dimensions),
                                weights.rows == 1 ? weights[0][i] : dot(weights[i], weights[i], weights.columns)});
  }
  return lists;
}

std::vector<Judgement> RecallModel::judge(const Context& context, const Profiles& mentions, int window,
                                          Cutoffs least) const {
  const Matrix embedded = uses_vectors() ? ranker_.transform(mention_vectors(context, mentions, *vectors_)) : Matrix();
  std::vector<Judgement> judged;
  FeatureIds features;
  for (int m = 0; m < count(mentions); ++m) {
    for (int a = m - 1; a >= std::max(0, m - window); --a) {
      if (!is_target_pair(mentions[a], mentions[m])) continue;
      Judgement pair{a, m, 1, uses_vectors() ? ranker_.score(embedded, a, m) : 0};
      if (uses_features() && pair.passes(least)) {
        pair_features(context, mentions, a, m, features, features_);
        pair.probability = logistic_.probability(features);
      }
      if (pair.passes(least)) judged.push_back(pair);
    }
  }
  std::ranges::stable_sort(judged, std::greater(),
                           [](const Judgement& pair) { return std::pair(pair.probability, pair.similarity); });
  return judged;
}

}  // namespace reconcile::recall
