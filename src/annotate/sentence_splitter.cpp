#include "reconcile/annotate/sentence_splitter.h"

#include "reconcile/lexicon/word_lists.h"
#include "word_features.h"

namespace reconcile {
namespace {

using Features = std::array<std::uint32_t, 15>;

bool is_closer(WordId word) { return is_any(word, "\""_w, "”"_w, "'"_w, "''"_w, ")"_w, "]"_w, "*"_w, "**"_w, "_"_w); }

bool is_terminal(const Document& document, int token) {
  return is_any(document.form(token).back(), '.', '!', '?', ':', ';') ||
         is_any(document.words[token], "…"_w, "—"_w, "–"_w, "--"_w, ":)"_w);
}

/// The mark that could end a sentence after `token`, behind any closing marks and citations, or `nothing`.
int terminal_before(const Document& document, TokenRange paragraph, int token) {
  constexpr int farthest = 12;
  if (!document.space_after(token)) return nothing;
  bool in_citation = false;
  for (int mark = token; mark >= std::max(paragraph.begin, token - farthest); --mark) {
    const WordId word = document.words[mark];
    if (!in_citation && is_terminal(document, mark)) return mark;
    if (!in_citation && !is_closer(word)) break;
    in_citation = word == "]"_w || (in_citation && word != "["_w);
  }
  return nothing;
}

Features features_of(const Document& document, TokenRange paragraph, int start, int mark, int token) {
  const auto word = [&](int at) { return paragraph.contains(at) ? plain_word(document.words[at]) : 0; };
  const auto shape = [&](int at) { return paragraph.contains(at) ? word_shape(document.form(at)) : 0; };
  int next = token + 1;
  while (next + 1 < std::min(paragraph.end, token + 4) && !code_point_at(document.form(next), 0).is_alphanumeric())
    ++next;
  const WordId next_case = mix(static_cast<WordId>(code_point_at(document.form(next), 0).kind), next > token + 1);
  const WordClasses classes = classes_of(document.words[mark]);
  const WordId kind = mix(classes.is_title()  ? 1
                          : classes.bits != 0 ? 2
                                              : shape(mark),
                          mark == token ? 0 : word(token));
  const WordId length = std::min(token - start, 4);
  const WordId next_kind = classes_of(document.words[next]).has(WordClass::stop_word);
  const std::array<WordId, std::tuple_size_v<Features>> values{next_case,
                                                               kind,
                                                               mix(kind, next_case),
                                                               mix(word(mark), next_case),
                                                               mix(kind, word(token + 1)),
                                                               word(mark - 1),
                                                               mix(shape(mark - 1), mix(kind, next_case)),
                                                               mix(word(next), next_case),
                                                               mix(kind, mix(next_kind, next_case)),
                                                               mix(length, shape(mark - 1)),
                                                               mix(kind, shape(token + 1)),
                                                               mix(word(token + 1), shape(token + 2)),
                                                               mix(length, kind),
                                                               mix(mix(kind, next_case), shape(next + 1)),
                                                               mix(word(mark), word(token + 1))};
  Features features{};
  for (int i = 0; i < count(values); ++i) features[i] = static_cast<std::uint16_t>(mix(values[i], i));
  return features;
}

/// Calls `ends_sentence(features, token)` at each place in a paragraph where one could end, and returns the sentences.
template <class Decide>
std::vector<TokenRange> walk(const Document& document, Decide ends_sentence) {
  std::vector<TokenRange> sentences;
  for (const TokenRange paragraph : document.paragraphs) {
    int start = paragraph.begin;
    for (int token = start; token < paragraph.last(); ++token) {
      const int mark = terminal_before(document, {start, paragraph.end}, token);
      if (mark == nothing || !ends_sentence(features_of(document, paragraph, start, mark, token), token)) continue;
      sentences.push_back({start, token + 1});
      start = token + 1;
    }
    sentences.push_back({start, paragraph.end});
  }
  return sentences;
}

}  // namespace

void SentenceSplitter::train(const std::vector<const Document*>& documents, std::uint64_t seed) {
  std::vector<LinearExample> examples;
  for (const Document* document : documents) {
    const std::vector<int> sentence_of = index_by_token(document->sentences, document->size());
    walk(*document, [&](const Features& features, int token) {
      const bool ends = sentence_of[token] != sentence_of[token + 1];
      examples.push_back(LinearExample::yes_or_no({features.begin(), features.end()}, ends));
      return ends;
    });
  }
  model_ = LinearModel(buckets);
  model_.train(std::move(examples), {.epochs = 12, .rate = 0.3F}, seed);
}

std::vector<TokenRange> SentenceSplitter::split(const Document& document) const {
  return walk(document, [&](const Features& features, int) { return model_.score(features) > 0; });
}

}  // namespace reconcile
