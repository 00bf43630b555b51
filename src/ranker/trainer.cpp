#include "reconcile/ranker/trainer.h"

#include <cmath>
#include <unordered_set>
#include <utility>

#include "reconcile/core/log.h"
#include "reconcile/core/parallel.h"

namespace reconcile::ranker {
namespace {

/// Fixed, so that any number of threads gives one result.
constexpr int shards = 2;
constexpr int shard_mentions = 300;
/// A word that few documents have would let the network learn those documents by heart.
constexpr int least_documents = 14;
constexpr float mention_loss_weight = 0.5F;
/// Most pairs are plainly wrong, and their gradient is not worth its cost.
constexpr float negligible_error = 1e-3F;
constexpr float excluded = -1e9F;

double add_mention_loss(Label label, float odds, float& gradient) {
  if (label == Label::unknown) return 0;
  const float probability = logistic(odds);
  gradient += mention_loss_weight * (probability - (label == Label::right ? 1.0F : 0.0F));
  return -mention_loss_weight * std::log(std::max(label == Label::right ? probability : 1 - probability, 1e-9F));
}

/// The example's mentions are the rows of `projected` from `first`.
double add_ranking_loss(const Network& network, const Example& example, const Matrix& projected, int first,
                        Matrix& of_projected, Network& gradient) {
  double loss = 0;
  Matrix hidden;
  std::vector<float> predicted;
  std::vector<float> correct;
  for (const Example::Anaphor& anaphor : example.anaphors) {
    const int pairs = anaphor.end_pair - anaphor.first_pair;
    const int m = first + anaphor.mention;
    if (hidden.rows < pairs) hidden.reset(pairs, Network::pair_width);
    predicted.clear();
    correct.clear();
    for (int i = 0; i < pairs; ++i) {
      const int pair = anaphor.first_pair + i;
      const Label label = example.links[pair];
      predicted.push_back(label == Label::unknown
                              ? excluded
                              : network.score(projected[first + example.pairs.antecedents[pair]], projected[m],
                                              example.pairs.features(pair), hidden[i]));
      correct.push_back(label == Label::right ? predicted.back() : excluded);
    }
    predicted.push_back(projected[m][Network::new_entity]);
    correct.push_back(anaphor.may_be_new ? predicted.back() : excluded);
    softmax(predicted.data(), pairs + 1);
    softmax(correct.data(), pairs + 1);
    const auto likeliest = std::ranges::max_element(correct) - correct.begin();
    loss -= std::log(std::max(predicted[likeliest], 1e-12F) / correct[likeliest]);

    of_projected[m][Network::new_entity] += predicted.back() - correct.back();
    for (int i = 0; i < pairs; ++i) {
      const float error = predicted[i] - correct[i];
      if (std::abs(error) < negligible_error) continue;
      const int pair = anaphor.first_pair + i;
      const int a = first + example.pairs.antecedents[pair];
      network.backward(projected[a], projected[m], example.pairs.features(pair), hidden[i], error, of_projected[a],
                       of_projected[m], gradient);
    }
  }
  for (int i = 0; i < example.vectors.rows; ++i) {
    loss += add_mention_loss(example.in_chain[i], projected[first + i][Network::in_chain],
                             of_projected[first + i][Network::in_chain]);
    loss += add_mention_loss(example.referring[i], projected[first + i][Network::referring],
                             of_projected[first + i][Network::referring]);
  }
  return loss;
}

std::vector<std::vector<const Example*>> draw_shards(const std::vector<ExampleGroup>& groups, Random& random) {
  std::vector<const Example*> drawn;
  for (const ExampleGroup& group : groups) {
    if (random.chance(group.chance)) drawn.push_back(&random.pick(group.views));
  }
  random.shuffle(drawn);
  std::vector<std::vector<const Example*>> filled;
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

}  // namespace

TrainingSettings TrainingSettings::from(const Options& options) {
  const auto number = [&](std::string_view key, double fallback, double most) {
    return static_cast<float>(options.number(key, fallback, 0, most));
  };
  return {layer_width(options, "width", 128), options.integer("epochs", 10, 1, 1000), number("rate", 0.001, 0.1),
          number("dropout", 0.2, 0.9),        number("feature_dropout", 0.05, 0.9),   number("weight_decay", 0, 10)};
}

Gradient::Gradient(const Network& network) : dense(network) {
  dense.mention_embeddings = {};
  for (Matrix* matrix : dense.dense_matrices()) matrix->reset(matrix->rows, matrix->columns);
}

double add_gradient(const Network& network, const std::vector<const Example*>& examples, const Noise& noise,
                    Gradient& gradient) {
  std::vector<int> rows;
  Matrix vectors(0, network.from_vectors.rows);
  for (const Example* example : examples) {
    rows.insert(rows.end(), example->rows.begin(), example->rows.end());
    vectors.values.insert(vectors.values.end(), example->vectors.values.begin(), example->vectors.values.end());
    vectors.rows += example->vectors.rows;
  }
  const int each = count(rows) / std::max(vectors.rows, 1);
  gradient.mention_embeddings.uses.clear();
  for (int mention = 0; mention < vectors.rows; ++mention) {
    noise.dropout.apply(vectors[mention], vectors.columns, noise.dropout.draw(noise.random));
    // The first feature says where the mentions came from, which is never in doubt.
    for (int i = 0; i < each; ++i) {
      if (i > 0 && noise.random.chance(noise.feature_dropout)) rows[mention * each + i] = nothing;
      if (rows[mention * each + i] != nothing)
        gradient.mention_embeddings.uses.emplace_back(rows[mention * each + i], mention);
    }
  }
  Matrix hidden;
  Matrix projected;
  network.encode(rows, vectors, hidden);
  std::vector<int> masks(vectors.rows);
  for (int mention = 0; mention < vectors.rows; ++mention)
    noise.dropout.apply(hidden[mention], hidden.columns, masks[mention] = noise.dropout.draw(noise.random));
  network.project(hidden, projected);

  Matrix of_projected(projected.rows, projected.columns);
  double loss = 0;
  int first = 0;
  for (const Example* example : examples) {
    loss += add_ranking_loss(network, *example, projected, first, of_projected, gradient.dense);
    first += example->vectors.rows;
  }

  add_rows(gradient.dense.output_bias, of_projected);
  multiply_add_transposed(gradient.dense.outputs, hidden, of_projected);
  Matrix& of_hidden = gradient.mention_embeddings.vectors;
  of_hidden.reset(hidden.rows, hidden.columns);
  multiply_add(of_hidden, of_projected, network.outputs.transposed());
  for (int i = 0; i < count(hidden.values); ++i) of_hidden.values[i] = hidden.values[i] > 0 ? of_hidden.values[i] : 0;
  for (int mention = 0; mention < vectors.rows; ++mention)
    noise.dropout.apply(of_hidden[mention], hidden.columns, masks[mention]);
  multiply_add_transposed(gradient.dense.from_vectors, vectors, of_hidden);
  return loss;
}

void index_examples(std::vector<ExampleGroup>& groups, FeatureIndex& index) {
  if (index.size() == 0) {
    std::unordered_map<WordId, int> counts;
    for (const ExampleGroup& group : groups) {
      if (!group.sets_vocabulary) continue;
      std::unordered_set<WordId> seen;
      for (const Example& view : group.views) seen.insert(view.features.begin(), view.features.end());
      for (const WordId feature : seen) ++counts[feature];
    }
    const auto documents = static_cast<int>(std::ranges::count_if(groups, &ExampleGroup::sets_vocabulary));
    index = FeatureIndex::of_frequent(counts, std::clamp(documents / 12, 1, least_documents));
  }
  for (ExampleGroup& group : groups) {
    for (Example& example : group.views) {
      for (const WordId feature : std::exchange(example.features, {})) example.rows.push_back(index[feature]);
    }
  }
}

void train_network(Network& network, const std::vector<ExampleGroup>& groups, const TrainingSettings& settings,
                   std::uint64_t seed, const std::function<void(int)>& after_epoch) {
  Random random(seed);
  const Dropout dropout(settings.dropout, seed);
  std::vector<Gradient> gradients(shards, Gradient(network));
  Adam embedding_optimiser(network.mention_embeddings);
  std::vector<Adam> optimisers;
  for (Matrix* weights : network.dense_matrices()) optimisers.emplace_back(*weights);

  for (int epoch = 0; epoch < settings.epochs; ++epoch) {
    const std::vector<std::vector<const Example*>> batches = draw_shards(groups, random);
    for (int first = 0; first < count(batches); first += shards) {
      const std::uint64_t step_seed = random.next();
      parallel_for(shards, [&](int shard) {
        Random of_shard(mix(step_seed, shard));
        add_gradient(network, batches[first + shard], {dropout, settings.feature_dropout, of_shard}, gradients[shard]);
      });
      const Adam::Step step{scheduled_rate(settings.rate, (epoch + (first + 1.0) / count(batches)) / settings.epochs),
                            settings.weight_decay};
      parallel_for(count(optimisers) + 1, [&](int i) {
        std::vector<const SparseGradient*> sparse;
        std::vector<Matrix*> dense;
        for (Gradient& gradient : gradients) {
          sparse.push_back(&gradient.mention_embeddings);
          dense.push_back(gradient.dense.dense_matrices()[i % count(optimisers)]);
        }
        i == count(optimisers) ? embedding_optimiser.update_rows(sparse, step) : optimisers[i].update(dense, step);
      });
      log::progress(fmt::format("epoch {}", epoch + 1), first + shards, batches.size());
    }
    after_epoch(epoch);
  }
}

}  // namespace reconcile::ranker
