#include "reconcile/lexicon/word_lists.h"
#include "reconcile/syntax/conversion.h"
#include "reconcile/syntax/quotations.h"

namespace reconcile {
namespace {

/// CoNLL files have no paragraphs, so a change of speaker starts one.
std::vector<TokenRange> paragraphs_from_turns(const Document& document) {
  const std::vector<int> turn_of = index_by_token(document.turns, document.size());
  std::vector<TokenRange> paragraphs;
  for (const TokenRange sentence : document.sentences) {
    if (paragraphs.empty() || turn_of[sentence.begin] != turn_of[sentence.begin - 1]) paragraphs.push_back(sentence);
    paragraphs.back().end = sentence.end;
  }
  return paragraphs;
}

}  // namespace

void derive_layers(Document& document) {
  if (!document.layers.has(Layer::dependencies)) {
    document.dependencies = dependencies_from_constituents(document);
    document.layers.add(Layer::dependencies);
  }
  if (document.paragraphs.empty()) document.paragraphs = paragraphs_from_turns(document);
  document.lemmas.pad_to(document.size());
  document.quotations = find_quotations(document);
}

}  // namespace reconcile
