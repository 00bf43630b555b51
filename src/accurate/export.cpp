#include "reconcile/accurate/export.h"

#include <fmt/format.h>

#include <map>

#include "reconcile/accurate/inputs.h"
#include "reconcile/core/json.h"
#include "reconcile/core/output.h"
#include "reconcile/core/parallel.h"
#include "reconcile/learn/tensor_file.h"

namespace reconcile::accurate {
namespace {

using namespace ranker;

void add_mentions(TensorWriter& file, const DocumentFeatures& described, const Example& example,
                  const Weights& weights) {
  std::vector<int> rows(example.features.size());
  std::ranges::transform(example.features, rows.begin(), [&](WordId feature) { return weights.vocabulary[feature]; });
  std::vector<int> places;
  std::vector<int> labels;
  for (int m = 0; m < described.size(); ++m) {
    const Profile& mention = described.mentions[m];

    places.insert(places.end(), {mention.head, mention.range.begin, mention.range.last(), mention.root});
    labels.insert(labels.end(), {static_cast<int>(example.in_chain[m]), static_cast<int>(example.referring[m])});
  }
  file.add("vectors", example.vectors);
  file.add("rows", weights.mention_features.size(), rows);
  file.add("places", 4, places);
  file.add("mention_labels", 2, labels);
}

void add_pairs(TensorWriter& file, const Example& example) {
  std::vector<int> anaphors;
  std::vector<int> pairs;
  for (const Example::Anaphor& anaphor : example.anaphors) {
    for (int i = anaphor.first_pair; i < anaphor.end_pair; ++i) {
      pairs.insert(pairs.end(),
                   {count(anaphors) / 2, example.pairs.antecedents[i], static_cast<int>(example.links[i])});
    }
    anaphors.insert(anaphors.end(), {anaphor.mention, anaphor.may_be_new ? 1 : 0});
  }
  file.add("anaphors", 2, anaphors);
  file.add("pairs", 3, pairs);
  file.add("pair_features", pair_feature_count,
           std::vector<std::int16_t>(example.pairs.rows.begin(), example.pairs.rows.end()));
}

/// Each movable mention with the places of its true boundaries, which are -1 if the key does not give them.
void add_boundaries(TensorWriter& file, const DocumentFeatures& described, const Entities& key, bool keeps_unknown) {
  std::map<HeadKey, TokenRange> true_span;
  for (const TokenRange range : mention_ranges(key)) {
    if (range.size() > 0) true_span.emplace(head_key_of(described.context, range), range);
  }
  std::vector<int> boundaries;
  std::vector<std::int16_t> features;
  for (int m = 0; m < described.size(); ++m) {
    const Profile& mention = described.mentions[m];
    const auto found = true_span.find(head_key_of(described.context, mention.range));
    int start = nothing;
    int end = nothing;
    const TokenRange reach{mention.root - start_places + 1, mention.root + end_places};
    if (found != true_span.end() && reach.contains(found->second) &&
        described.context.document.sentences[mention.sentence].contains(found->second)) {
      start = mention.root - found->second.begin;
      end = start_places + found->second.last() - mention.root;
    }
    if (!has_movable_boundaries(described, m) || (start == nothing && !keeps_unknown)) continue;
    boundaries.insert(boundaries.end(), {m, start, end});
    for (int place = 0; place < boundary_places; ++place)
      std::ranges::copy(boundary_features(described, m, place), std::back_inserter(features));
  }
  file.add("boundaries", 3, boundaries);
  file.add("boundary_features", boundary_places * std::tuple_size_v<BoundaryFeatures>, features);
}

void write_network(Network network, const std::string& path) {
  network.start_learning();
  TensorWriter file;
  for (const auto& [name, matrix] : network.named_matrices()) file.add(name, *matrix);
  write_file(path, file.bytes());
}

Json clusters_of(const Entities& key) {
  Json clusters = Json::array();
  for (const Entity& entity : key) {
    Json& cluster = clusters.emplace_back(Json::array());
    for (const Mention& mention : entity) cluster.push_back({mention.range.begin, mention.range.last()});
  }
  return clusters;
}

}  // namespace

void export_examples(const TrainingData& data, const ExtraData& extra, const Lexicon& lexicon, Weights weights,
                     const std::string& folder) {
  make_folders(folder);
  write_network(weights.network, folder + "/ranker.safetensors");
  weights.chooser.breadth = Breadth::wide;
  const auto write_view = [&](const std::string& name, const DocumentFeatures& described,
                              const Supervision& supervision, bool is_dev) {
    const Example example = make_example(described, weights.mention_features, supervision);
    TensorWriter file;
    add_mentions(file, described, example, weights);
    add_pairs(file, example);
    add_boundaries(file, described, supervision.has_true_spans ? supervision.key : Entities(), is_dev);
    write_file(folder + "/" + name, file.bytes());
  };

  const TrainingViews views(data, extra, lexicon);
  std::vector<Json> index(views.size() + data.dev.size());
  views.for_each_view(weights, [&](const TrainingViews::View& view) {
    Json& entry = index[view.group];
    if (entry.is_null()) {
      entry = {{"document", view.document},
               {"chance", view.chance},
               {"corpus", view.corpus},
               {"words", spell_words(view.described.context.document)},
               {"views", Json::array()}};
    }
    entry["views"].push_back(fmt::format("train-{}-{}.safetensors", view.group, entry["views"].size()));
    write_view(entry["views"].back(), view.described, view.supervision, false);
  });
  const std::vector<Document> dev = data.reannotate(data.dev, {});
  parallel_for(count(dev), [&](int i) {
    const std::string name = fmt::format("dev-{}.safetensors", i);
    write_view(name, {{dev[i], lexicon}, weights.chooser, *weights.vectors, data.mentions}, {data.dev[i].key}, true);
    index[views.size() + i] = {
        {"words", spell_words(dev[i])}, {"views", Json::array({name})}, {"key", clusters_of(data.dev[i].key)}};
  });
  std::string lines;
  for (const Json& entry : index) lines += as_line(entry);
  write_file(folder + "/index.jsonl", lines);
}

}  // namespace reconcile::accurate
