#include "reconcile/pipeline/evaluation.h"

#include "reconcile/syntax/conversion.h"
#include "reconcile/syntax/tree.h"

namespace reconcile {

std::vector<Record> read_for_scoring(const std::string& path, const InputOptions& input, Match match) {
  std::vector<Record> records =
      read_corpus({path}, input, match == Match::exact ? Depth::coreference : Depth::all_layers);
  for (Record& record : records) {
    Document& document = record.document;
    if (!document.layers.has(Layer::dependencies) && !document.layers.has(Layer::constituents)) continue;
    derive_layers(document);
    const Tree tree(document);
    for (Entity& entity : record.key) {
      for (Mention& mention : entity) {
        if (mention.head != nothing || mention.range.size() == 0) continue;
        mention.head = root_of(document, tree,
                               {mention.range.begin, mention.gaps.empty() ? mention.range.end : mention.gaps[0].begin});
      }
    }
  }
  return records;
}

}  // namespace reconcile
