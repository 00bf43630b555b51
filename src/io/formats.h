#pragma once

#include <filesystem>
#include <string>

#include "reconcile/io/record.h"

namespace reconcile {

void parse_conll(Record& record, Depth depth);
void parse_conllu(Record& record, Depth depth);
void parse_jsonl(Record& record);
std::string write_jsonl(const Record& record, const Entities& entities);
std::string write_pretty(const Record& record, const Entities& entities);
std::string write_conll(const Record& record, const Entities& entities);
std::string write_conllu(const Record& record, const Entities& entities);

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
