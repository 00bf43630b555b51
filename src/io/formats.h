#pragma once

#include <filesystem>
#include <string>
#include <utility>

#include "reconcile/io/record.h"

namespace reconcile {

using Parser = void(Record&, Depth);
using Writer = std::string(const Record&, const Resolution&, const WriteOptions&);
Parser parse_conll, parse_conllu, parse_e2e, parse_jsonl, parse_text, parse_row, parse_brat;
Writer write_conll, write_conllu, write_e2e, write_jsonl, write_pretty, write_rewritten, write_html, write_entity_table,
    write_quotation_table, write_row, write_brat;
using Head = std::string(const Record&);
Head entity_table_head, quotation_table_head, row_table_head;

/// Fills a document from a text that is a field of a record, and may itself be a web page or subtitles.
void read_field(Record& record, std::string text, const std::vector<Span>& marked = {});
/// The JSON list.
std::string entities_json(const Document& document, const Resolution& found, const WriteOptions& options);

/// Undoes the Treebank's escapes, such as -LRB-.
std::string_view unescape_word(std::string_view word);

/// Annotation makes a corpus file many times the size of its text.
constexpr std::size_t max_source_bytes = 48 * max_document_bytes;

[[noreturn]] inline void refuse_oversized(const Location& where) {
  throw InputError(where, "the document is over the limit of 16 MiB of text", "split it into several documents");
}

/// For a document whose file gives it no name.
inline std::string default_name(const Record& record) {
  return std::filesystem::path(record.location.file).stem().string();
}

/// Both formats write one of these in a column that they leave empty.
inline bool is_placeholder(std::string_view cell) { return is_any(cell, "", "-", "_"); }

}  // namespace reconcile
