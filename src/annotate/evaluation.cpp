#include <fmt/format.h>

#include <set>

#include "reconcile/annotate/training.h"
#include "reconcile/text/layout.h"

namespace reconcile {
namespace {

using Items = std::set<std::array<std::uint32_t, 3>>;

Counts overlap(const Items& gold, const Items& found) {
  const auto common =
      static_cast<double>(std::ranges::count_if(found, [&](const auto& item) { return gold.contains(item); }));
  return {{common, 1.0 * count(gold)}, {common, 1.0 * count(found)}};
}

Items token_spans(const Document& document) {
  Items spans;
  for (const Span token : document.tokens) spans.insert({token.begin, token.end, 0});
  return spans;
}

Items sentence_spans(const Document& document) {
  Items spans;
  for (const TokenRange sentence : document.sentences)
    spans.insert({document.span(sentence).begin, document.span(sentence).end, 0});
  return spans;
}

Items name_spans(const Document& document) {
  Items spans;
  for (const auto& [range, type] : document.named_entities)
    spans.insert({document.span(range).begin, document.span(range).end, static_cast<std::uint32_t>(type)});
  return spans;
}

void tally(Fraction& fraction, bool is_right) {
  fraction.numerator += is_right ? 1 : 0;
  ++fraction.denominator;
}

}  // namespace

AnnotatorScores evaluate_annotator(const Annotator& annotator, const Documents& gold) {
  AnnotatorScores scores;
  for (const Document* key : gold) {
    Document found = *key;
    annotator.annotate(found, {Layer::tags, Layer::lemmas, Layer::dependencies, Layer::named_entities});
    for (int token = 0; token < key->size(); ++token) {
      tally(scores.tags, found.tags[token] == key->tags[token]);
      if (!key->lemmas[token].empty()) tally(scores.lemmas, found.lemmas[token] == key->lemmas[token]);
      tally(scores.heads, found.dependencies[token].head == key->dependencies[token].head);
      tally(scores.arcs, found.dependencies[token] == key->dependencies[token]);
    }
    if (key->layers.has(Layer::named_entities)) scores.names += overlap(name_spans(*key), name_spans(found));

    Document plain{.text = key->text};
    add_blocks(plain, mark_transcript(plain.text, find_blocks(plain.text, span_of(plain.text, plain.text))));
    annotator.annotate(plain, {Layer::sentences});
    scores.tokens += overlap(token_spans(*key), token_spans(plain));
    scores.sentences += overlap(sentence_spans(*key), sentence_spans(plain));
  }
  return scores;
}

std::string AnnotatorScores::str() const {
  return fmt::format(
      "XPOS {:.2f}, lemmas {:.2f}, UAS {:.2f}, LAS {:.2f}, entity F1 {:.2f}, token F1 {:.2f}, sentence F1 {:.2f}",
      100 * tags.value(), 100 * lemmas.value(), 100 * heads.value(), 100 * arcs.value(), 100 * names.score().f1,
      100 * tokens.score().f1, 100 * sentences.score().f1);
}

}  // namespace reconcile
