#include "reconcile/io/reader.h"

#include "detection.h"

#include "formats.h"
#include "json_values.h"
#include "reconcile/core/log.h"
#include "reconcile/core/parallel.h"
#include "reconcile/io/conll_syntax.h"
#include "reconcile/markup/markup.h"

namespace reconcile {
namespace {

bool is_json(std::optional<Format> format) { return format && info(*format).framing == Framing::json_lines; }

bool starts_document(std::string_view line, Format format) {
  return format == Format::conll ? conll_document_name(line).has_value() : line.starts_with("# newdoc");
}

}  // namespace

RecordReader::RecordReader(const std::vector<std::string>& paths, InputOptions options)
    : options_(std::move(options)), files_(find_files(paths, options_)) {}

std::optional<Record> RecordReader::next() {
  std::optional<Record> record;
  while (!record) {
    if (owes_text_) {
      record = take_text();
    } else if (in_array_ || (lines_ && !lines_->peek_bytes().empty())) {
      record = take_record();
    } else if (!open_next_file()) {
      return std::nullopt;
    }
  }
  record->number = ++documents_;
  record->text_field = options_.text_field;
  return record;
}

bool RecordReader::would_wait() {
  return lines_ && !owes_text_ && begun_.format != Format::json && lines_->would_wait();
}

void RecordReader::skip_file() {
  rows_.reset();
  lines_.reset();
  owes_text_ = in_array_ = false;
}

std::optional<Record> RecordReader::take_record() {
  if (rows_) return take_row();
  if (begun_.format == Format::json) return take_element();
  return is_json(begun_.format) ? take_json_line() : take_document();
}

std::optional<Record> RecordReader::take_row() {
  std::optional<TableReader::Row> row = rows_->next();
  if (!row) return std::nullopt;
  return Record{.location = row->location,
                .format = Format::csv,
                .source = std::move(row->source),
                .place = ++begun_.place,
                .table = rows_->table(),
                .cells = std::move(row->cells),
                .delimiter = rows_->table()->delimiter};
}

std::optional<Record> RecordReader::take_element() {
  std::optional<Record> record = take_json_value(*lines_, in_array_);
  if (!record) return std::nullopt;
  record->place = ++begun_.place;
  const bool lists_words = options_.text_field.empty() && format_shown_by(record->source) == Format::e2e;
  record->format = lists_words ? Format::e2e : Format::jsonl;
  // Its source may be written back as a line.
  if (lists_words) std::ranges::replace_if(record->source, is_ascii_space, ' ');
  return record;
}

Record RecordReader::take_text() {
  owes_text_ = false;
  Record record = begun_;
  for (std::string_view line; !(line = lines_->peek()).empty(); lines_->advance()) {
    if (record.source.size() + line.size() > max_document_bytes) refuse_oversized({record.location.file});
    record.source += line;
  }
  if (options_.format || !is_any(record.format, Format::text, Format::markdown)) return record;
  refuse_foreign_format(record.source, record.location.file);
  if (record.format == Format::text) record.format = format_with(markup_shown_by(record.source));
  return record;
}

std::optional<Record> RecordReader::take_json_line() {
  Record record{.location = lines_->location(), .format = begun_.format, .source = std::string(trim(lines_->peek()))};
  if (record.source.size() > max_source_bytes) refuse_oversized(record.location);
  lines_->advance();
  if (record.source.empty()) return std::nullopt;
  return record;
}

/// Moves past comments, and past stray lines before a CoNLL file's first document, to a line that may show the format.
std::optional<Format> RecordReader::read_preamble(std::optional<Format> stated) {
  constexpr std::size_t most_stray_lines = 20;
  std::optional<Location> first_prose;
  std::optional<Format> shown;
  for (std::string_view line; !(line = lines_->peek()).empty(); lines_->advance()) {
    shown = format_shown_by(line);
    if (shown && !is_text(options_.format) && trim(line).find('\r') != std::string_view::npos) {
      throw InputError(lines_->location(), "its lines end in carriage returns alone",
                       "convert them with: tr '\\r' '\\n'");
    }
    if (shown) break;
    const bool wants_columns = stated && info(*stated).framing == Framing::columns;
    if (wants_columns && is_prose(line)) {
      require_utf8(line, lines_->location());
      first_prose = first_prose.value_or(lines_->location());
      if (stated == Format::conllu || lines_->location().line > most_stray_lines) break;
    } else if (is_content(line)) {
      break;
    }
    begun_.source += line;
    if (begun_.source.size() > max_document_bytes) refuse_oversized({begun_.location.file});
  }
  if (first_prose && !shown) {
    throw InputError(*first_prose, fmt::format("this is not {}: the line has no columns", info(*stated).name),
                     "for plain text pass --from text, or rename the file");
  }
  return shown;
}

/// An array, or a record that its first line does not hold.
bool RecordReader::starts_json_values() {
  const std::string_view bytes = trim(lines_->peek_bytes());
  return bytes.starts_with('[') || (bytes.starts_with('{') && !trim(lines_->peek()).ends_with('}'));
}

std::optional<Format> RecordReader::settle_format(std::optional<Format> stated) {
  if (is_any(stated, Format::html, Format::subtitles, Format::csv, Format::brat)) return stated;
  if (stated == Format::json) {
    if (starts_json_values()) return stated;
    refuse_wrapped_json(lines_->peek_bytes(), lines_->location());
    stated = options_.format ? std::optional(Format::jsonl) : std::nullopt;
  }
  const std::optional<Format> shown = read_preamble(stated);
  if (is_json(shown) && !options_.text_field.empty() && (!stated || is_json(stated))) return Format::jsonl;
  if (is_json(stated) && is_json(shown)) {
    // Other resolvers give either layout either extension. A record may have any further field, "text" too.
    const bool has_sentences = lines_->peek().find("\"sentences\"") != std::string_view::npos;
    const bool is_chosen = options_.format && options_.format != Format::json;
    if (!is_chosen && !(stated == Format::e2e && has_sentences)) stated = shown;
  } else if (stated && shown && stated != shown && !is_text(options_.format)) {
    throw InputError(lines_->location(), fmt::format("this is {}, not {}", info(*shown).name, info(*stated).name),
                     fmt::format("pass --from {}, or rename the file", info(*shown).name));
  }
  return stated ? stated : shown;
}

bool RecordReader::open_next_file() {
  if (next_file_ == files_.size()) return false;
  const std::string& path = files_[next_file_++];
  rows_.reset();
  LineReader& lines = lines_.emplace(path);
  begun_ = {.location = lines.location(), .is_one_of_many = files_.size() > 1};
  const std::optional<Format> stated = options_.format ? options_.format : format_of_input(path);
  if (stated && info(*stated).parse == nullptr)
    throw InputError({path}, fmt::format("{} is written, but not read", upper_case(info(*stated).name)),
                     "save it as plain text");
  if (is_text(stated)) lines.limit_lines(max_document_bytes + byte_order_mark.size());
  if (stated == Format::csv) lines.limit_lines(2 * max_document_bytes);
  begun_.format = settle_format(stated).value_or(Format::text);
  owes_text_ = is_text(begun_.format) || begun_.format == Format::brat;
  if (begun_.format == Format::csv) {
    if (!options_.format && options_.text_field.empty()) refuse_foreign_start(lines.peek_bytes(), begun_.location.file);
    rows_.emplace(lines, options_.text_field.empty() ? "text" : options_.text_field,
                  "name the column that holds the text with --text-field; to read the file as prose, pass --from text");
  }
  return true;
}

Record RecordReader::take_document() {
  Record record = begun_;
  bool has_begun = false;
  for (std::string_view line; !(line = lines_->peek()).empty(); lines_->advance()) {
    // Files joined with cat keep their byte-order marks.
    if (line.starts_with(byte_order_mark)) line.remove_prefix(byte_order_mark.size());
    const bool is_start = starts_document(line, record.format);
    if (is_start && has_begun) break;
    has_begun = has_begun || is_start || is_content(line);
    if (line.starts_with("# global.Entity")) record.entity_fields = trim(line.substr(line.find('=') + 1));
    record.source += line;
    if (record.source.size() > max_source_bytes) refuse_oversized(record.location);
  }
  begun_ = {.location = lines_->location(), .format = record.format, .entity_fields = record.entity_fields};
  record.is_one_of_many = record.is_one_of_many || !lines_->peek().empty();
  return record;
}

void NameRegister::add(const std::string& name, const Location& where) {
  const auto [entry, is_new] = seen_.emplace(name, where);
  if (is_new) return;
  throw InputError(where, fmt::format("document {} was already read from {}", excerpt(name), entry->second.str()),
                   "keep one copy; in a folder, choose with --include, such as --include '*gold_conll'");
}

std::vector<Record> read_corpus(const std::vector<std::string>& paths, const InputOptions& options, Depth depth) {
  RecordReader reader(paths, options);
  NameRegister names;
  std::vector<Record> corpus;
  run_ordered([&]() -> Job {
    std::optional<Record> next = reader.next();
    if (!next) return {};
    return [&, record = std::make_shared<Record>(std::move(*next))]() -> OrderedStep {
      parse_record(*record, depth);
      if (is_text(record->format) || record->table) {
        throw InputError(
            {record->location.file},
            record->document.size() == 0 ? "holds no documents" : "is plain text, which marks no coreference",
            "give a conll, conllu or jsonl file; in a folder, choose files with --include");
      }
      std::string().swap(record->source);
      return [&, record] {
        names.add(record->document.name, record->location);
        corpus.push_back(std::move(*record));
      };
    };
  });
  if (corpus.empty()) throw InputError({join(paths, ", ")}, "holds no documents", "give a corpus that is not empty");
  return corpus;
}

}  // namespace reconcile
