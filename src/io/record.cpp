#include "reconcile/io/record.h"

#include <fmt/core.h>

#include "formats.h"
#include "reconcile/text/layout.h"

namespace reconcile {

std::string short_name(std::string_view name) {
  int part = 0;
  if (const std::size_t close = name.rfind(')'); name.starts_with('(') && close != std::string_view::npos) {
    part = parse_number<int>(name.substr(name.find_last_not_of("0123456789") + 1)).value_or(0);
    name = name.substr(1, close - 1);
  }
  return fmt::format("{}#{}", name.substr(name.rfind('/') + 1), part);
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
    case Format::text:
    case Format::pretty:
      record.document.name = record.location.file;
      record.document.text = std::move(record.source);
      segment_text(record.document);
      break;
  }
  if (record.document.text.size() > max_document_bytes) refuse_oversized(record.location);
}

std::string write_record(const Record& record, const Entities& entities, Format format) {
  switch (format) {
    case Format::conll:
      return write_conll(record, entities);
    case Format::conllu:
      return write_conllu(record, entities);
    case Format::jsonl:
      return write_jsonl(record, entities);
    case Format::text:
    case Format::pretty:
      return write_pretty(record, entities);
  }
  return {};
}

}  // namespace reconcile
