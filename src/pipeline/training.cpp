#include "reconcile/pipeline/training.h"

#include <numeric>

#include "reconcile/core/log.h"
#include "reconcile/core/parallel.h"
#include "reconcile/core/random.h"
#include "reconcile/core/resources.h"
#include "reconcile/pipeline/layers.h"
#include "reconcile/score/corpus.h"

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

/// Moves a random choice of documents out, keeping the order on both sides.
std::vector<Record> take_sample(std::vector<Record>& records, int size, Random& random) {
  std::vector<int> rank(records.size());
  std::iota(rank.begin(), rank.end(), 0);
  random.shuffle(rank);
  std::vector<Record> taken;
  std::vector<Record> left;
  for (int i = 0; i < count(records); ++i) (rank[i] < size ? taken : left).push_back(std::move(records[i]));
  records = std::move(left);
  return taken;
}

void prepare(std::vector<Record>& records, std::string_view role) {
  const auto has_chain = [](const Record& record) {
    return std::ranges::any_of(record.key, [](const Entity& entity) { return entity.size() > 1; });
  };
  if (std::ranges::none_of(records, has_chain)) {
    throw InputError({records[0].location.file}, fmt::format("the {} documents hold no coreference", role),
                     "give a corpus whose coreference column or Entity= fields are filled");
  }
  std::size_t next = 0;
  std::size_t words = 0;
  run_ordered([&]() -> Job {
    if (next == records.size()) return {};
    return [&, &record = records[next++]]() -> OrderedStep {
      complete_layers(record);
      record.document.given_mentions = mention_ranges(record.key);
      return [&] { words += record.document.size(); };
    };
  });
  log::info("{}: {} documents, {} words", role, records.size(), words);
}

TrainingData read_training_data(const Setup& setup, const InputOptions& input) {
  TrainingData data{.mentions = setup.mentions, .seed = static_cast<std::uint64_t>(setup.seed)};
  data.train = setup.train.empty() ? demonstration_sample() : read_corpus(setup.train, input, Depth::all_layers);
  Random random(data.seed);
  if (!setup.dev.empty()) {
    data.dev = read_corpus(setup.dev, input, Depth::all_layers);
    NameRegister names;
    for (const auto* side : {&data.train, &data.dev}) {
      for (const Record& record : *side) names.add(record.document.name, record.location);
    }
  } else if (data.train.size() < 2) {
    throw InputError({data.train[0].location.file}, "one document cannot serve for both training and tuning",
                     "add documents, or give --dev");
  } else {
    data.dev = take_sample(data.train, std::max(1, count(data.train) / 10), random);
    log::info("no --dev corpus: holding out a tenth of the training documents");
  }
  data.train = take_sample(data.train, std::max(1, static_cast<int>(setup.train_fraction * count(data.train))), random);
  prepare(data.train, "train");
  prepare(data.dev, "dev");
  return data;
}

}  // namespace

Trained train_model(Setup setup, const InputOptions& input) {
  Lexicon lexicon = setup.lexicon ? build_lexicon(*setup.lexicon) : built_in_lexicon();
  const TrainingData data = read_training_data(setup, input);
  setup.resolver->train(data, lexicon);
  Model model("", std::move(setup), std::move(lexicon));
  std::vector<Tally> tallies(data.dev.size());
  parallel_for(count(tallies), [&](int i) {
    tallies[i] = score_entities(data.dev[i].key, model.resolve(data.dev[i].document, {data.mentions}));
  });
  return {std::move(model), sum(tallies)};
}

}  // namespace reconcile
