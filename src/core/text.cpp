#include "reconcile/core/text.h"

#include <fmt/format.h>
#include <utf8proc.h>

#include <algorithm>
#include <array>
#include <clocale>
#include <cstdlib>
#include <memory>
#if __has_include(<xlocale.h>)
#include <xlocale.h>
#endif

#include "reconcile/core/word.h"

namespace reconcile {
namespace {

utf8proc_ssize_t decode(std::string_view text, std::size_t offset, utf8proc_int32_t& value) {
  return utf8proc_iterate(reinterpret_cast<const utf8proc_uint8_t*>(text.data() + offset),
                          static_cast<utf8proc_ssize_t>(text.size() - offset), &value);
}

CharKind kind_of(utf8proc_int32_t value) {
  const utf8proc_category_t category = utf8proc_category(value);
  if (is_any(category, UTF8PROC_CATEGORY_LU, UTF8PROC_CATEGORY_LT)) return CharKind::upper;
  if (is_any(category, UTF8PROC_CATEGORY_LL, UTF8PROC_CATEGORY_LM, UTF8PROC_CATEGORY_LO)) return CharKind::lower;
  if (category >= UTF8PROC_CATEGORY_ND && category <= UTF8PROC_CATEGORY_NO) return CharKind::digit;
  if (category >= UTF8PROC_CATEGORY_PC && category <= UTF8PROC_CATEGORY_PO) return CharKind::punctuation;
  if (category >= UTF8PROC_CATEGORY_ZS && category <= UTF8PROC_CATEGORY_CC) return CharKind::space;
  if (value == 0x200B || value == 0xFEFF) return CharKind::space;
  if (category >= UTF8PROC_CATEGORY_MN && category <= UTF8PROC_CATEGORY_ME) return CharKind::mark;
  return category == UTF8PROC_CATEGORY_CF ? CharKind::mark : CharKind::symbol;
}

std::uint32_t code_points_in(std::string_view text) {
  return static_cast<std::uint32_t>(std::ranges::count_if(text, [](char c) { return (c & 0xC0) != 0x80; }));
}

char ascii_lower(char c) { return c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c; }

std::string normalised(std::string_view text, utf8proc_uint8_t* (*form)(const utf8proc_uint8_t*)) {
  if (std::ranges::all_of(text, [](unsigned char c) { return c < 0x80; })) return std::string(text);
  const std::unique_ptr<utf8proc_uint8_t, void (*)(void*)> result(
      form(reinterpret_cast<const utf8proc_uint8_t*>(std::string(text).c_str())), std::free);
  return result ? std::string(reinterpret_cast<const char*>(result.get())) : std::string(text);
}

}  // namespace

std::string_view trim(std::string_view text) {
  while (!text.empty() && is_ascii_space(text.front())) text.remove_prefix(1);
  while (!text.empty() && is_ascii_space(text.back())) text.remove_suffix(1);
  return text;
}

std::string_view take_line(std::string_view& text) {
  const std::size_t end = std::min(text.find('\n'), text.size());
  std::string_view line = text.substr(0, end);
  text.remove_prefix(std::min(end + 1, text.size()));
  if (line.ends_with('\r')) line.remove_suffix(1);
  return line;
}

void split(std::string_view text, char separator, std::vector<std::string_view>& fields) {
  fields.clear();
  std::size_t start = 0;
  for (std::size_t i = 0; i < text.size(); ++i) {
    if (text[i] != separator) continue;
    fields.emplace_back(text.data() + start, i - start);
    start = i + 1;
  }
  fields.push_back(text.substr(start));
}

void split_on_spaces(std::string_view text, std::vector<std::string_view>& fields) {
  fields.clear();
  for (std::size_t i = 0; i < text.size(); ++i) {
    const std::size_t start = i;
    while (i < text.size() && !is_ascii_space(text[i])) ++i;
    if (i > start) fields.push_back(text.substr(start, i - start));
  }
}

// Apple's library has no from_chars for floating point, and plain strtod follows the host program's locale.
template <>
std::optional<double> parse_number<double>(std::string_view text) {
  static const locale_t c_locale = newlocale(LC_ALL_MASK, "C", nullptr);
  if (text.empty() || is_ascii_space(text[0])) return std::nullopt;
  const std::string terminated(text);
  char* end = nullptr;
  const double number = strtod_l(terminated.c_str(), &end, c_locale);
  return end == terminated.c_str() + text.size() ? std::optional(number) : std::nullopt;
}

void require_utf8(std::string_view bytes, const Location& start) {
  for (std::size_t offset = 0; offset < bytes.size();) {
    utf8proc_int32_t value = static_cast<unsigned char>(bytes[offset]);
    const utf8proc_ssize_t size = value < 0x80 ? 1 : decode(bytes, offset, value);
    if (size < 0 || value == 0) {
      const std::string_view before = bytes.substr(0, offset);
      throw InputError({start.file, std::max<std::size_t>(start.line, 1) + std::ranges::count(before, '\n')},
                       fmt::format("byte {} of the line (0x{:02X}) is not UTF-8 text",
                                   offset - (before.rfind('\n') + 1) + 1, static_cast<unsigned char>(bytes[offset])),
                       fmt::format("convert it from its encoding, such as: iconv -f {} -t UTF-8 {}",
                                   value == 0 ? "UTF-16LE" : "WINDOWS-1252", shell_quote(start.file)));
    }
    offset += size;
  }
}

CodePoint look_up_code_point(std::string_view text, std::size_t offset) {
  static const auto ascii_kinds = [] {
    std::array<CharKind, 0x80> kinds{};
    for (int i = 0; i < 0x80; ++i) kinds[i] = kind_of(i);
    return kinds;
  }();
  if (const auto first = static_cast<unsigned char>(text[offset]); first < 0x80) return {first, 1, ascii_kinds[first]};
  utf8proc_int32_t value = 0;
  const utf8proc_ssize_t size = decode(text, offset, value);
  if (size <= 0) return {U'\uFFFD', 1, CharKind::symbol};
  return {static_cast<char32_t>(value), static_cast<int>(size), kind_of(value)};
}

std::string lower_case(std::string_view text) {
  std::string lower;
  lower.reserve(text.size());
  for (std::size_t offset = 0; offset < text.size();) {
    if (static_cast<unsigned char>(text[offset]) < 0x80) {
      lower += ascii_lower(text[offset++]);
      continue;
    }
    const CodePoint point = code_point_at(text, offset);
    utf8proc_uint8_t encoded[4];
    const auto value = static_cast<utf8proc_int32_t>(point.value == U'’' ? U'\'' : point.value);
    lower.append(reinterpret_cast<const char*>(encoded), utf8proc_encode_char(utf8proc_tolower(value), encoded));
    offset += point.size;
  }
  return lower;
}

std::string upper_case(std::string_view text) {
  std::string upper;
  for (std::size_t offset = 0; offset < text.size();) {
    const CodePoint point = code_point_at(text, offset);
    utf8proc_uint8_t encoded[4];
    upper.append(reinterpret_cast<const char*>(encoded),
                 utf8proc_encode_char(utf8proc_toupper(static_cast<utf8proc_int32_t>(point.value)), encoded));
    offset += point.size;
  }
  return upper;
}

WordId word_id(std::string_view word) {
  WordId id = hash_bytes("");
  for (const char c : word) {
    if (static_cast<unsigned char>(c) >= 0x80) return hash_bytes(lower_case(word));
    id = hash_next(id, ascii_lower(c));
  }
  return id;
}

bool has_letter_or_digit(std::string_view text) {
  for (std::size_t offset = 0; offset < text.size();) {
    const CodePoint point = code_point_at(text, offset);
    if (point.is_alphanumeric()) return true;
    offset += point.size;
  }
  return false;
}

std::vector<std::uint32_t> code_point_offsets(std::string_view text) {
  std::vector<std::uint32_t> offsets;
  for (std::uint32_t offset = 0; offset <= text.size(); ++offset) {
    if (offset == text.size() || (text[offset] & 0xC0) != 0x80) offsets.push_back(offset);
  }
  return offsets;
}

CodePoints::CodePoints(std::string_view text) : text_(text), before_block_{0} {
  for (std::size_t end = block; end <= text.size(); end += block)
    before_block_.push_back(before_block_.back() + code_points_in(text.substr(end - block, block)));
}

std::size_t CodePoints::operator()(std::uint32_t byte) const {
  return before_block_[byte / block] + code_points_in(text_.substr(byte - byte % block, byte % block));
}

std::string on_one_line(std::string_view text) {
  std::string line(trim(text));
  std::ranges::replace_if(line, is_ascii_space, ' ');
  line.erase(std::unique(line.begin(), line.end(), [](char a, char b) { return a == ' ' && b == ' '; }), line.end());
  return line.empty() ? "_" : line;
}

std::string composed(std::string_view text) { return normalised(text, utf8proc_NFC); }
std::string in_plain_letters(std::string_view text) { return normalised(text, utf8proc_NFKC); }

std::string printable(std::string_view text) {
  std::string out;
  for (std::size_t offset = 0; offset < text.size();) {
    const CodePoint point = code_point_at(text, offset);
    // A stray byte counts as in Latin-1, as some terminals would take it.
    const char32_t value = point.size == 1 ? static_cast<unsigned char>(text[offset]) : point.value;
    const bool is_control = value < 0x20 || (value >= 0x7F && value < 0xA0);
    if (!is_control || is_any(value, U'\n', U'\t')) {
      out += text.substr(offset, point.size);
    } else if (!text.substr(offset).starts_with("\r\n")) {
      out += is_any(value, U'\r', U'\f', U'\v', U'\x85') ? "\n" : "\uFFFD";
    }
    offset += point.size;
  }
  return out;
}

std::string shortened(std::string_view text) {
  std::string shown;
  std::size_t offset = 0;
  while (offset < std::min<std::size_t>(text.size(), 60)) {
    const CodePoint point = code_point_at(text, offset);
    shown += point.kind == CharKind::space ? " " : text.substr(offset, point.size);
    offset += point.size;
  }
  return offset < text.size() ? shown + "..." : shown;
}

std::string replaced(std::string_view text, std::string_view old, std::string_view replacement) {
  std::string result;
  for (std::size_t at = 0; (at = text.find(old)) != std::string_view::npos; text.remove_prefix(at + old.size()))
    result.append(text.substr(0, at)).append(replacement);
  return result.append(text);
}

std::string excerpt(std::string_view text) { return fmt::format("'{}'", shortened(text)); }

std::string shell_quote(std::string_view text) {
  const auto is_plain = [](char c) {
    return is_ascii_digit(c) || (ascii_lower(c) >= 'a' && ascii_lower(c) <= 'z') || is_any(c, '_', '-', '.', '/');
  };
  if (!text.empty() && std::ranges::all_of(text, is_plain)) return std::string(text);
  std::string quoted = "'";
  for (const char c : text) quoted += c == '\'' ? std::string("'\\''") : std::string(1, c);
  return quoted + "'";
}

}  // namespace reconcile
