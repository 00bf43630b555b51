#include "reconcile/io/reader.h"

#include "detection.h"

#include "formats.h"
#include "reconcile/core/log.h"
#include "reconcile/core/parallel.h"
#include "reconcile/io/conll_syntax.h"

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
    } else if (lines_ && !lines_->peek().empty()) {
      record = is_json(begun_.format) ? take_json_line() : take_document();
    } else if (!open_next_file()) {
      return std::nullopt;
    }
  }
  record->number = ++documents_;
  return record;
}

bool RecordReader::would_wait() { return lines_ && !owes_text_ && lines_->would_wait(); }

void RecordReader::skip_file() {
  lines_.reset();
  owes_text_ = false;
}

Record RecordReader::take_text() {
  owes_text_ = false;
  Record record = begun_;
  for (std::string_view line; !(line = lines_->peek()).empty(); lines_->advance()) {
    if (record.source.size() + line.size() > max_document_bytes) refuse_oversized({record.location.file});
    record.source += line;
  }
  if (!options_.format && record.format == Format::text) refuse_foreign_format(record.source, record.location.file);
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
    if (shown && options_.format != Format::text && trim(line).find('\r') != std::string_view::npos) {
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
  }
  if (first_prose && !shown) {
    throw InputError(*first_prose, fmt::format("this is not {}: the line has no columns", info(*stated).name),
                     "for plain text pass --from text, or rename the file");
  }
  return shown;
}

bool RecordReader::open_next_file() {
  if (next_file_ == files_.size()) return false;
  const std::string& path = files_[next_file_++];
  lines_.emplace(path);
  begun_ = {.location = lines_->location(), .is_one_of_many = files_.size() > 1};
  std::optional<Format> stated = options_.format ? options_.format : format_of_extension(path);
  if (stated && info(*stated).parse == nullptr)
    throw InputError({path}, fmt::format("{} is written, but not read", upper_case(info(*stated).name)),
                     "save it as plain text");
  const std::optional<Format> shown = read_preamble(stated);
  if (is_json(stated) && is_json(shown)) {
    // Other resolvers give either layout either extension. A record may have any further field, "text" too.
    const bool has_sentences = lines_->peek().find("\"sentences\"") != std::string_view::npos;
    if (!options_.format && !(stated == Format::e2e && has_sentences)) stated = shown;
  } else if (stated && shown && stated != shown && options_.format != Format::text) {
    throw InputError(lines_->location(), fmt::format("this is {}, not {}", info(*shown).name, info(*stated).name),
                     fmt::format("pass --from {}, or rename the file", info(*shown).name));
  }
  begun_.format = stated.value_or(shown.value_or(Format::text));
  owes_text_ = info(begun_.format).framing == Framing::whole_file;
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
      if (record->format == Format::text) {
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
