// Shows what the models compute inside, as JSON, for the golden tests.
// model_probe features CORPUS: a checksum of each feature's values.
// model_probe head CORPUS [FILE]: the accurate head's probabilities on the first document, from made-up encoder states.
// FILE gets those states and the head's weights.
#include <iostream>

#include "../../src/accurate/head.h"
#include "reconcile/core/json.h"
#include "reconcile/core/output.h"
#include "reconcile/io/reader.h"
#include "reconcile/models/catalogue.h"
#include "reconcile/models/layers.h"
#include "reconcile/pairwise/features.h"

namespace reconcile {
namespace {

using namespace ranker;
using Checksums = std::map<std::string, WordId>;

void add_reconcile_features(const Context& context, Checksums& sums) {
  const Profiles mentions = mention_finders()[0].find(context);
  const RuleDecisions decisions = apply_rules(context, mentions);
  for (const feature::Feature& each : feature::all()) {
    WordId& sum = sums["reconcile " + std::string(each.name)];
    for (int m = 0; m < count(mentions); ++m) {
      for (int a = 0; a < m; ++a) sum = mix(sum, std::lround(100 * each.of({context, mentions, decisions, a, m})));
    }
  }
}

void add_ranker_features(const DocumentFeatures& described, const MentionFeatures& features, Checksums& sums) {
  const FeatureSet set = features.describe();
  for (int m = 0; m < described.size(); ++m) {
    std::vector<WordId> hashes;
    features.append(described, m, hashes);
    for (int i = 0; i < features.size(); ++i)
      sums["mention " + set.names[i]] = mix(sums["mention " + set.names[i]], hashes[i]);
    CandidatePairs pairs;
    add_candidates(described, m, {}, pairs);
    for (const int row : pairs.rows) {
      const std::string text = explain_pair_row(row);
      WordId& sum = sums["pair " + text.substr(0, text.find(' '))];
      sum = mix(sum, hash_bytes(text));
    }
  }
}

Json feature_checksums(const std::vector<Record>& corpus) {
  Weights weights;
  weights.load(find_model("default"));
  Checksums sums;
  for (const Record& record : corpus) {
    const Context context(record.document, built_in_lexicon());
    add_reconcile_features(context, sums);
    add_ranker_features({context, weights.chooser, *weights.vectors, MentionSource::predicted},
                        weights.mention_features, sums);
  }
  Json json;
  for (const auto& [name, sum] : sums) json[name] = as_fingerprint(sum);
  return json;
}

Json head_probabilities(const Document& document, const std::string& path) {
  const ModelFile file = find_model("accurate");
  Weights weights;
  weights.load(file);
  weights.chooser.breadth = Breadth::wide;
  auto head = file.get<accurate::Head>("head");
  head.expand(false);
  Matrix states(document.size(), head.word.weights.rows);
  Random random(1);
  states.randomise(random, 0.3F);
  TensorWriter tensors;
  tensors.add("states", states);
  for (const auto& [name, layer] : std::map<std::string, const accurate::Dense*>{{"word", &head.word},
                                                                                 {"meaning", &head.meaning},
                                                                                 {"mention", &head.mention},
                                                                                 {"outputs", &head.outputs},
                                                                                 {"match", &head.match}}) {
    tensors.add(name + ".weight", layer->weights);
    tensors.add(name + ".bias", layer->bias);
  }
  if (!path.empty()) write_file(path, tensors.bytes());
  const Context context(document, built_in_lexicon());
  const DocumentFeatures described(context, weights.chooser, *weights.vectors, MentionSource::given);
  const Ranking ranking = head.rank(weights, described, head.keep(states)).ranking;
  Json json;
  for (int m = 0; m < described.size(); ++m) {
    for (const auto [antecedent, probability] : ranking.choices[m])
      json[std::to_string(m) + " " + std::to_string(antecedent)] = probability;
  }
  return json;
}

}  // namespace
}  // namespace reconcile

int main(int argc, char** argv) try {
  using namespace reconcile;
  const std::vector<std::string> words(argv + 1, argv + argc);
  std::vector<Record> corpus = read_corpus({words.at(1)}, {}, Depth::all_layers);
  for (Record& record : corpus) {
    complete_layers(record.document);
    record.document.given_mentions = mention_ranges(record.key);
  }
  std::cout << as_line(words[0] == "features" ? feature_checksums(corpus)
                                              : head_probabilities(corpus[0].document, argc > 3 ? words[2] : ""));
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
