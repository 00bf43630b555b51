#include "reconcile/syntax/quotations.h"

#include "head_rules.h"
#include "reconcile/lexicon/word_lists.h"
#include "reconcile/syntax/tree.h"

namespace reconcile {
namespace {

/// A mark left open for longer is taken for a stray one.
constexpr int longest_quotation = 1500;
/// How far from its marks a quotation's reporting verb may be.
constexpr int reporting_reach = 40;

enum class Direction : std::uint8_t { none, opens, closes, either };

struct Mark {
  Direction direction = Direction::none;
  bool is_double = false;
};

Direction direction_of_straight_mark(const Document& document, int token) {
  const bool space_before = token == 0 || document.space_after(token - 1);
  if (space_before != document.space_after(token)) return space_before ? Direction::opens : Direction::closes;
  if (document.tags[token] == Tag::open_quote) return Direction::opens;
  return document.tags[token] == Tag::close_quote ? Direction::closes : Direction::either;
}

Mark mark_at(const Document& document, int token) {
  const WordId word = document.words[token];
  if (is_any(word, "“"_w, "``"_w, "«"_w, "„"_w)) return {Direction::opens, true};
  if (is_any(word, "”"_w, "''"_w, "»"_w)) return {Direction::closes, true};
  if (is_any(word, "‘"_w, "`"_w)) return {Direction::opens, false};
  if (word == "\""_w) return {direction_of_straight_mark(document, token), true};
  if (word != "'"_w) return {};
  const bool follows_word = token > 0 && !is_punctuation(document.tags[token - 1]);
  const bool is_apostrophe =
      follows_word && (document.tags[token] == Tag::POS ||
                       (!document.space_after(token - 1) && document.form(token - 1).ends_with("in")));
  if (is_apostrophe) return {};
  return {document.form(token) == "'" ? direction_of_straight_mark(document, token) : Direction::closes, false};
}

struct MarkedSpan {
  TokenRange range;
  bool continues = false;  ///< Into the next paragraph.
};

void find_spans(const Document& document, TokenRange paragraph, std::vector<MarkedSpan>& spans) {
  int open = nothing;
  bool is_double = false;
  for (int token = paragraph.begin; token < paragraph.end; ++token) {
    const Mark mark = mark_at(document, token);
    if (open != nothing && token - open > longest_quotation) open = nothing;
    if (mark.direction == Direction::none || (open != nothing && mark.is_double != is_double)) continue;
    if (open != nothing) {
      // A second opening mark shows a paragraph break that the input did not.
      const bool reopens = mark.direction == Direction::opens;
      spans.push_back({{open, reopens ? token : token + 1}, reopens});
      open = reopens ? token : nothing;
    } else if (mark.direction == Direction::opens || (mark.direction == Direction::either && mark.is_double)) {
      open = token;
      is_double = mark.is_double;
    }
  }
  if (open != nothing && paragraph.end < document.size() &&
      mark_at(document, paragraph.end).direction == Direction::opens) {
    spans.push_back({{open, paragraph.end}, true});
  }
}

class SpeakerFinder {
 public:
  SpeakerFinder(const Document& document, const std::vector<MarkedSpan>& spans)
      : document_(document),
        tree_(document),
        span_of_(index_by_token(spans, document.size())),
        sentence_of_(index_by_token(document.sentences, document.size())),
        paragraph_of_(index_by_token(document.paragraphs, document.size())) {}

  /// The subject of the nearest reporting verb outside the marks.
  [[nodiscard]] int reported(TokenRange quote) const {
    const int begin = document_.sentences[sentence_of_[quote.begin]].begin;
    const int end = document_.sentences[sentence_of_[quote.last()]].end;
    for (int distance = 1; distance <= reporting_reach; ++distance) {
      for (const int token : {quote.last() + distance, quote.begin - distance}) {
        if (token < begin || token >= end || span_of_[token] != nothing || !is_verb(document_.tags[token])) continue;
        if (!classes_of(lemma_id(document_, token)).has(WordClass::reporting_verb)) continue;
        if (const int subject = subject_of(token); subject != nothing && span_of_[subject] == nothing) return subject;
      }
    }
    return nothing;
  }

  /// For a quotation with no reporting verb: the last speaker goes on within a paragraph, and two take turns across
  /// them.
  [[nodiscard]] int implied(TokenRange quote, const std::vector<Quotation>& before) const {
    if (before.empty() || sentence_of_[quote.begin] - sentence_of_[before.back().range.last()] > 1) return nothing;
    const int paragraph = paragraph_of_[quote.begin];
    if (paragraph_of_[before.back().range.begin] == paragraph) return before.back().speaker;
    for (auto earlier = before.rbegin(); earlier != before.rend(); ++earlier) {
      const int distance = paragraph - paragraph_of_[earlier->range.begin];
      if (distance >= 2) return distance == 2 ? earlier->speaker : nothing;
    }
    return nothing;
  }

 private:
  [[nodiscard]] int subject_of(int verb) const {
    if (const int subject = tree_.subject(verb); subject != nothing) return subject;
    // Parsers take the inverted subject of "said Ann" for an object.
    const int object = tree_.child(verb, Relation::obj);
    if (object != nothing && verb > 0 && span_of_[verb - 1] != nothing) return object;
    const bool shares_subject = is_any(tree_.relation(verb), Relation::conj, Relation::advcl, Relation::xcomp);
    return shares_subject && tree_.head(verb) != nothing ? tree_.subject(tree_.head(verb)) : nothing;
  }

  const Document& document_;
  Tree tree_;
  std::vector<int> span_of_;
  std::vector<int> sentence_of_;
  std::vector<int> paragraph_of_;
};

}  // namespace

WordId lemma_id(const Document& document, int token) {
  if (!document.lemmas[token].empty()) return word_id(document.lemmas[token]);
  const WordId word = document.words[token];
  if (!is_verb(document.tags[token])) return word;
  if (conversion::is_be(word)) return "be"_w;
  if (word == "said"_w) return "say"_w;
  if (word == "told"_w) return "tell"_w;
  const std::string lower = lower_case(document.form(token));
  for (const std::string_view ending : {"s", "d", "ed", "ing"}) {
    const WordId stem = hash_bytes(std::string_view(lower).substr(0, lower.size() - ending.size()));
    if (lower.ends_with(ending) && classes_of(stem).has(WordClass::reporting_verb)) return stem;
  }
  return document.tags[token] == Tag::VBZ && lower.ends_with('s') ? hash_bytes(lower.substr(0, lower.size() - 1))
                                                                  : word;
}

std::vector<Quotation> find_quotations(const Document& document) {
  std::vector<MarkedSpan> spans;
  for (const TokenRange paragraph : document.paragraphs) find_spans(document, paragraph, spans);
  std::vector<Quotation> quotations;
  if (spans.empty()) return quotations;
  const SpeakerFinder speakers(document, spans);
  for (int i = 0; i < count(spans); ++i) {
    const bool is_continued = i > 0 && spans[i - 1].continues;
    int speaker = is_continued ? quotations.back().speaker : nothing;
    if (speaker == nothing) speaker = speakers.reported(spans[i].range);
    if (speaker == nothing && !is_continued) speaker = speakers.implied(spans[i].range, quotations);
    quotations.push_back({spans[i].range, speaker});
    for (int earlier = i - 1;
         earlier >= 0 && speaker != nothing && spans[earlier].continues && quotations[earlier].speaker == nothing;
         --earlier) {
      quotations[earlier].speaker = speaker;
    }
  }
  return quotations;
}

}  // namespace reconcile
