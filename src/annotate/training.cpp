#include "reconcile/annotate/training.h"

#include "name_labels.h"
#include "parser.h"
#include "reconcile/core/log.h"
#include "reconcile/core/parallel.h"
#include "word_features.h"

namespace reconcile {
namespace {

/// A step's sentences are cut into a fixed number of shards, so that any number of threads gives one result.
constexpr int shards = 2;
constexpr int shard_words = 400;
constexpr int least_feature_count = 3;
constexpr float word_dropout = 0.2F;
constexpr float vector_dropout = 0.08F;
constexpr float weight_decay = 0.03F;
/// People type without capitals too.
constexpr float lower_case_share = 0.03F;

struct WordInput {
  std::array<int, std::tuple_size_v<WordFeatures>> rows;
  int vector;
};

struct Sentence {
  std::vector<WordInput> as_written;
  std::vector<WordInput> in_lower_case;
  std::vector<int> tags;
  std::vector<int> names;  ///< Empty if the document has no such layer.
  std::vector<Dependency> arcs;
};

FeatureIndex index_features(const Documents& documents) {
  std::unordered_map<WordId, int> counts;
  for (const Document* document : documents) {
    for (int token = 0; token < document->size(); ++token) {
      for (const WordId feature : word_features(document->form(token))) ++counts[feature];
    }
  }
  return FeatureIndex::of_frequent(counts, least_feature_count);
}

std::vector<Sentence> prepare_sentences(const Annotator& annotator, const Documents& documents) {
  const auto input_of = [&](std::string_view form) {
    WordInput input{.vector = annotator.vectors->find(form)};
    std::ranges::transform(word_features(form), input.rows.begin(),
                           [&](WordId feature) { return annotator.features[feature]; });
    return input;
  };
  std::vector<Sentence> sentences;
  for (const Document* document : documents) {
    const std::vector<int> names = name_labels::encode(*document);
    for (const TokenRange range : document->sentences) {
      Sentence& sentence = sentences.emplace_back();
      for (int token = range.begin; token < range.end; ++token) {
        sentence.as_written.push_back(input_of(document->form(token)));
        sentence.in_lower_case.push_back(input_of(lower_case(document->form(token))));
        sentence.tags.push_back(static_cast<int>(document->tags[token]));
        if (document->layers.has(Layer::named_entities)) sentence.names.push_back(names[token]);
        const auto [head, relation] = document->dependencies[token];
        sentence.arcs.push_back({head == nothing ? nothing : head - range.begin, relation});
      }
    }
  }
  return sentences;
}

void add_label_gradient(const float* scores, float* gradient, int labels, int right) {
  std::copy_n(scores, labels, gradient);
  softmax(gradient, labels);
  gradient[right] -= 1;
}

class Trainer {
 public:
  Trainer(const AnnotatorSettings& settings, Annotator& annotator, std::uint64_t seed)
      : settings_(settings),
        annotator_(annotator),
        network_(annotator.network),
        random_(seed),
        embeddings_(annotator.features.size(), settings.width),
        embedding_optimiser_(embeddings_),
        dropout_(settings.dropout, seed) {
    network_ = {annotator.vectors->dimensions(), settings.width, settings.depth, settings.parser_width, random_};
    embeddings_.randomise(random_, 0.02F);
    for (Matrix* weights : network_.matrices()) optimisers_.emplace_back(*weights);
    for (Shard& shard : shards_) {
      shard.gradient = network_;
      for (Matrix* gradient : shard.gradient.matrices()) gradient->reset(gradient->rows, gradient->columns);
      shard.traces.resize(settings.depth);
    }
    transposed_.resize(settings.depth);
  }

  void run_epoch(std::vector<Sentence>& sentences, int epoch) {
    random_.shuffle(sentences);
    for (int next = 0; next < count(sentences);) {
      for (Shard& shard : shards_) {
        shard.sentences.clear();
        shard.seed = random_.next();
        for (int words = 0; words < shard_words && next < count(sentences); ++next) {
          shard.sentences.push_back(&sentences[next]);
          words += count(sentences[next].tags);
        }
      }
      step((epoch + (next - 0.5) / count(sentences)) / settings_.epochs);
      log::progress(fmt::format("epoch {}", epoch + 1), next, sentences.size());
    }
    annotator_.embeddings = ByteMatrix(embeddings_);
  }

 private:
  struct Shard {
    std::vector<const Sentence*> sentences;
    std::uint64_t seed = 0;
    SyntaxNetwork gradient;
    SparseGradient embedding_gradient;
    std::vector<RecurrentBlock::Trace> traces;
    std::vector<TokenRange> rows;
    Matrix vectors, states, normal, scores, of_scores, of_normal;
    std::vector<float> scales;
  };

  void step(double progress) {
    parallel_for(settings_.depth + 1, [&](int i) {
      if (i == settings_.depth) {
        transposed_heads_ = network_.heads.transposed();
      } else {
        transposed_[i] = {network_.blocks[i].expand.transposed(), network_.blocks[i].project.transposed()};
      }
    });
    parallel_for(shards, [&](int i) { learn(shards_[i], progress); });
    const Adam::Step update{scheduled_rate(settings_.rate, progress), weight_decay};
    parallel_for(count(optimisers_) + 1, [&](int i) {
      std::vector<const SparseGradient*> sparse;
      std::vector<Matrix*> dense;
      for (Shard& shard : shards_) {
        sparse.push_back(&shard.embedding_gradient);
        dense.push_back(shard.gradient.matrices()[std::max(i - 1, 0)]);
      }
      i == 0 ? embedding_optimiser_.update_rows(sparse, update) : optimisers_[i - 1].update(dense, update);
    });
  }

  void embed(Shard& shard, Random& random) const {
    shard.rows.clear();
    int words = 0;
    for (const Sentence* sentence : shard.sentences)
      words = shard.rows.emplace_back(TokenRange{words, words + count(sentence->tags)}).end;
    shard.vectors.reset(words, annotator_.vectors->dimensions());
    shard.states.reset(words, settings_.width);
    shard.embedding_gradient.uses.clear();
    int row = 0;
    for (const Sentence* sentence : shard.sentences) {
      for (const WordInput& input : random.chance(lower_case_share) ? sentence->in_lower_case : sentence->as_written) {
        if (!random.chance(vector_dropout))
          annotator_.vectors->add_to(shard.vectors[row], input.vector, word_vector_gain);
        for (int i = 0; i < count(input.rows); ++i) {
          if (input.rows[i] < 0 || random.chance(i == 0 ? word_dropout : vector_dropout)) continue;
          add_scaled(shard.states[row], embeddings_[input.rows[i]], 1, settings_.width);
          shard.embedding_gradient.uses.emplace_back(input.rows[i], row);
        }
        ++row;
      }
    }
    multiply_add(shard.states, shard.vectors, network_.from_vectors);
  }

  void learn_outputs(Shard& shard, Random& random, float exploration) const {
    shard.of_scores.reset(shard.scores.rows, shard.scores.columns);
    for (int i = 0; i < count(shard.sentences); ++i) {
      const Sentence& sentence = *shard.sentences[i];
      for (int word = 0; word < count(sentence.tags); ++word) {
        const float* scores = shard.scores[shard.rows[i].begin + word];
        float* gradient = shard.of_scores[shard.rows[i].begin + word];
        constexpr int names = SyntaxNetwork::first_name_column;
        add_label_gradient(scores, gradient, count(tag_names.names), sentence.tags[word]);
        if (!sentence.names.empty())
          add_label_gradient(scores + names, gradient + names, name_labels::total, sentence.names[word]);
      }
      parser::learn(network_, shard.scores, shard.rows[i],
                    {sentence.arcs, shard.of_scores, shard.gradient, random, dropout_, exploration});
    }
  }

  void learn(Shard& shard, double progress) const {
    Random random(shard.seed);
    embed(shard, random);
    const int words = shard.states.rows;
    std::vector<int> masks(words);
    for (int row = 0; row < words; ++row)
      dropout_.apply(shard.states[row], settings_.width, masks[row] = dropout_.draw(random));
    const RecurrentBlock::Noise noise{dropout_, random};
    for (int i = 0; i < settings_.depth; ++i)
      network_.blocks[i].forward(shard.states, shard.rows, shard.traces[i], &noise);
    normalise(shard.states, shard.normal, shard.scales);
    shard.scores.repeat(network_.head_bias, words);
    multiply_add(shard.scores, shard.normal, network_.heads);

    learn_outputs(shard, random, progress < 0.1 ? 0 : 0.8F);

    add_rows(shard.gradient.head_bias, shard.of_scores);
    multiply_add_transposed(shard.gradient.heads, shard.normal, shard.of_scores);
    shard.of_normal.reset(words, settings_.width);
    multiply_add(shard.of_normal, shard.of_scores, transposed_heads_);
    Matrix& of_states = shard.embedding_gradient.vectors;
    of_states.reset(words, settings_.width);
    add_normalise_gradient(of_states, shard.of_normal, shard.normal, shard.scales);
    for (int i = settings_.depth - 1; i >= 0; --i) {
      network_.blocks[i].backward(of_states, shard.rows, shard.traces[i], dropout_, transposed_[i],
                                  shard.gradient.blocks[i]);
    }
    for (int row = 0; row < words; ++row) dropout_.apply(of_states[row], settings_.width, masks[row]);
    multiply_add_transposed(shard.gradient.from_vectors, shard.vectors, of_states);
  }

  const AnnotatorSettings& settings_;
  Annotator& annotator_;
  SyntaxNetwork& network_;
  Random random_;
  Matrix embeddings_;
  Adam embedding_optimiser_;
  std::vector<Adam> optimisers_;
  Dropout dropout_;
  std::array<Shard, shards> shards_;
  std::vector<RecurrentBlock::Transposed> transposed_;
  Matrix transposed_heads_;
};

}  // namespace

AnnotatorSettings AnnotatorSettings::from(const Options& options) {
  return {.width = layer_width(options, "width", 128),
          .depth = options.integer("depth", 4, 1, 16),
          .parser_width = layer_width(options, "parser_width", 96),
          .vector_size = options.integer("vector_size", 80, 1, 1024),
          .vector_words = options.integer("vector_words", 60000, 1, 10000000),
          .epochs = options.integer("epochs", 40, 1, 1000),
          .rate = static_cast<float>(options.number("rate", 0.003, 1e-6, 0.1)),
          .dropout = static_cast<float>(options.number("dropout", 0.15, 0, 0.9))};
}

Annotator train_annotator(const AnnotatorSettings& settings, const Documents& train, const Documents& dev,
                          std::shared_ptr<const WordVectors> vectors, std::uint64_t seed) {
  Annotator annotator{.features = index_features(train), .vectors = std::move(vectors)};
  annotator.splitter.train(train, seed);
  annotator.lemmatiser.train(train);
  std::vector<Sentence> sentences = prepare_sentences(annotator, train);
  Trainer trainer(settings, annotator, seed);
  for (int epoch = 0; epoch < settings.epochs; ++epoch) {
    trainer.run_epoch(sentences, epoch);
    log::info("epoch {} of {}: {}", epoch + 1, settings.epochs, evaluate_annotator(annotator, dev).str());
  }
  return annotator;
}

}  // namespace reconcile
