#include "json_values.h"

#include <fmt/format.h>

#include "formats.h"

namespace reconcile {
namespace {

/// Returns whether a record is next.
bool skip_to_record(LineReader& lines, bool& in_array) {
  for (std::string_view bytes; !(bytes = lines.peek_bytes()).empty();) {
    const char c = bytes[0];
    if (c == '{') return true;
    if (c == (in_array ? ']' : '[')) {
      in_array = !in_array;
    } else if (!is_ascii_space(c) && !(in_array && c == ',')) {
      throw InputError(lines.location(), fmt::format("{} is not a JSON record", excerpt(take_line(bytes))),
                       R"(write an array of objects, such as [{"text": "..."}]; for plain text pass --from text)");
    }
    lines.skip_bytes(1);
  }
  if (in_array) throw InputError(lines.location(), "the JSON array is never closed", "see if the file was cut short");
  return false;
}

}  // namespace

std::optional<Record> take_json_value(LineReader& lines, bool& in_array) {
  if (!skip_to_record(lines, in_array)) return std::nullopt;
  Record record{.location = lines.location()};
  int depth = 0;
  bool in_string = false;
  bool is_escaped = false;
  for (std::string_view bytes; (record.source.empty() || depth > 0) && !(bytes = lines.peek_bytes()).empty();) {
    std::size_t size = 0;
    do {
      const char c = bytes[size++];
      if (c == '"' && !is_escaped) in_string = !in_string;
      is_escaped = c == '\\' && !is_escaped;
      if (!in_string) depth += c == '{' ? 1 : c == '}' ? -1 : 0;
    } while (depth > 0 && size < bytes.size());
    record.source += bytes.substr(0, size);
    lines.skip_bytes(size);
    if (record.source.size() > 6 * max_document_bytes) refuse_oversized(record.location);
  }
  // The parser says what is wrong with a record that is cut short.
  if (depth > 0) in_array = false;
  return record;
}

}  // namespace reconcile
