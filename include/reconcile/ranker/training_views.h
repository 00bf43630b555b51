#pragma once

#include <string>
#include <vector>

#include "reconcile/ranker/trainer.h"

namespace reconcile::ranker {

/// The corpora that a config adds to the training documents.
struct ExtraData {
  std::vector<std::string> other_layers;  ///< The training documents again, with another kind of syntax.
  std::vector<std::string> all_mentions;  ///< The training documents again, with singletons marked.
  std::vector<std::string> generated;     ///< Fully labelled, but no guide to where spans end.
  std::vector<std::string> partial;
  std::vector<std::string> jackknife;  ///< Annotators, each trained without one fold of the training documents.
  Teaching teaching;

  static ExtraData from(const Options& options);
};

/// Stands in for a user's candidates: the key's spans among all the referring ones or, if those are not known, ours.
std::vector<TokenRange> candidate_spans(const Context& context, const SpanChooser& chooser,
                                        const std::vector<TokenRange>* referring);

/// Every view of the training documents that the ranker learns from.
class TrainingViews {
 public:
  TrainingViews(const TrainingData& data, const ExtraData& extra, const Lexicon& lexicon);

  void teach_spans(SpanChooser& chooser) const;
  [[nodiscard]] std::vector<ExampleGroup> examples(const Weights& weights) const;

  /// A group is the views of one document with one source of mentions, of which an epoch uses one, with some chance.
  struct View {
    int group;
    int document;
    float chance;
    const DocumentFeatures& described;
    const Supervision& supervision;
    std::string_view corpus;  ///< The file of partly labelled text that it is from, or else empty.
  };
  /// The number of groups.
  [[nodiscard]] int size() const;
  /// Groups are visited in parallel.
  void for_each_view(const Weights& weights, const std::function<void(const View&)>& visit) const;

 private:
  struct Views {
    const Record* own = nullptr;
    Document reannotated;
    const Record* other = nullptr;
    std::optional<std::vector<TokenRange>> referring;
  };
  [[nodiscard]] int extras() const { return count(generated_) + count(partial_); }

  const TrainingData& data_;
  const Lexicon& lexicon_;
  std::vector<Record> other_layers_;
  std::vector<Record> generated_;
  std::vector<Record> partial_;
  std::vector<Views> documents_;
};

}  // namespace reconcile::ranker
