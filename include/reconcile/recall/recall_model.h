#pragma once

#include <memory>

#include "reconcile/recall/embedding_ranker.h"
#include "reconcile/recall/feature_lr.h"
#include "reconcile/resolver/resolver.h"
#include "reconcile/sieve/sieve.h"

namespace reconcile::recall {

enum class Kind : std::uint8_t { feature_lr, embedding, combined };
constexpr auto kind_names = names_of<Kind>("feature_lr", "embedding", "combined");

/// A pair is accepted when both its scores reach these.
struct Cutoffs {
  float probability = 0;
  float similarity = -1e30F;
};

struct Judgement {
  int antecedent;
  int anaphor;
  float probability;  ///< FeatureLR's, or 1 without it.
  float similarity;   ///< The embedding ranker's, or 0 without it.

  [[nodiscard]] bool passes(Cutoffs cutoffs) const {
    return probability >= cutoffs.probability && similarity >= cutoffs.similarity;
  }
};

/// FeatureLR, the embedding ranker, or both.
class RecallModel {
 public:
  explicit RecallModel(const Options& options);
  void read_training_settings(const Options& options);

  [[nodiscard]] Kind kind() const { return kind_; }
  [[nodiscard]] bool uses_features() const { return kind_ != Kind::embedding; }
  [[nodiscard]] bool uses_vectors() const { return kind_ != Kind::feature_lr; }
  [[nodiscard]] const EmbeddingSettings& embedding_settings() const { return embedding_settings_; }
  [[nodiscard]] std::vector<WeightList> show_weights() const;

  void train(const LabelledDocuments& train, const LabelledDocuments& dev, std::shared_ptr<const WordVectors> vectors,
             std::uint64_t seed);
  void save(ModelFile& file) const;
  void load(const ModelFile& file);

  /// The target pairs within `window` mentions that reach the cut-offs, likeliest first.
  [[nodiscard]] std::vector<Judgement> judge(const Context& context, const Profiles& mentions, int window,
                                             Cutoffs least) const;

 private:
  Kind kind_;
  LinearSettings logistic_settings_;
  EmbeddingSettings embedding_settings_{};
  FeatureChoice features_;
  FeatureLr logistic_;
  std::vector<Weight> largest_weights_;
  EmbeddingRanker ranker_;
  std::shared_ptr<const WordVectors> vectors_;
};

}  // namespace reconcile::recall
