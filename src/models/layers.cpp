#include "reconcile/models/layers.h"

#include "reconcile/models/catalogue.h"

#include "reconcile/syntax/conversion.h"
#include "reconcile/syntax/name_types.h"
#include "reconcile/syntax/titles.h"

namespace reconcile {

namespace {

/// Taggers take "IT" and "US" for pronouns, which they are only where their neighbours are in capitals too.
void tag_initialisms(Document& document) {
  constexpr int reach = 2;
  for (int token = 0; token < document.size(); ++token) {
    if (!is_any(document.words[token], "it"_w, "us"_w) || !is_any(document.form(token), "IT", "US")) continue;
    const std::string_view around =
        document.phrase({std::max(0, token - reach), std::min(document.size(), token + reach + 1)});
    if (is_pronoun(document.tags[token]) && upper_case(around) != around) document.tags[token] = Tag::NNP;
  }
}

}  // namespace

void complete_layers(Document& document, const AnnotationOptions& options) {
  if (options.mode == Annotate::all) {
    document.constituents.clear();
    document.layers.remove(Layer::constituents);
  }
  LayerSet wanted;
  if (!document.layers.has(Layer::sentences)) wanted.add(Layer::sentences);
  for (const Layer layer : {Layer::tags, Layer::lemmas, Layer::dependencies, Layer::named_entities}) {
    const bool is_derivable = layer == Layer::dependencies && document.layers.has(Layer::constituents);
    if (options.mode == Annotate::all || (!document.layers.has(layer) && !is_derivable)) wanted.add(layer);
  }
  if (!wanted.empty()) (options.annotator ? *options.annotator : built_in_annotator()).annotate(document, wanted);
  if (wanted.has(Layer::tags)) tag_initialisms(document);
  if (wanted.has(Layer::dependencies)) attach_titles(document);
  if (wanted.has(Layer::named_entities))
    harmonise_name_types(document, options.lexicon != nullptr ? *options.lexicon : built_in_lexicon());
  derive_layers(document);
}

const Annotator& built_in_annotator() {
  static const Annotator annotator = Annotator::load(find_model("annotator"));
  return annotator;
}

std::shared_ptr<const Annotator> open_annotator(const std::string& path) {
  const ModelFile file = open_model_file(path);
  check_feature_versions(file, Annotator::feature_sets());
  return std::make_shared<const Annotator>(Annotator::load(file));
}

std::string annotator_fingerprint(const Annotator* annotator) {
  return as_fingerprint(annotator != nullptr ? annotator->fingerprint
                                             : find_model("annotator").fingerprint("annotator"));
}

// A whole file within the file, since both may have a section of vectors.
std::shared_ptr<const Annotator> own_annotator(const ModelFile& model) {
  if (!model.has("own annotator")) return nullptr;
  const auto bytes = model.get<std::string>("own annotator");
  return std::make_shared<const Annotator>(Annotator::load({bytes, model.name()}));
}

void save_own_annotator(const Annotator& annotator, ModelFile& model) {
  ModelFile inner;
  annotator.save(inner);
  model.put("own annotator", inner.bytes(), 1);
}

}  // namespace reconcile
