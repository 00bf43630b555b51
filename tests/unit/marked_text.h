#pragma once

#include "documents.h"
#include "reconcile/models/layers.h"
#include "reconcile/ranker/decoder.h"

namespace reconcile::ranker {

/// A text whose mentions are the listed spans.
struct Marked {
  Marked(const std::string& text, const std::vector<std::string>& spans) : document(prepare(text, spans)) {}

  static Document prepare(const std::string& text, const std::vector<std::string>& spans) {
    Document document = test::parse(text, Format::text).document;
    complete_layers(document);
    for (const std::string& span : spans) document.given_mentions.push_back(test::find_span(document, span));
    return document;
  }

  Document document;
  Context context{document, built_in_lexicon()};
  DocumentFeatures described{context, SpanChooser(), *built_in_vectors(), MentionSource::given};
  Decoding decoding{{"{}", ""}};
  Characters characters{described, decoding};
};

}  // namespace reconcile::ranker
