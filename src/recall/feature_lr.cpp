#include "reconcile/recall/feature_lr.h"

#include "reconcile/mentions/relations.h"

namespace reconcile::recall {

LinearSettings FeatureLr::settings_from(const Options& options) {
  return {options.integer("epochs", 8, 1, 1000), static_cast<float>(options.number("rate", 0.1, 1e-6, 10)),
          static_cast<float>(options.number("l2", 0.001, 0, 10))};
}

void FeatureLr::train(const LabelledDocuments& documents, const LinearSettings& settings, std::uint64_t seed) {
  std::vector<LinearExample> examples;
  FeatureIds features;
  for (const LabelledDocument& document : documents) {
    const Profiles& mentions = document.mentions;
    for (int m = 0; m < count(mentions); ++m) {
      for (int a = 0; a < m; ++a) {
        const bool is_near = mentions[m].sentence - mentions[a].sentence <= training_window;
        if ((!is_near && !document.corefer(a, m)) || !is_target_pair(mentions[a], mentions[m])) continue;
        pair_features(document.context, mentions, a, m, features);
        examples.push_back(LinearExample::yes_or_no(features, document.corefer(a, m)));
      }
    }
  }
  weights.assign(buckets, 0);
  LinearModel::train(std::move(examples), settings, seed);
}

}  // namespace reconcile::recall
