#include "formats.h"
#include "reconcile/rewrite/rewriter.h"
#include "reconcile/text/layout.h"

namespace reconcile {

void parse_text(Record& record, Depth /*depth*/) {
  record.document.name = record.location.file;
  record.document.text = std::move(record.source);
  segment_text(record.document);
}

std::string write_rewritten(const Record& record, const Resolution& found, const WriteOptions& options) {
  return rewrite_pronouns(record.document, found, options.rewrite_threshold);
}

}  // namespace reconcile
