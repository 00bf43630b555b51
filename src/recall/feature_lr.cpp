#include "reconcile/recall/feature_lr.h"

#include <fmt/format.h>

#include <map>

#include "reconcile/mentions/relations.h"

namespace reconcile::recall {
namespace {

template <class Visit>
void for_each_training_pair(const LabelledDocument& document, Visit visit) {
  const Profiles& mentions = document.mentions;
  for (int m = 0; m < count(mentions); ++m) {
    for (int a = 0; a < m; ++a) {
      const bool is_near = mentions[m].sentence - mentions[a].sentence <= training_window;
      if ((is_near || document.corefer(a, m)) && is_target_pair(mentions[a], mentions[m])) visit(a, m);
    }
  }
}

/// Each value as a small number or a word. Any other is a hash, such as a path's, and its last digits stand for it.
std::string spelt_out(const Document& document, std::string_view feature, std::span<const WordId> values) {
  constexpr WordId smallest_hash = 1000;
  std::string text(feature);
  for (const WordId value : values) {
    const auto token = static_cast<int>(std::ranges::find(document.words, value) - document.words.begin());
    text += token < document.size()     ? fmt::format(" {}", lower_case(document.form(token)))
            : value + 1 < smallest_hash ? fmt::format(" {}", static_cast<int>(value))
                                        : fmt::format(" #{}", value % smallest_hash);
  }
  return text;
}

}  // namespace

LinearSettings FeatureLr::settings_from(const Options& options) {
  return {options.integer("epochs", 8, 1, 1000), static_cast<float>(options.number("rate", 0.1, 1e-6, 10)),
          static_cast<float>(options.number("l2", 0.001, 0, 10))};
}

void FeatureLr::train(const LabelledDocuments& documents, FeatureChoice choice, const LinearSettings& settings,
                      std::uint64_t seed) {
  std::vector<LinearExample> examples;
  FeatureIds features;
  for (const LabelledDocument& document : documents) {
    for_each_training_pair(document, [&](int a, int m) {
      pair_features(document.context, document.mentions, a, m, features, choice);
      examples.push_back(LinearExample::yes_or_no(features, document.corefer(a, m)));
    });
  }
  weights.assign(buckets, 0);
  LinearModel::train(std::move(examples), settings, seed);
}

std::vector<Weight> FeatureLr::largest_weights(const LabelledDocuments& documents, FeatureChoice choice) const {
  constexpr int kept = 200;
  std::vector<float> sizes(weights.size());
  std::ranges::transform(weights, sizes.begin(), [](float weight) { return std::abs(weight); });
  std::nth_element(sizes.begin(), sizes.begin() + kept, sizes.end(), std::greater());
  std::map<std::uint32_t, std::string> names;
  FeatureIds features;
  for (const LabelledDocument& document : documents) {
    const FeatureWatcher name = [&](std::uint32_t id, std::string_view feature, std::span<const WordId> values) {
      if (std::abs(weights[id]) > sizes[kept] && !names.contains(id))
        names[id] = spelt_out(document.context.document, feature, values);
    };
    for_each_training_pair(document, [&](int a, int m) {
      pair_features(document.context, document.mentions, a, m, features, choice, name);
    });
  }
  std::vector<Weight> largest;
  largest.reserve(names.size());
  for (const auto& [id, name] : names) largest.push_back({name, weights[id]});
  return largest;
}

}  // namespace reconcile::recall
