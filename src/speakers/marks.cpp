#include "reconcile/speakers/speeches.h"

// From quotation marks to the spans that are speech.
namespace reconcile::speakers {
namespace {

enum class Side : std::uint8_t { none, opens, closes, either };

struct Mark {
  Side side = Side::none;
  bool is_double = false;
};

bool is_dash(WordId word) { return is_any(word, "--"_w, "—"_w, "-"_w, "–"_w, "----"_w, "——"_w); }

Side side_of_straight(const Context& context, int token, TokenRange paragraph) {
  const Document& document = context.document;
  if (token == paragraph.begin) return Side::opens;
  if (token == paragraph.last()) return Side::closes;
  const bool space_before = document.space_after(token - 1);
  if (space_before != document.space_after(token)) return space_before ? Side::opens : Side::closes;
  return Side::either;
}

Mark mark_at(const Context& context, int token) {
  const Document& document = context.document;
  const WordId word = context.word(token);
  if (is_any(word, "“"_w, "``"_w, "«"_w, "„"_w)) return {Side::opens, true};
  if (is_any(word, "”"_w, "''"_w, "»"_w)) return {Side::closes, true};
  if (is_any(word, "‘"_w, "`"_w)) return {Side::opens, false};
  if (!is_any(word, "\""_w, "'"_w)) return {};
  const TokenRange paragraph = document.paragraphs[context.paragraph_of[token]];
  if (word == "\""_w) return {side_of_straight(context, token, paragraph), true};
  const bool follows_word = token > paragraph.begin && has_letter_or_digit(document.form(token - 1));
  const bool is_attached = follows_word && !document.space_after(token - 1);
  // As in "the boys' hats" and "goin' home".
  const bool is_apostrophe =
      follows_word && (context.tag(token) == Tag::POS || (is_attached && document.form(token - 1).ends_with("in")) ||
                       (is_attached && is_any(context.word(token - 1), "o"_w, "an"_w, "th"_w, "wi"_w, "t"_w)));
  if (is_apostrophe) return {};
  if (document.form(token) == "'") return {side_of_straight(context, token, paragraph), false};
  // A curly one before a word stands for a dropped letter.
  return {side_of_straight(context, token, paragraph) == Side::opens ? Side::none : Side::closes, false};
}

class MarkPairer {
 public:
  explicit MarkPairer(const Context& context) : context_(context) {}

  std::vector<TokenRange> pair_all() {
    const std::vector<TokenRange>& paragraphs = context_.document.paragraphs;
    for (int i = 0; i < count(paragraphs); ++i) {
      int token = paragraphs[i].begin;
      // Each paragraph of a long speech repeats the opening marks.
      for (const Opening& opening : open_) token += repeats(opening, token) ? 1 : 0;
      for (; token < paragraphs[i].end; ++token) read(token);
      while (!open_.empty() && !goes_on(paragraphs[i].end)) abandon(paragraphs[i].end);
    }
    std::sort(spans_.begin(), spans_.end());
    return std::move(spans_);
  }

 private:
  struct Opening {
    int token;
    bool is_double;
  };

  [[nodiscard]] bool repeats(const Opening& opening, int token) const {
    if (token >= context_.document.size()) return false;
    const Mark mark = mark_at(context_, token);
    return is_any(mark.side, Side::opens, Side::either) && mark.is_double == opening.is_double;
  }

  void read(int token) {
    constexpr std::size_t deepest = 4;
    const Mark mark = mark_at(context_, token);
    if (mark.side == Side::none) return;
    const bool matches = !open_.empty() && open_.back().is_double == mark.is_double;
    const bool matches_outer = open_.size() > 1 && !matches && mark.is_double;
    if (mark.side == Side::opens || (mark.side == Side::either && !matches && !matches_outer)) {
      if (mark.side == Side::either && !mark.is_double && context_.tag(token) != Tag::open_quote) return;
      // A second opening mark shows that the first was never closed.
      if (matches) abandon(token);
      if (open_.size() < deepest) open_.push_back({token, mark.is_double});
    } else if (matches || matches_outer) {
      if (matches_outer) open_.pop_back();
      spans_.push_back({open_.back().token, token + 1});
      open_.pop_back();
    }
  }

  /// Whether the innermost open span runs on into the paragraph that starts at `token`.
  [[nodiscard]] bool goes_on(int token) const {
    // Lines of verse are paragraphs with no marks of their own.
    constexpr int longest_verse = 300;
    int repeated = 0;
    for (const Opening& opening : open_) repeated += repeats(opening, token + repeated) ? 1 : 0;
    if (repeated > 0) return repeated == count(open_);
    for (int at = token; at < std::min(context_.document.size(), token + longest_verse); ++at) {
      const Mark mark = mark_at(context_, at);
      if (mark.side != Side::none && mark.is_double == open_.back().is_double)
        return mark.side == Side::closes && mark.is_double;
    }
    return false;
  }

  /// A double mark that lacks its partner holds to the end of its paragraph. A single one was an apostrophe.
  void abandon(int end) {
    const Opening opening = open_.back();
    open_.pop_back();
    const bool spans_paragraphs = context_.paragraph_of[opening.token] != context_.paragraph_of[end - 1];
    if ((opening.is_double || spans_paragraphs) && end - opening.token > 2) spans_.push_back({opening.token, end});
  }

  const Context& context_;
  std::vector<Opening> open_;
  std::vector<TokenRange> spans_;
};

bool reports(const Context& context, int token) {
  return is_verb(context.tag(token)) && classes_of(context.lemmas[token]).has(WordClass::reporting_verb);
}

bool is_speech(const Context& context, TokenRange range) {
  constexpr int longest_title = 14;
  const Document& document = context.document;
  if (!has_letter_or_digit(document.phrase(range))) return false;
  if (range.size() > longest_title + 2) return true;
  const TokenRange paragraph = document.paragraphs[context.paragraph_of[range.begin]];
  const int before = range.begin - 1;
  const bool is_set_off = range.begin == paragraph.begin || is_punctuation(context.tag(before)) ||
                          is_dash(context.word(before)) ||
                          (reports(context, before) && context.lemmas[before] != "call"_w);
  const bool ends_in_stop = !has_letter_or_digit(document.form(range.last() - 1));
  bool has_party = false;
  bool has_verb = false;
  int capitals = 0;
  int lower_case_words = 0;
  for (int token = range.begin + 1; token < range.last(); ++token) {
    const Pronoun pronoun = pronoun_of(context.word(token));
    has_party = has_party || (pronoun && pronoun.person() < 3 && is_pronoun(context.tag(token)));
    has_verb = has_verb || is_verb(context.tag(token));
    const bool is_minor = context.classes[token].has(WordClass::stop_word) && document.form(token).size() < 4;
    if (is_capitalised(document.form(token)) && context.word(token) != "i"_w) ++capitals;
    if (code_point_at(document.form(token), 0).kind == CharKind::lower && !is_minor) ++lower_case_words;
  }
  const bool is_title = capitals > 1 && lower_case_words == 0;
  bool has_tag = false;
  for (int token = range.end; token < std::min(paragraph.end, range.end + 5); ++token)
    has_tag = has_tag || reports(context, token);
  if (is_set_off && context.word(before) != "("_w)
    return ends_in_stop || has_tag || range == paragraph || (has_verb && !is_title);
  return !is_title && (has_party || (has_verb && ends_in_stop && is_capitalised(document.form(range.begin + 1))));
}

}  // namespace

bool Speeches::is_reporting(int token) const {
  return token >= 0 && token < context.document.size() && reports(context, token);
}

std::vector<Speech> find_speech_spans(const Context& context) {
  std::vector<Speech> speeches;
  std::vector<int> open;
  for (const TokenRange range : MarkPairer(context).pair_all()) {
    if (!is_speech(context, range)) continue;
    while (!open.empty() && !speeches[open.back()].range.contains(range)) open.pop_back();
    speeches.push_back({range, open.empty() ? nothing : open.back()});
    open.push_back(count(speeches) - 1);
  }
  return speeches;
}

}  // namespace reconcile::speakers
