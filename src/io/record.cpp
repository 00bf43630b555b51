#include "reconcile/io/record.h"

#include <fmt/format.h>

#include "formats.h"
#include "reconcile/core/log.h"
#include "reconcile/io/html.h"
#include "reconcile/io/rewriter.h"
#include "reconcile/text/layout.h"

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

std::string opening_of(Format format, const std::string& name, std::size_t documents_before, bool after_line_break) {
  if (documents_before == 0) return format == Format::html ? html::page_head(name) : "";
  return is_any(format, Format::pretty, Format::resolved) ? after_line_break ? "\n" : "\n\n" : "";
}

void parse_record(Record& record, Depth depth) {
  require_utf8(record.source, record.location);
  switch (record.format) {
    case Format::conll:
      parse_conll(record, depth);
      break;
    case Format::conllu:
      parse_conllu(record, depth);
      break;
    case Format::jsonl:
      parse_jsonl(record);
      break;
    case Format::e2e:
      parse_e2e(record);
      break;
    default:
      record.document.name = record.location.file;
      record.document.text = std::move(record.source);
      segment_text(record.document);
      break;
  }
  if (record.document.text.size() > max_document_bytes) refuse_oversized(record.location);
}

std::string write_record(const Record& record, const Entities& entities, Format format, const WriteOptions& options) {
  switch (format) {
    case Format::e2e:
      return write_e2e(record, entities);
    case Format::resolved:
      return rewrite_pronouns(record.document, entities, options.rewrite_threshold);
    case Format::html:
      return write_html(record, entities);
    case Format::conll:
      return write_conll(record, entities);
    case Format::conllu:
      return write_conllu(record, entities);
    case Format::jsonl:
      return write_jsonl(record, entities, options);
    case Format::text:
    case Format::pretty:
      return write_pretty(record, entities);
  }
  return {};
}

}  // namespace reconcile
