#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "reconcile/core/entities.h"

namespace reconcile {

struct Record;
struct WriteOptions;

/// A row of the table in format.cpp. Only the rows that other code singles out need a name here.
enum class Format : std::uint8_t {
  conll,
  conllu,
  e2e,
  jsonl,
  text,
  pretty,
  resolved,
  html,
  entities,
  quotations,
  markdown,
  subtitles,
  csv,
  json,
  brat
};

/// Scoring needs only words and coreference, and should not fail on a broken tree.
enum class Depth : std::uint8_t { coreference, all_layers };

/// How a file divides into documents: not at all, a line each, at comments as in CoNLL, or a row each. A stand-off
/// file is one document, whose text is in another file.
enum class Framing : std::uint8_t { whole_file, json_lines, columns, table, stand_off };

struct FormatInfo {
  std::string_view name;
  /// The first is given to outputs. If two formats have one, it means the earlier.
  std::array<std::string_view, 2> extensions;
  Framing framing = Framing::whole_file;
  /// Null for a format that is only written.
  void (*parse)(Record&, Depth) = nullptr;
  /// Null for a format that is only read.
  std::string (*write)(const Record&, const Resolution&, const WriteOptions&) = nullptr;
  /// What starts an output, given its first record.
  std::string (*head)(const Record&) = nullptr;
  bool is_prose = false;     ///< A blank line goes between documents.
  bool lists_words = false;  ///< It keeps the input's tokens, and needs no types or names of mentions.
  bool shows_quotations = false;
  Markup markup = Markup::none;
};

const FormatInfo& info(Format format);
std::optional<Format> format_named(std::string_view name);
std::optional<Format> format_of_extension(std::string_view path);
/// The same, under any ".gz".
std::optional<Format> format_of_input(std::string_view path);
bool is_gzipped(std::string_view path);
/// The format of a text with that markup.
Format format_with(Markup markup);
/// A file of text, with or without markup, that is one document and marks no coreference.
inline bool is_text(std::optional<Format> format) { return format && info(*format).framing == Framing::whole_file; }
std::vector<std::string_view> input_formats();
std::vector<std::string_view> output_formats();

}  // namespace reconcile
