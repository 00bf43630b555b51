#pragma once

#include <filesystem>
#include <string>
#include <utility>

#include "reconcile/io/record.h"

namespace reconcile {

void parse_conll(Record& record, Depth depth);
void parse_conllu(Record& record, Depth depth);
void parse_jsonl(Record& record);
void parse_e2e(Record& record);
std::string write_jsonl(const Record& record, const Entities& entities, const WriteOptions& options);
std::string write_e2e(const Record& record, const Entities& entities);
std::string write_html(const Record& record, const Entities& entities);
std::string write_pretty(const Record& record, const Entities& entities);
std::string write_conll(const Record& record, const Entities& entities);
std::string write_conllu(const Record& record, const Entities& entities);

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
