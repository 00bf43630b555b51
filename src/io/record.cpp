#include "reconcile/io/record.h"

#include "formats.h"

namespace reconcile {

void parse_record(Record& record, Depth depth) {
  require_utf8(record.source, record.location);
  switch (record.format) {
    case Format::conll:
      parse_conll(record, depth);
      break;
    case Format::conllu:
      parse_conllu(record, depth);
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
  }
  return {};
}

}  // namespace reconcile
