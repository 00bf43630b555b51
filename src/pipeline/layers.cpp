#include "reconcile/pipeline/layers.h"

#include <fmt/core.h>

#include "reconcile/syntax/conversion.h"

namespace reconcile {

void complete_layers(Record& record) {
  Document& document = record.document;
  std::vector<std::string_view> missing;
  for (const Layer layer : {Layer::tags, Layer::dependencies, Layer::named_entities}) {
    const bool is_derivable = layer == Layer::dependencies && document.layers.has(Layer::constituents);
    if (!document.layers.has(layer) && !is_derivable) missing.push_back(layer_names[layer]);
  }
  if (!missing.empty() && document.size() > 0) {
    throw InputError(record.location,
                     fmt::format("{} lacks the layers: {}", excerpt(document.name), join(missing, ", ")),
                     "fill columns 5, 6 and 11 of CoNLL-2012, or XPOS, HEAD, DEPREL and NER= of CoNLL-U");
  }
  derive_layers(document);
}

}  // namespace reconcile
