#pragma once

#include <optional>
#include <string>
#include <unordered_map>
#include <vector>

#include "reconcile/io/folders.h"
#include "reconcile/io/lines.h"
#include "reconcile/io/record.h"
#include "reconcile/io/table.h"

namespace reconcile {

/// Cuts files into documents one at a time, leaving them unparsed so that threads can share that work.
class RecordReader {
 public:
  RecordReader(const std::vector<std::string>& paths, InputOptions options);
  std::optional<Record> next();
  /// Whether `next` would wait for a pipe.
  bool would_wait();
  /// After `next` has thrown, lets it go on with the next file.
  void skip_file();

 private:
  bool open_next_file();
  std::optional<Format> read_preamble(std::optional<Format> stated);
  std::optional<Format> settle_format(std::optional<Format> stated);
  bool starts_json_values();
  std::optional<Record> take_record();
  std::optional<Record> take_row();
  std::optional<Record> take_element();
  Record take_document();
  Record take_text();
  std::optional<Record> take_json_line();

  InputOptions options_;
  std::vector<std::string> files_;
  std::size_t next_file_ = 0;
  std::size_t documents_ = 0;
  std::optional<LineReader> lines_;
  std::optional<TableReader> rows_;
  bool in_array_ = false;
  bool owes_text_ = false;  ///< A text file is one document even when it is empty.
  Record begun_;            ///< Holds the lines read while settling a file's format.
};

/// Refuses a document name met twice.
class NameRegister {
 public:
  void add(const std::string& name, const Location& where);

 private:
  std::unordered_map<std::string, Location> seen_;
};

/// Every document, parsed and without its source lines.
std::vector<Record> read_corpus(const std::vector<std::string>& paths, const InputOptions& options, Depth depth);

}  // namespace reconcile
