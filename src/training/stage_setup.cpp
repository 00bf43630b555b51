#include "reconcile/training/stage_setup.h"

#include "reconcile/core/parallel.h"
#include "reconcile/models/layers.h"

namespace reconcile {

StageSetup::StageSetup(const Options& config, std::string_view section_name) : corpus(config) {
  const Options section = config.section(section_name);
  settings = {section.integer("epochs", 3, 1, 1000), static_cast<float>(section.number("rate", 0.03, 1e-6, 10)),
              static_cast<float>(section.number("l2", 0.01, 0, 10))};
  rounds = section.integer("rounds", 3, 1, 100);
  ranker = section.text("ranker", "default");
  partial = config.section("data").paths("partial");
  saved_config = finish_config(config);
}

StageSetup::Documents StageSetup::read(const InputOptions& input) const {
  Splits splits = read_splits(corpus, input);
  Documents documents{std::move(splits.train), std::move(splits.dev)};
  if (!partial.empty()) documents.partial = read_corpus(partial, {}, Depth::all_layers);
  for (std::vector<Record>* records : {&documents.train, &documents.dev, &documents.partial})
    parallel_for(count(*records), [&](int i) { complete_layers((*records)[i].document, {Annotate::all}); });
  return documents;
}

}  // namespace reconcile
