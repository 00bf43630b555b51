#include "reconcile/training/corpus.h"

#include <numeric>

#include "reconcile/core/log.h"
#include "reconcile/core/random.h"
#include "reconcile/core/resources.h"

namespace reconcile {
namespace {

std::vector<Record> demonstration_sample() {
  log::warn("no --train corpus: using a small built-in, model-labelled sample; this is only a demonstration");
  std::vector<Record> records;
  for (std::string_view rest = find_resource("data/demo.conll").value(); !rest.empty();) {
    const std::string_view source = rest.substr(0, rest.find("#begin document", 1));
    rest.remove_prefix(source.size());
    records.push_back({.location = {"demo.conll", 1}, .source = std::string(source)});
    parse_record(records.back(), Depth::all_layers);
  }
  return records;
}

/// Moves out the documents from `first` to `end` of a random order, keeping their own order on both sides.
std::vector<Record> take_sample(std::vector<Record>& records, int end, Random& random, int first = 0) {
  std::vector<int> rank(records.size());
  std::iota(rank.begin(), rank.end(), 0);
  random.shuffle(rank);
  std::vector<Record> taken;
  std::vector<Record> left;
  for (int i = 0; i < count(records); ++i)
    (first <= rank[i] && rank[i] < end ? taken : left).push_back(std::move(records[i]));
  records = std::move(left);
  return taken;
}

std::vector<Record> take_fold(std::vector<Record>& records, const CorpusSettings& settings) {
  const int size = count(records);
  if (size < settings.folds) {
    throw InputError({records[0].location.file},
                     fmt::format("{} document(s) cannot make {} folds", size, settings.folds),
                     "give --folds a smaller number");
  }
  Random random(settings.seed);
  return take_sample(records, size * (settings.fold + 1) / settings.folds, random,
                     size * settings.fold / settings.folds);
}

}  // namespace

Splits read_splits(const CorpusSettings& settings, const InputOptions& input) {
  Splits splits;
  splits.train =
      settings.train.empty() ? demonstration_sample() : read_corpus(settings.train, input, Depth::all_layers);
  if (settings.folds > 0) splits.held_out = take_fold(splits.train, settings);
  Random random(settings.seed);
  if (!settings.dev.empty()) {
    splits.dev = read_corpus(settings.dev, input, Depth::all_layers);
    NameRegister names;
    for (const auto* side : {&splits.train, &splits.dev}) {
      for (const Record& record : *side) names.add(record.document.name, record.location);
    }
  } else if (splits.train.size() < 2) {
    throw InputError({splits.train[0].location.file}, "one document cannot serve for both training and tuning",
                     "add documents, or give --dev");
  } else {
    splits.dev = take_sample(splits.train, std::max(1, count(splits.train) / 10), random);
    log::info("no --dev corpus: holding out a tenth of the training documents");
  }
  splits.train =
      take_sample(splits.train, std::max(1, static_cast<int>(settings.train_fraction * count(splits.train))), random);
  return splits;
}

}  // namespace reconcile
