#include "drop_in_reader.h"

#include "reconcile/core/log.h"
#include "reconcile/io/conll_syntax.h"
#include "reconcile/io/lines.h"

namespace reconcile {
namespace {

std::string_view last_field(std::string_view line) {
  while (!line.empty() && is_any(line.back(), '\t', '\r', '\n')) line.remove_suffix(1);
  return line.substr(line.rfind('\t') + 1);
}

bool holds_document_end(std::string_view line) {
  for (std::size_t at = line.find('#'); at != std::string_view::npos; at = line.find('#', at + 1)) {
    if (is_conll_document_end(line.substr(at))) return true;
  }
  return false;
}

void read_body(LineReader& lines, BareDocument& document) {
  ChainBrackets brackets;
  bool warned = false;
  for (std::string_view line; !holds_document_end(line = lines.peek()); lines.advance()) {
    if (line.empty()) {
      log::warn("{}: the document has no '#end document' line; the file may be cut short", document.location.str());
      break;
    }
    if (line.find('\0') != std::string_view::npos) require_utf8(line, lines.location());
    if (trim(line).empty()) continue;
    if (line.starts_with('#') && !std::exchange(warned, true)) {
      log::warn("{}: this comment counts as a token, as it does for scorer.pl", lines.location().str());
    }
    brackets.read(last_field(line), document.lines++, lines.location());
  }
  document.entities = brackets.finish(document.location.file);
  document.discarded = brackets.discarded();
}

}  // namespace

std::vector<BareDocument> read_bare_documents(const std::string& path) {
  std::vector<BareDocument> documents;
  LineReader lines(path);
  for (std::string_view line; !(line = lines.peek()).empty(); lines.advance()) {
    if (line.find('\0') != std::string_view::npos) require_utf8(line, lines.location());
    if (const auto name = conll_document_name(line)) {
      documents.push_back({std::string(*name), lines.location()});
      lines.advance();
      read_body(lines, documents.back());
    }
  }
  if (documents.empty()) {
    throw InputError({lines.location().file}, "holds no documents: there is no '#begin document' line",
                     "this form reads CoNLL-2012 only; for other formats run 'reconcile score KEY RESPONSE'");
  }
  return documents;
}

}  // namespace reconcile
