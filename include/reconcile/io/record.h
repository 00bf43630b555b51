#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "reconcile/core/document.h"
#include "reconcile/core/entities.h"
#include "reconcile/core/error.h"
#include "reconcile/io/format.h"
#include "reconcile/rewrite/rewriter.h"

namespace reconcile {

/// The header of a CSV file.
struct Table {
  std::vector<std::string> columns;
  char delimiter = ',';
  int main_column = 0;  ///< The one that was looked for.
};

/// One document of an input: its lines as read and, once parsed, what they hold.
struct Record {
  Location location;
  Format format = Format::conll;
  std::size_t number = 0;     ///< Its place among the documents of the run, from 1.
  std::string source;         ///< Kept so that a writer can pass through what we do not read.
  std::string entity_fields;  ///< CoNLL-U's `global.Entity`, which holds for the rest of a file.
  std::size_t place = 0;      ///< Among the rows of its table or the elements of its array, from 1.
  std::string text_field;     ///< The key or column that the user has named for the text, if any.
  std::shared_ptr<const Table> table;
  std::vector<std::string> cells;
  char delimiter = ',';  ///< For writing it as a row.

  bool is_one_of_many = true;
  std::string id_prefix;         ///< Keeps CoNLL-U entity ids apart between the files of an output folder.
  bool is_unnamed = false;       ///< The document goes by its file's name, for want of its own.
  bool is_dialect = false;       ///< Another resolver's JSON, which is written back in our own layout.
  std::vector<int> empty_nodes;  ///< For each of CoNLL-U's, the token that it stands before.

  Document document;
  Entities key;
  std::optional<Entities> prediction;  ///< A system's chains, where a JSON record has them beside the key's.
  std::string_view key_field;          ///< The names of those two in the record, if it has both.
  std::string_view prediction_field;
  std::vector<Utterance> quotations;                  ///< A JSON record's own, whose people are places in `key`.
  std::string unread_coreference;                     ///< What was seen in place of chains that we can read.
  std::optional<std::vector<TokenRange>> candidates;  ///< A JSON record's own "mentions".
};

/// The record's chains, as a key or as a system's response. Throws if they are in a notation that we cannot read, and
/// says which field it took if there are two.
const Entities& key_of(const Record& record);
const Entities& response_of(const Record& record);

/// `(bc/cnn/00/x); part 001` becomes `x#1`: what survives of a document's name in a change of format.
std::string short_name(std::string_view name);
std::pair<std::string_view, int> name_and_part(std::string_view name);

/// A document's name as that of its brat files, from which it is read back.
std::string brat_stem(std::string_view name);

/// Fills `document` and `key` from `source`.
void parse_record(Record& record, Depth depth);

enum class ExtraField : std::uint8_t { resolved, alternatives, quotations, edits, explanation };
inline constexpr auto extra_field_names =
    names_of<ExtraField>("resolved", "alternatives", "quotations", "edits", "explanation");

struct WriteOptions {
  std::vector<ExtraField> extra_fields;
  RewriteOptions rewriting;

  [[nodiscard]] bool with(ExtraField field) const { return std::ranges::count(extra_fields, field) > 0; }
};

/// Whether writing in this way shows the quotations.
inline bool shows_quotations(Format format, const WriteOptions& options) {
  return info(format).shows_quotations || options.with(ExtraField::quotations);
}

/// The record with `found` as its coreference.
std::string write_record(const Record& record, const Resolution& found, Format format,
                         const WriteOptions& options = {});

/// What goes before a document in an output: the head of a page, or a blank line between texts.
std::string opening_of(Format format, const Record& record, std::size_t documents_before, bool after_line_break);

/// A JSON line that stands in for a record that failed.
std::string write_error_record(const Record& record, std::string_view message);

}  // namespace reconcile
