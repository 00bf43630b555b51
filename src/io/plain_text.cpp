#include "formats.h"
#include "reconcile/markup/markup.h"

namespace reconcile {
namespace {

void read_text(Record& record, std::string text, Markup markup, const std::vector<Span>& marked) {
  if (text.size() > max_document_bytes) refuse_oversized(record.location);
  Prose prose = prose_of(text, markup, record.location);
  fill_document(record.document, std::move(text), std::move(prose), markup, marked);
}

}  // namespace

void read_field(Record& record, std::string text, const std::vector<Span>& marked) {
  // A user's spans may lie in the markup.
  const Markup markup = marked.empty() ? markup_shown_by(text) : Markup::none;
  read_text(record, std::move(text), markup, marked);
}

void parse_text(Record& record, Depth /*depth*/) {
  record.document.name = record.location.file;
  read_text(record, std::move(record.source), info(record.format).markup, {});
}

std::string write_rewritten(const Record& record, const Resolution& found, const WriteOptions& options) {
  return rewritten(record.document, found, options.rewriting);
}

}  // namespace reconcile
