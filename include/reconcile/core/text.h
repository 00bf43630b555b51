#pragma once

#include <algorithm>
#include <charconv>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "reconcile/core/error.h"

namespace reconcile {

constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";

constexpr bool is_ascii_digit(char c) { return c >= '0' && c <= '9'; }
constexpr bool is_ascii_space(char c) { return c == ' ' || (c >= '\t' && c <= '\r'); }

std::string_view trim(std::string_view text);

/// Removes the first line from `text` and returns it without its LF or CRLF.
std::string_view take_line(std::string_view& text);

/// Both reuse `fields`, since they run once a line.
void split(std::string_view text, char separator, std::vector<std::string_view>& fields);
void split_on_spaces(std::string_view text, std::vector<std::string_view>& fields);

template <class Strings>
std::string join(const Strings& parts, std::string_view separator) {
  std::string joined;
  std::string_view before;
  for (const auto& part : parts) {
    joined.append(before).append(part);
    before = separator;
  }
  return joined;
}

/// The number that is the whole of `text`.
template <class Number>
std::optional<Number> parse_number(std::string_view text) {
  Number number{};
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  if (error != std::errc{} || end != text.data() + text.size()) return std::nullopt;
  return number;
}

template <>
std::optional<double> parse_number<double>(std::string_view text);

/// Throws unless `bytes`, which begin at `start`, are UTF-8 text.
void require_utf8(std::string_view bytes, const Location& start);

enum class CharKind : unsigned char { upper, lower, digit, space, mark, symbol, punctuation };

struct CodePoint {
  char32_t value = 0;
  int size = 0;
  CharKind kind = CharKind::space;  ///< Letters of scripts without case count as `lower`.

  [[nodiscard]] bool is_letter() const { return kind == CharKind::upper || kind == CharKind::lower; }
  [[nodiscard]] bool is_alphanumeric() const { return is_letter() || kind == CharKind::digit; }
};

CodePoint look_up_code_point(std::string_view text, std::size_t offset);

/// The code point at a byte offset of valid UTF-8; past the end, a space of size 0.
inline CodePoint code_point_at(std::string_view text, std::size_t offset) {
  if (offset >= text.size()) return {};
  const char first = text[offset];
  if (first >= 'a' && first <= 'z') return {static_cast<char32_t>(first), 1, CharKind::lower};
  return first == ' ' ? CodePoint{U' ', 1, CharKind::space} : look_up_code_point(text, offset);
}

/// Also makes apostrophes straight.
std::string lower_case(std::string_view text);
std::string upper_case(std::string_view text);
inline bool is_capitalised(std::string_view word) { return code_point_at(word, 0).kind == CharKind::upper; }
bool has_letter_or_digit(std::string_view text);

/// The byte offset of each code point, and last the text's size.
std::vector<std::uint32_t> code_point_offsets(std::string_view text);

/// Turns byte offsets into code points. The text must outlive it.
class CodePoints {
 public:
  explicit CodePoints(std::string_view text);
  std::size_t operator()(std::uint32_t byte) const;

 private:
  static constexpr std::uint32_t block = 32;

  std::string_view text_;
  std::vector<std::uint32_t> before_block_;
};

/// With each run of white space made one space; "_" if there is nothing else.
std::string on_one_line(std::string_view text);

/// In Unicode's composed form, NFC.
std::string composed(std::string_view text);

/// The same with ligatures and other variant letters spelt out, NFKC.
std::string in_plain_letters(std::string_view text);

/// With the control characters that could drive a terminal replaced.
std::string printable(std::string_view text);

/// Cut short, with "...", if it is over 60 bytes.
std::string shortened(std::string_view text);

std::string replaced(std::string_view text, std::string_view old, std::string_view replacement);

/// Quotes a piece of the input for a message, cut short if it is long.
std::string excerpt(std::string_view text);

/// Makes `text` one word of a shell command.
std::string shell_quote(std::string_view text);

}  // namespace reconcile
