#include "reconcile/ranker/trainer.h"

#include <unordered_set>
#include <utility>

#include "reconcile/core/log.h"
#include "reconcile/core/parallel.h"

namespace reconcile::ranker {
namespace {

/// Fixed, so that any number of threads gives one result.
constexpr int shards = 2;
constexpr int shard_mentions = 300;
constexpr int least_adapting_shards = 8;
/// A word that few documents have would let the network learn those documents by heart.
constexpr int least_documents = 14;
/// About a million words.
constexpr int parts_for_vocabulary = 16;

using Shards = std::vector<std::vector<const Example*>>;

Shards draw_shards(const std::vector<ExampleGroup>& groups, const std::vector<Example>& taught, Random& random) {
  std::vector<const Example*> drawn;
  for (const ExampleGroup& group : groups) {
    if (random.chance(group.chance)) drawn.push_back(&random.pick(group.views));
  }
  for (const Example& example : taught) drawn.push_back(&example);
  random.shuffle(drawn);
  Shards filled;
  int mentions = shard_mentions;
  for (const Example* example : drawn) {
    if (mentions >= shard_mentions) {
      filled.emplace_back();
      mentions = 0;
    }
    filled.back().push_back(example);
    mentions += example->vectors.rows;
  }
  filled.resize((filled.size() + shards - 1) / shards * shards);
  return filled;
}

/// This epoch's share of the passes over the lessons.
std::vector<Example> taught_examples(const LessonStream& lessons, const Weights& weights,
                                     const TrainingSettings& settings, int epoch) {
  const auto first_part = [&](int of_epoch) {
    return static_cast<int>(std::int64_t{lessons.parts} * settings.lesson_passes * of_epoch / settings.epochs);
  };
  std::vector<Example> examples;
  for (int part = first_part(epoch); part < first_part(epoch + 1); ++part) {
    std::vector<Example> read = lessons.read(part % lessons.parts);
    parallel_for(count(read), [&](int i) { read[i].index(weights); });
    std::ranges::move(read, std::back_inserter(examples));
  }
  return examples;
}

class Optimisers {
 public:
  Optimisers(Network& network, bool adapts)
      : of_mentions_(network.mention_embeddings, adapts), of_words_(network.context.embeddings, adapts) {
    for (Matrix* weights : network.dense_matrices()) dense_.emplace_back(*weights, adapts);
  }

  void update(std::vector<Gradient>& gradients, const Adam::Step& step) {
    parallel_for(count(dense_) + 2, [&](int i) {
      std::vector<const SparseGradient*> sparse;
      std::vector<Matrix*> dense;
      for (Gradient& gradient : gradients) {
        sparse.push_back(i == 0 ? &gradient.mention_embeddings : &gradient.word_embeddings);
        if (i >= 2) dense.push_back(gradient.dense.dense_matrices()[i - 2]);
      }
      i >= 2 ? dense_[i - 2].update(dense, step) : (i == 0 ? of_mentions_ : of_words_).update_rows(sparse, step);
    });
  }

 private:
  Adam of_mentions_;
  Adam of_words_;
  std::vector<Adam> dense_;
};

}  // namespace

TrainingSettings TrainingSettings::from(const Options& options) {
  const auto number = [&](std::string_view key, double fallback, double most) {
    return static_cast<float>(options.number(key, fallback, 0, most));
  };
  return {.width = layer_width(options, "width", 128),
          .epochs = options.integer("epochs", 10, 0, 1000),
          .rate = number("rate", 0.001, 0.1),
          .dropout = number("dropout", 0.2, 0.9),
          .feature_dropout = number("feature_dropout", 0.05, 0.9),
          .weight_decay = number("weight_decay", 0, 10),
          .context_width = layer_width(options, "context_width", 128),
          .context_depth = options.integer("context_depth", 0, 0, 16),
          .lesson_passes = options.integer("lesson_passes", 4, 1, 1000),
          .state_weight = number("state_weight", 1, 1000),
          .anchor = number("anchor", 20, 1000)};
}

Vocabularies::Vocabularies(const std::vector<ExampleGroup>& groups, const LessonStream& lessons) {
  std::unordered_map<WordId, int> of_mentions;
  std::unordered_map<WordId, int> of_words;
  int documents = 0;
  const auto count_document = [&](std::span<const Example> views) {
    ++documents;
    std::unordered_set<WordId> seen;
    for (const Example& view : views) seen.insert(view.features.begin(), view.features.end());
    for (const WordId feature : seen) ++of_mentions[feature];
    seen = {views[0].words.features.begin(), views[0].words.features.end()};
    for (const WordId feature : seen) ++of_words[feature];
    teacher_width = std::max(teacher_width, views[0].taught.states.columns);
  };
  for (const ExampleGroup& group : groups) {
    if (group.sets_vocabulary) count_document(group.views);
  }
  for (int part = 0; part < std::min(lessons.parts, parts_for_vocabulary); ++part) {
    for (const Example& example : lessons.read(part)) count_document({&example, 1});
  }
  const int least = std::clamp(documents / 12, 1, least_documents);
  mentions = FeatureIndex::of_frequent(of_mentions, least);
  words = FeatureIndex::of_frequent(of_words, least);
}

void train_network(Weights& weights, std::vector<ExampleGroup>& groups, const LessonStream& lessons,
                   const TrainingSettings& settings, std::uint64_t seed, const std::function<void(int)>& after_epoch) {
  for (ExampleGroup& group : groups) {
    for (Example& example : group.views) example.index(weights);
  }
  Network& network = weights.network;
  network.start_learning();
  Random random(seed);
  const Dropout dropout(settings.dropout, seed);
  std::vector<Gradient> gradients(shards, Gradient(network));
  Optimisers optimisers(network, settings.adapts);
  for (int epoch = 0; epoch < settings.epochs; ++epoch) {
    const std::vector<Example> taught = taught_examples(lessons, weights, settings, epoch);
    Shards batches = draw_shards(groups, taught, random);
    // A few corrections would otherwise give too few steps to move anything.
    while (settings.adapts && count(batches) < least_adapting_shards)
      std::ranges::move(draw_shards(groups, taught, random), std::back_inserter(batches));
    for (int first = 0; first < count(batches); first += shards) {
      const std::uint64_t step_seed = random.next();
      parallel_for(shards, [&](int shard) {
        Random of_shard(mix(step_seed, shard));
        add_gradient(network, batches[first + shard], {dropout, settings.feature_dropout, of_shard},
                     settings.state_weight, gradients[shard]);
      });
      const double progress = (epoch + (first + 1.0) / count(batches)) / settings.epochs;
      optimisers.update(gradients, {scheduled_rate(settings.rate, progress),
                                    settings.adapts ? settings.anchor : settings.weight_decay});
      log::progress(fmt::format("epoch {}", epoch + 1), first + shards, batches.size());
    }
    after_epoch(epoch);
  }
}

}  // namespace reconcile::ranker
