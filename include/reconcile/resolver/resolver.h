#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <vector>

#include "reconcile/core/entities.h"
#include "reconcile/core/manifest.h"
#include "reconcile/core/options.h"
#include "reconcile/io/record.h"
#include "reconcile/learn/word_vectors.h"
#include "reconcile/mentions/finders.h"
#include "reconcile/resolver/entity_practice.h"
#include "reconcile/resolver/explanation.h"
#include "reconcile/resolver/lesson.h"
#include "reconcile/resolver/referent_trace.h"

namespace reconcile {

enum class MentionSource : std::uint8_t { predicted, given, candidates };
inline constexpr auto mention_source_names = names_of<MentionSource>("predicted", "given", "candidates");

/// The finder's mentions, or else the document's own.
inline Profiles mentions_of(const Context& context, const MentionFinder& finder, MentionSource source) {
  return source == MentionSource::predicted ? finder.find(context)
                                            : describe_mentions(context, context.document.given_mentions);
}

struct ResolveOptions {
  MentionSource mentions = MentionSource::predicted;
  std::optional<double> threshold;
  Singletons singletons = Singletons::drop;
  bool explains = false;
  bool stops_before_speakers = false;  ///< Gives every mention as the speaker model sees it, for training that.
  ReferentTrace* referent_trace = nullptr;
  EntityPractice* entity_practice = nullptr;
};

/// Unlabelled texts, the model that labels them, and the folder that keeps its lessons.
struct Teaching {
  std::vector<std::string> texts;
  std::string teacher;
  std::string folder;
};

/// Fully annotated documents with their keys, whose spans are also in `given_mentions`.
struct TrainingData {
  std::vector<Record> train;
  std::vector<Record> dev;
  MentionSource mentions = MentionSource::predicted;
  std::uint64_t seed = 0;
  /// The first so many vectors of the user's file, or else the built-in table. Read only if asked for.
  std::function<std::shared_ptr<const WordVectors>(int most_words, VectorLength)> vectors;
  /// Reads a further corpus that a config names.
  std::function<std::vector<Record>(const std::vector<std::string>& paths, Depth)> read;
  /// The documents with predicted layers, by the annotator of each one's fold or, with none given, the usual one.
  std::function<std::vector<Document>(const std::vector<Record>&, const std::vector<std::string>& fold_annotators)>
      reannotate;
  /// Returns files that each hold a section of "lessons".
  std::function<std::vector<std::string>(const Teaching&)> prepare_lessons;
};

/// A system that is built from the settings for running it, and then either trained or loaded. `resolve` may run on
/// many threads.
class Resolver {
 public:
  virtual ~Resolver() = default;

  /// A rule-based system has nothing to train, save or load, and no threshold.
  [[nodiscard]] virtual bool is_rule_based() const = 0;
  [[nodiscard]] virtual bool has_probabilities() const { return !is_rule_based(); }
  [[nodiscard]] virtual bool finds_speakers() const { return false; }
  [[nodiscard]] virtual bool obeys_known_names() const { return false; }
  /// Whether `train` after `load` goes on from the loaded weights.
  [[nodiscard]] virtual bool can_continue() const { return false; }
  /// Whether `train` needs only the dev documents, to set thresholds.
  [[nodiscard]] virtual bool has_learnt_elsewhere() const { return false; }
  [[nodiscard]] virtual std::vector<WeightList> show_weights() const { return {}; }
  /// The convention of the corpus that it was made for.
  [[nodiscard]] virtual Singletons singletons() const { return Singletons::drop; }
  /// Not called for a saved model, so these keys may change between releases.
  virtual void read_training_settings(const Options& /*config*/) {}
  virtual void train(const TrainingData& /*data*/, const Lexicon& /*lexicon*/) {}
  virtual void save(ModelFile& /*file*/) const {}
  virtual void load(const ModelFile& /*file*/) {}
  [[nodiscard]] virtual FeatureSets feature_sets() const { return {}; }
  [[nodiscard]] virtual Resolution resolve(const Context& context, const ResolveOptions& options) const = 0;
  /// Leaves the lesson's document and chains to the caller.
  [[nodiscard]] virtual Lesson teach(const Context& /*context*/) const {
    throw UsageError("only a model with a pretrained encoder can teach; set data.teacher=accurate");
  }
};

/// A resolver whose weights are learnt elsewhere.
class ImportedResolver : public Resolver {
 public:
  [[nodiscard]] bool has_learnt_elsewhere() const override { return true; }
  /// `ranker` is the model whose features the examples had. Thresholds are set on `data.dev`.
  virtual void import_weights(const ModelFile& ranker, const TrainingData& data, const Lexicon& lexicon) = 0;
};

}  // namespace reconcile
