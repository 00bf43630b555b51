#include "reconcile/text/tokenizer.h"

#include <cctype>

#include "reconcile/lexicon/word_lists.h"

namespace reconcile {
namespace {

using Offset = std::size_t;

bool is_apostrophe(char32_t c) { return is_any(c, U'\'', U'’', U'`'); }

bool starts_url(std::string_view text) {
  return text.starts_with("http://") || text.starts_with("https://") || text.starts_with("www.");
}

/// The bytes at the end of a word that are a word of their own, as in "gon|na".
Offset fused_ending(WordId word) {
  if (is_any(word, "cannot"_w)) return 3;
  if (is_any(word, "gonna"_w, "wanna"_w, "gotta"_w, "outta"_w, "dont"_w, "didnt"_w, "doesnt"_w, "isnt"_w, "wasnt"_w,
             "couldnt"_w, "wouldnt"_w, "ive"_w, "youre"_w, "theyre"_w, "lemme"_w, "gimme"_w)) {
    return 2;
  }
  return is_any(word, "im"_w, "thats"_w, "theres"_w, "hes"_w, "shes"_w) ? 1 : 0;
}

/// Splits one run of characters that holds no space.
class ChunkSplitter {
 public:
  ChunkSplitter(std::string_view chunk, std::string_view following) : chunk_(chunk), following_(following) {}

  template <class Emit>
  void split(Emit emit) const {
    for (Offset begin = 0; begin < chunk_.size();) {
      Offset end = address_end(begin);
      if (end == begin && starts_word(begin)) {
        end = word_end(begin);
        if (const Offset cut = clitic_start(begin, end); cut > begin && cut < end) {
          emit(begin, cut);
          begin = cut;
        }
      } else if (end == begin) {
        end = symbol_end(begin);
      }
      emit(begin, end);
      begin = end;
    }
  }

 private:
  [[nodiscard]] CodePoint at(Offset offset) const { return code_point_at(chunk_, offset); }
  [[nodiscard]] std::string_view piece(Offset begin, Offset end) const { return chunk_.substr(begin, end - begin); }

  [[nodiscard]] Offset run_end(Offset offset) const {
    for (CodePoint point; (point = at(offset)).is_alphanumeric() || point.kind == CharKind::mark;) offset += point.size;
    return offset;
  }

  /// The end of a URL or e-mail address that starts here, else `begin`.
  [[nodiscard]] Offset address_end(Offset begin) const {
    constexpr Offset longest_mailbox = 64;
    const std::string_view rest = chunk_.substr(begin);
    const Offset sign = rest.substr(0, longest_mailbox).find_first_of("@,;:()<>\"");
    const bool is_email = sign != std::string_view::npos && rest[sign] == '@' && at(begin).is_alphanumeric() &&
                          rest.substr(sign, longest_mailbox).find('.') != std::string_view::npos;
    if (!is_email && !starts_url(rest)) return begin;
    Offset end = begin;
    int open_brackets = 0;
    for (Offset offset = begin; offset < chunk_.size();) {
      const CodePoint point = at(offset);
      open_brackets += (point.value == '(' ? 1 : 0) - (point.value == ')' ? 1 : 0);
      if (open_brackets < 0 || is_any(point.value, U'"', U'<', U'>', U']', U'”', U'’', U'—') ||
          (is_email && point.value == ','))
        break;
      offset += point.size;
      if (point.is_alphanumeric() || is_any(point.value, U'/', U')', U'=')) end = offset;
    }
    return end;
  }

  [[nodiscard]] bool starts_word(Offset begin) const {
    const CodePoint point = at(begin);
    if (point.is_alphanumeric()) return true;
    if (begin > 0 && point.value != '\'' && point.value != U'’') return false;
    const Offset next = begin + point.size;
    if (is_any(point.value, U'@', U'#')) return at(next).is_letter();
    if (point.value == '.') return at(next).kind == CharKind::digit;
    if (!is_any(point.value, U'\'', U'’')) return false;
    const std::string_view rest = piece(next, run_end(next));
    const bool is_decade = rest.size() == 3 && is_ascii_digit(rest[0]) && rest.ends_with("0s");
    return is_decade || is_any(rest, "s", "em", "cause", "til", "ll", "re", "ve");
  }

  /// Whether the mark at `end` joins the word before it to what follows.
  [[nodiscard]] bool joins(Offset begin, Offset segment, Offset end) const {
    const CodePoint mark = at(end);
    const CodePoint next = at(end + mark.size);
    if (mark.size == 0 || !next.is_alphanumeric()) return false;
    const bool between_digits = is_ascii_digit(chunk_[end - 1]) && next.kind == CharKind::digit;
    if (is_apostrophe(mark.value)) return next.is_letter();
    switch (mark.value) {
      case '.':
        return between_digits || (next.kind == CharKind::lower && !is_ascii_digit(chunk_[end - 1])) ||
               (end - segment <= 2 && run_end(end + 1) == end + 2 && next.is_letter());
      case ',':
        return between_digits && run_end(end + 1) == end + 4;
      case ':':
      case '/':
        return between_digits;
      case '&':
        return at(segment).kind == CharKind::upper && next.kind == CharKind::upper;
      case '_':
        return true;
      case '-':
        return segment == begin && next.is_letter() && classes_of(word_id(piece(begin, end))).has(WordClass::prefix);
      default:
        return false;
    }
  }

  [[nodiscard]] bool takes_full_stop(Offset begin, Offset segment, Offset end) const {
    if (at(end).value != '.' || (at(end + 1).value == '.' && at(end + 2).value == '.')) return false;
    const std::string_view word = piece(begin, end);
    const bool ends_paragraph = end + 1 == chunk_.size() && following_.empty();
    if (segment > begin && chunk_[segment - 1] == '.' && end - segment == 1 && at(segment).is_letter()) return true;
    if (word.size() == 1)
      return !ends_paragraph && (at(begin).kind == CharKind::upper ? word != "I" : is_any(word, "v", "p", "c"));
    const WordId id = word_id(piece(begin, end + 1));
    if (id == "no."_w) return !following_.empty() && is_ascii_digit(following_[0]);
    const WordClasses classes = classes_of(id);
    return classes.has(WordClass::abbreviation) || (classes.bits != 0 && is_capitalised(word));
  }

  [[nodiscard]] Offset word_end(Offset begin) const {
    Offset segment = begin;
    Offset end = run_end(begin + at(begin).size);
    while (joins(begin, segment, end)) {
      segment = end + at(end).size;
      end = run_end(segment);
    }
    return takes_full_stop(begin, segment, end) ? end + 1 : end;
  }

  [[nodiscard]] Offset clitic_start(Offset begin, Offset end) const {
    const std::string_view word = piece(begin, end);
    if (is_ascii_digit(word[0])) {
      const Offset unit = std::min(word.find_first_not_of("0123456789.,:"), word.size());
      if (classes_of(word_id(word.substr(unit))).has(WordClass::unit)) return begin + unit;
    }
    for (const std::string_view apostrophe : {"'", "’", "`"}) {
      const Offset mark = word.rfind(apostrophe);
      if (mark == std::string_view::npos || mark == 0) continue;
      const WordId ending = word_id(word.substr(mark + apostrophe.size()));
      if (ending == "t"_w && is_any(word[mark - 1], 'n', 'N')) return begin + mark - 1;
      if (is_any(ending, "s"_w, "m"_w, "d"_w, "ll"_w, "re"_w, "ve"_w)) return begin + mark;
    }
    return word.size() <= 7 && word != "IM" ? end - fused_ending(word_id(word)) : end;
  }

  [[nodiscard]] Offset symbol_end(Offset begin) const {
    constexpr char32_t joiner = 0x200D;
    for (const std::string_view face : {":)", ":(", ":-)", ":-(", ";)", ";-)", ":D", ":P"}) {
      if (chunk_.substr(begin) == face) return chunk_.size();
    }
    const CodePoint first = at(begin);
    const auto is_flag_letter = [](char32_t c) { return c >= 0x1F1E6 && c <= 0x1F1FF; };
    const auto continues = [&](CodePoint before, CodePoint point, Offset offset) {
      if (point.kind == CharKind::mark || (point.value >= 0x1F3FB && point.value <= 0x1F3FF)) return true;
      if (before.value == joiner) return point.kind == CharKind::symbol;
      if (is_flag_letter(first.value)) return is_flag_letter(point.value) && offset == begin + first.size;
      if (is_any(first.value, U'!', U'?')) return is_any(point.value, U'!', U'?');
      return point.value == first.value &&
             is_any(first.value, U'.', U'-', U'*', U'_', U'=', U'#', U'`', U'\'', U'~', U'>', U'<', U'+', U'$');
    };
    Offset end = begin + first.size;
    for (CodePoint before = first; end < chunk_.size() && continues(before, at(end), end); end += before.size)
      before = at(end);
    return end;
  }

  std::string_view chunk_;
  std::string_view following_;  ///< The rest of the paragraph, from its next word.
};

/// The first code between backticks, with them; or nothing. Old texts open quotations with backticks, but close none.
std::string_view find_code(std::string_view text) {
  constexpr Offset longest = 300;
  for (Offset begin = 0; (begin = text.find('`', begin)) != std::string_view::npos;) {
    const std::string_view rest = text.substr(begin, longest);
    const std::string_view marks = rest.substr(0, rest.find_first_not_of('`'));
    const Offset close = rest.find(marks, marks.size());
    const bool follows_word = begin > 0 && std::isalnum(static_cast<unsigned char>(text[begin - 1])) != 0;
    if (close != std::string_view::npos && !follows_word) {
      const Offset end = close + marks.size();
      const Offset word_after = end + (rest.substr(end).starts_with('s') ? 1 : 0);
      const bool is_padded_alike = is_ascii_space(rest[marks.size()]) == is_ascii_space(rest[close - 1]);
      const bool holds_quotation = marks.size() == 2 && rest.substr(0, close).find("''") != std::string_view::npos;
      if (is_padded_alike && !holds_quotation && !code_point_at(rest, word_after).is_alphanumeric())
        return rest.substr(0, end);
    }
    begin += marks.size();
  }
  return {};
}

void add_cut_token(Document& document, Span token, const std::vector<std::uint32_t>& cuts) {
  for (auto cut = std::ranges::upper_bound(cuts, token.begin); cut != cuts.end() && *cut < token.end; ++cut) {
    if (*cut > token.begin) document.add_token({token.begin, *cut});
    token.begin = *cut;
  }
  document.add_token(token);
}

void add_words(Document& document, Span part, const std::vector<std::uint32_t>& cuts) {
  const std::string_view text = std::string_view(document.text).substr(0, part.end);
  const auto skip = [&](Offset offset, bool spaces) {
    for (CodePoint point;
         offset < text.size() && ((point = code_point_at(text, offset)).kind == CharKind::space) == spaces;)
      offset += point.size;
    return offset;
  };
  for (Offset start = skip(part.begin, true); start < text.size();) {
    const Offset end = skip(start, false);
    const Offset next = skip(end, true);
    ChunkSplitter(text.substr(start, end - start), text.substr(next)).split([&](Offset from, Offset to) {
      add_cut_token(document, span_of(text, text.substr(start + from, to - from)), cuts);
    });
    start = next;
  }
}

}  // namespace

void tokenize(Document& document, Span paragraph, const std::vector<std::uint32_t>& cuts) {
  for (std::string_view found; !(found = find_code(document.view(paragraph))).empty();) {
    const Span code = span_of(document.text, found);
    add_words(document, {paragraph.begin, code.begin}, cuts);
    const auto cut = std::ranges::upper_bound(cuts, code.begin);
    cut != cuts.end() && *cut < code.end ? add_words(document, code, cuts) : document.add_token(code);
    paragraph.begin = code.end;
  }
  add_words(document, paragraph, cuts);
}

bool is_code(std::string_view token) {
  return token.starts_with('`') && token.ends_with('`') && token.find_first_not_of('`') != std::string_view::npos;
}

bool is_address(std::string_view token) {
  const Offset sign = token.find('@');
  return starts_url(token) || (sign > 0 && token.find('.', sign) != std::string_view::npos);
}

}  // namespace reconcile
