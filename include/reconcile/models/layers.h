#pragma once

#include <memory>
#include <string>

#include "reconcile/annotate/annotator.h"
#include "reconcile/lexicon/lexicon.h"
#include "reconcile/models/assets.h"

namespace reconcile {

/// `all` predicts everything but words, sentences and speakers.
enum class Annotate : std::uint8_t { missing, all };
constexpr auto annotate_names = names_of<Annotate>("missing", "all");

struct AnnotationOptions {
  Annotate mode = Annotate::missing;
  std::shared_ptr<const Annotator> annotator;  ///< By default the built-in one, loaded only if it is needed.
  const Lexicon* lexicon = nullptr;            ///< For the types of names. By default the built-in one.
};

/// Gives a parsed document every layer that resolvers need.
void complete_layers(Document& document, const AnnotationOptions& options = {});

const Annotator& built_in_annotator();

std::shared_ptr<const Annotator> open_annotator(const std::string& path);
/// Of the built-in one, for null.
std::string annotator_fingerprint(const Annotator* annotator);
/// The one that a model was trained with and holds, or null if that was the built-in one.
std::shared_ptr<const Annotator> own_annotator(const ModelFile& model);
void save_own_annotator(const Annotator& annotator, ModelFile& model);

}  // namespace reconcile
