#include "reconcile/training/referent_training.h"

#include <fmt/format.h>

#include <map>

#include "reconcile/core/parallel.h"
#include "reconcile/models/model.h"
#include "reconcile/ranker/referent_model.h"

namespace reconcile {
namespace {

struct Practice {
  std::vector<LinearExample> examples;
  int right = 0;  ///< How many of them the weights got right.
};

/// The key's chain for each of our mentions, matched by head.
std::vector<int> chains_of(const Record& record, const std::vector<Mention>& mentions) {
  const Tree tree(record.document);
  std::map<int, int> chain_at;
  for (int chain = 0; chain < count(record.key); ++chain) {
    for (const Mention& mention : record.key[chain]) {
      if (mention.range.size() > 0) chain_at[root_of(record.document, tree, mention.range)] = chain;
    }
  }
  std::vector<int> chains;
  chains.reserve(mentions.size());
  for (const Mention& mention : mentions)
    chains.push_back(chain_at.contains(mention.head) ? chain_at[mention.head] : nothing);
  return chains;
}

/// What an entity's name means to a reader: the chain that most of its nouns are in, with names counting for more.
struct Meant {
  int chain = nothing;
  int votes = 0;
};

std::map<int, Meant> meanings_of(const ReferentTrace& trace, const std::vector<int>& chains) {
  std::map<std::pair<int, int>, int> votes;
  std::map<int, Meant> meant;
  for (int m = 0; m < count(chains); ++m) {
    const MentionType type = trace.mentions[m].type;
    if (type == MentionType::pronoun) continue;
    Meant& best = meant[trace.entity_of[m]];
    const int total = chains[m] == nothing ? 0
                                           : votes[{trace.entity_of[m], chains[m]}] += type == MentionType::name ? 100
                                                                                       : best.votes == 0         ? 2
                                                                                                                 : 1;
    if (total > best.votes) best = {chains[m], total};
  }
  return meant;
}

Practice learn_from(const Record& record, bool is_partial, const Model& ranker, const LinearModel* weights) {
  ReferentTrace trace{weights};
  std::ignore = ranker.resolve(record.document, {.referent_trace = &trace});
  const std::vector<int> chains = chains_of(record, trace.mentions);
  const std::map<int, Meant> meant = meanings_of(trace, chains);
  Practice practice;
  for (ReferentTrace::Choice& choice : trace.choices) {
    const int chain = chains[choice.mention];
    if (is_partial && chain == nothing) continue;
    // Where several entities are parts of the right one, the best named is the answer.
    int right = count(choice.entities);
    int best_votes = -1;
    for (int i = 0; i < count(choice.entities) && chain != nothing; ++i) {
      const auto named = meant.find(choice.entities[i]);
      const int last = choice.last_mentions[i];
      const Meant option = named != meant.end() ? named->second : Meant{last == nothing ? nothing : chains[last]};
      const int votes = option.votes >= 100 ? 2 : option.votes > 0 ? 1 : 0;
      if (option.chain == chain && votes > best_votes) std::tie(right, best_votes) = std::pair(i, votes);
    }
    practice.right += right == choice.chosen ? 1 : 0;
    practice.examples.push_back({std::move(choice.options), right});
  }
  return practice;
}

Practice learn_from(const std::vector<Record>& records, bool is_partial, const Model& ranker,
                    const LinearModel* weights) {
  std::vector<Practice> practices(records.size());
  parallel_for(count(records), [&](int i) { practices[i] = learn_from(records[i], is_partial, ranker, weights); });
  Practice all;
  for (Practice& practice : practices) {
    std::ranges::move(practice.examples, std::back_inserter(all.examples));
    all.right += practice.right;
  }
  return all;
}

}  // namespace

TrainedFile train_referent_file(const StageSetup& setup, const InputOptions& input) {
  const Model ranker = Model::open(setup.ranker);
  const StageSetup::Documents documents = setup.read(input);
  ranker::ReferentModel model;
  std::vector<LinearExample> examples;
  for (int round = 0; round < setup.rounds; ++round) {
    // The first round follows the ranker, which the model will not, so only the later ones add up.
    if (round == 1) examples.clear();
    for (const bool is_partial : {false, true}) {
      Practice practice = learn_from(is_partial ? documents.partial : documents.train, is_partial, ranker,
                                     round == 0 ? nullptr : &model.weights);
      std::ranges::move(practice.examples, std::back_inserter(examples));
    }
    if (examples.empty())
      throw InputError({join(setup.corpus.train, ", ")},
                       "the training documents have no \"he\" or \"she\" in a speech or its tag",
                       "give a larger corpus");
    model = {};
    model.weights.train(examples, setup.settings, setup.corpus.seed);
  }
  const auto accuracy = [&](const LinearModel* weights) {
    const Practice practice = learn_from(documents.dev, false, ranker, weights);
    return 100.0 * practice.right / std::max(count(practice.examples), 1);
  };
  TrainedFile trained{.dev_report = fmt::format("referents {:.1f}% right, against {:.1f}% for the ranker's own links\n",
                                                accuracy(&model.weights), accuracy(nullptr))};
  trained.file.put("training", setup.saved_config);
  trained.file.put("referents", model);
  add_manifest(trained.file, {"referents", ranker::ReferentModel::feature_sets()});
  return trained;
}

}  // namespace reconcile
