#include "reconcile/io/record.h"

#include <fmt/format.h>

#include "formats.h"
#include "reconcile/core/log.h"

namespace reconcile {

std::pair<std::string_view, int> name_and_part(std::string_view name) {
  const std::size_t close = name.rfind(')');
  if (!name.starts_with('(') || close == std::string_view::npos) return {name, 0};
  return {name.substr(1, close - 1),
          parse_number<int>(name.substr(name.find_last_not_of("0123456789") + 1)).value_or(0)};
}

std::string short_name(std::string_view name) {
  const auto [path, part] = name_and_part(name);
  return fmt::format("{}#{}", path.substr(path.rfind('/') + 1), part);
}

namespace {

void announce(const Record& record, std::string_view taken, std::string_view left) {
  if (!record.unread_coreference.empty()) {
    throw InputError(
        record.location,
        fmt::format("the document holds no coreference that can be read, but {}", record.unread_coreference),
        "convert it to CorefUD 1's Entity=, to CoNLL-2012 or to e2e JSON");
  }
  if (!taken.empty())
    log::write_once(log::Level::info, fmt::format(R"({}: taking "{}", not "{}")", record.location.file, taken, left));
}

}  // namespace

const Entities& key_of(const Record& record) {
  announce(record, record.key_field, record.prediction_field);
  return record.key;
}

const Entities& response_of(const Record& record) {
  announce(record, record.prediction_field, record.key_field);
  return record.prediction ? *record.prediction : record.key;
}

std::string opening_of(Format format, const Record& record, std::size_t documents_before, bool after_line_break) {
  if (documents_before == 0) return info(format).head != nullptr ? info(format).head(record) : "";
  return !info(format).is_prose ? "" : after_line_break ? "\n" : "\n\n";
}

void parse_record(Record& record, Depth depth) {
  require_utf8(record.source, record.location);
  info(record.format).parse(record, depth);
  if (record.document.text.size() > max_document_bytes) refuse_oversized(record.location);
}

std::string write_record(const Record& record, const Resolution& found, Format format, const WriteOptions& options) {
  return info(format).write(record, found, options);
}

}  // namespace reconcile
