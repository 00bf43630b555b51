#include "cleaning.h"

#include <unordered_set>

#include "reconcile/lexicon/word_lists.h"
#include "reconcile/text/vocabulary.h"

namespace reconcile {
namespace {

constexpr char32_t soft_hyphen = 0xAD;

/// The joiners are left, since they shape emoji and some scripts.
bool is_invisible(char32_t c) {
  return is_any(c, soft_hyphen, U'\u061C', U'\u200E', U'\u200F', U'\u2060') || (c >= 0x202A && c <= 0x202E) ||
         (c >= 0x2066 && c <= 0x2069);
}

/// The size of a terminal's control sequence, such as a colour code, or 0.
std::size_t control_sequence_size(std::string_view text) {
  if (text.starts_with("\x1B(B")) return 3;
  const std::size_t end = text.starts_with("\x1B[") ? text.find_first_not_of("0123456789;:?", 2) : text.size();
  return end < text.size() && text[end] >= '@' && text[end] <= '~' ? end + 1 : 0;
}

/// The size of the line break that starts a text, with the spaces round it; 0 if there is none.
std::size_t line_break_size(std::string_view text) {
  const std::size_t feed = text.find_first_not_of(" \t\r");
  if (feed == std::string_view::npos || text[feed] != '\n') return 0;
  return std::min(text.find_first_not_of(" \t", feed + 1), text.size());
}

std::string_view letters_at(std::string_view text, std::size_t begin) {
  std::size_t end = begin;
  for (CodePoint point; (point = code_point_at(text, end)).is_letter();) end += point.size;
  return text.substr(begin, end - begin);
}

std::string_view letters_before(std::string_view text, std::size_t end) {
  std::size_t begin = end;
  for (std::size_t at = end; at-- > 0;) {
    if ((text[at] & 0xC0) == 0x80) continue;
    if (!code_point_at(text, at).is_letter()) break;
    begin = at;
  }
  return text.substr(begin, end - begin);
}

/// Its words, and the pairs of them that a hyphen joins within a line.
std::unordered_set<WordId> spellings_in(std::string_view text) {
  std::unordered_set<WordId> spellings;
  for (std::size_t at = 0; at < text.size();) {
    const std::string_view word = letters_at(text, at);
    const std::size_t end = at + word.size();
    if (!word.empty()) spellings.insert(word_id(word));
    if (!word.empty() && code_point_at(text, end).value == '-')
      spellings.insert(mix(word_id(word), word_id(letters_at(text, end + 1))));
    at = end + code_point_at(text, end).size;
  }
  return spellings;
}

/// Whether the hyphen belongs to the word, as in "well-known", and is not only the printer's.
bool keeps_hyphen(std::string_view left, std::string_view right, const std::unordered_set<WordId>& spellings) {
  constexpr std::size_t shortest_part = 3;
  const std::string joined = std::string(left).append(right);
  if (spellings.contains(word_id(joined))) return false;
  if (spellings.contains(mix(word_id(left), word_id(right)))) return true;
  if (is_capitalised(right) && upper_case(left) != left) return true;
  if (is_common_word(joined)) return false;
  const auto is_word = [](std::string_view part) {
    return (part.size() >= shortest_part || classes_of(word_id(part)).has(WordClass::stop_word)) &&
           is_common_word(part);
  };
  return (is_word(left) || classes_of(word_id(left)).has(WordClass::prefix)) && is_word(right);
}

/// The run of backticks or tildes that starts a line, if it is long enough for a fence.
std::string_view fence_of(std::string_view line) {
  const std::string_view marks = line.substr(std::min(line.find_first_not_of(" \t>"), line.size()));
  if (!marks.starts_with("```") && !marks.starts_with("~~~")) return {};
  const std::string_view fence = marks.substr(0, marks.find_first_not_of(marks[0]));
  return marks.find(marks[0], fence.size()) == std::string_view::npos ? fence : std::string_view();
}

}  // namespace

void clean_characters(Prose& prose) {
  const std::string_view text = prose.text();
  std::vector<Prose::Change> changes;
  const auto change = [&](std::size_t at, std::size_t size, std::string_view replacement) {
    if (text.substr(at, size) != replacement)
      changes.push_back({span_of(text, text.substr(at, size)), std::string(replacement)});
    return size;
  };
  for (std::size_t at = 0; at < text.size();) {
    const bool is_ascii = text[at] >= ' ' && (text[at] & 0x80) == 0;
    if (is_ascii && (at + 1 == text.size() || (text[at + 1] & 0x80) == 0)) {
      ++at;
      continue;
    }
    const CodePoint point = code_point_at(text, at);
    std::size_t size = point.size;
    if (const std::size_t sequence = control_sequence_size(text.substr(at)); sequence > 0) {
      size = change(at, sequence, "");
    } else if (is_invisible(point.value)) {
      size = change(at, size + (point.value == soft_hyphen ? line_break_size(text.substr(at + size)) : 0), "");
    } else if (is_any(point.value, U'\f', U'\u2029')) {
      change(at, size, "\n\n");
    } else if (is_any(point.value, U'\u2010', U'\u2011')) {
      change(at, size, "-");
    } else if (point.is_letter()) {
      for (CodePoint mark; (mark = code_point_at(text, at + size)).kind == CharKind::mark && !is_invisible(mark.value);)
        size += mark.size;
      change(at, size, in_plain_letters(text.substr(at, size)));
    }
    at += size;
  }
  prose.change(changes);
}

void hide_fenced_code(Prose& prose) {
  const std::string_view text = prose.text();
  std::vector<Prose::Change> changes;
  std::string_view opening;
  for (std::string_view rest = text; !rest.empty();) {
    const std::string_view line = trim(take_line(rest));
    const std::string_view fence = fence_of(line);
    if (fence.empty()) continue;
    if (opening.empty()) {
      // A row of tildes is a rule, as plain text draws them between sections.
      if (fence[0] == '`' || fence.size() == 3) opening = fence;
    } else if (fence.starts_with(opening) && line.ends_with(fence)) {
      changes.push_back({{span_of(text, opening).begin, span_of(text, fence).end}, "\n"});
      opening = {};
    }
  }
  prose.change(changes);
}

void join_broken_words(Prose& prose) {
  const std::string_view text = prose.text();
  std::vector<Prose::Change> changes;
  std::unordered_set<WordId> spellings;
  for (std::size_t hyphen = 0; (hyphen = text.find('-', hyphen + 1)) != std::string_view::npos;) {
    const std::size_t gap = line_break_size(text.substr(hyphen + 1));
    if (gap == 0) continue;
    const std::string_view left = letters_before(text, hyphen);
    const std::string_view right = letters_at(text, hyphen + 1 + gap);
    // "Pre- and post-war" has a space of its own.
    if (left.empty() || right.empty() || is_any(right, "and", "or")) continue;
    if (spellings.empty()) spellings = spellings_in(text);
    const std::size_t kept = keeps_hyphen(left, right, spellings) ? 1 : 0;
    changes.push_back({span_of(text, text.substr(hyphen + kept, 1 + gap - kept))});
  }
  prose.change(changes);
}

}  // namespace reconcile
