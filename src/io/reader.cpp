#include "reconcile/io/reader.h"

#include <fnmatch.h>

#include <filesystem>

#include "formats.h"
#include "reconcile/core/log.h"
#include "reconcile/core/parallel.h"
#include "reconcile/io/conll_syntax.h"

namespace reconcile {
namespace {

namespace fs = std::filesystem;

bool is_wanted(const fs::path& file, const fs::path& folder, const InputOptions& options) {
  if (file.filename().string().starts_with('.')) return false;
  if (options.include.empty()) {
    const std::optional<Format> format = format_of_extension(file.string());
    return format ? is_readable(*format) && format == options.format.value_or(*format)
                  : is_any(file.extension(), ".key", ".response");
  }
  const auto matches = [&](const fs::path& path) { return fnmatch(options.include.c_str(), path.c_str(), 0) == 0; };
  return matches(file.filename()) || matches(file.lexically_relative(folder)) || matches(file);
}

/// What a line proves about its file, if anything.
std::optional<Format> format_shown_by(std::string_view line) {
  if (conll_document_name(line)) return Format::conll;
  for (const std::string_view comment : {"# newdoc", "# sent_id", "# global.Entity", "# text ="}) {
    if (line.starts_with(comment)) return Format::conllu;
  }
  if (const std::string_view json = trim(line); json.starts_with('{') && trim(json.substr(1)).starts_with('"')) {
    const bool has_words =
        json.find("\"sentences\"") != std::string_view::npos && json.find("\"text\"") == std::string_view::npos;
    return has_words ? Format::e2e : Format::jsonl;
  }
  if (line.starts_with("1\t") && std::ranges::count(trim(line), '\t') == 9) return Format::conllu;
  return std::nullopt;
}

bool starts_document(std::string_view line, Format format) {
  return format == Format::conll ? conll_document_name(line).has_value() : line.starts_with("# newdoc");
}

bool is_content(std::string_view line) { return !line.starts_with('#') && !trim(line).empty(); }

}  // namespace

std::optional<Format> format_of_extension(std::string_view path) {
  const std::string lower = lower_case(path);
  if (lower.ends_with(".conll") || lower.ends_with("_conll")) return Format::conll;
  if (lower.ends_with(".conllu")) return Format::conllu;
  if (lower.ends_with(".jsonl")) return Format::jsonl;
  if (lower.ends_with(".jsonlines")) return Format::e2e;
  if (lower.ends_with(".html")) return Format::html;
  if (lower.ends_with(".txt") || lower.ends_with(".md")) return Format::text;
  return std::nullopt;
}

std::vector<std::string> find_files(const std::vector<std::string>& paths, const InputOptions& options) {
  std::vector<std::string> files;
  for (const std::string& path : paths) {
    if (!fs::is_directory(path)) {
      if (path != standard_stream && !fs::exists(path))
        throw InputError({path}, "no such file or folder", "check the path");
      files.push_back(path);
      continue;
    }
    const auto before = std::ssize(files);
    for (const fs::directory_entry& entry : fs::recursive_directory_iterator(path)) {
      if (entry.is_regular_file() && is_wanted(entry.path(), path, options)) files.push_back(entry.path());
    }
    if (std::ssize(files) == before) {
      throw InputError({path}, "the folder holds no documents",
                       "files are found by extension, or by --include GLOB; the formats are " + format_names.choices());
    }
    std::sort(files.begin() + before, files.end());
  }
  return files;
}

RecordReader::RecordReader(const std::vector<std::string>& paths, InputOptions options)
    : options_(std::move(options)), files_(find_files(paths, options_)) {}

std::optional<Record> RecordReader::next() {
  std::optional<Record> record;
  while (!record) {
    if (owes_text_) {
      record = take_text();
    } else if (lines_ && !lines_->peek().empty()) {
      record = is_any(begun_.format, Format::jsonl, Format::e2e) ? take_json_line() : take_document();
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
  record.is_one_of_many = files_.size() > 1;
  for (std::string_view line; !(line = lines_->peek()).empty(); lines_->advance()) {
    if (record.source.size() + line.size() > max_document_bytes) refuse_oversized({record.location.file});
    record.source += line;
  }
  return record;
}

std::optional<Record> RecordReader::take_json_line() {
  Record record{.location = lines_->location(), .format = begun_.format, .source = std::string(trim(lines_->peek()))};
  if (record.source.size() > max_source_bytes) refuse_oversized(record.location);
  lines_->advance();
  if (record.source.empty()) return std::nullopt;
  return record;
}

bool RecordReader::open_next_file() {
  if (next_file_ == files_.size()) return false;
  const std::string& path = files_[next_file_++];
  lines_.emplace(path);
  begun_ = {.location = lines_->location()};
  std::optional<Format> shown;
  for (std::string_view line; !(line = lines_->peek()).empty(); lines_->advance()) {
    require_utf8(line, lines_->location());
    shown = format_shown_by(line);
    if (shown && options_.format != Format::text && trim(line).find('\r') != std::string_view::npos) {
      throw InputError(lines_->location(), "its lines end in carriage returns alone",
                       "convert them with: tr '\\r' '\\n'");
    }
    if (shown || is_content(line)) break;
    begun_.source += line;
  }
  const std::optional<Format> stated = options_.format ? options_.format : format_of_extension(path);
  if (stated == Format::html) throw InputError({path}, "HTML is written, but not read", "save the page as plain text");
  // A record of either JSON format may have any further field, so what it shows is weaker evidence.
  const auto is_json = [](std::optional<Format> format) { return format == Format::jsonl || format == Format::e2e; };
  if (stated && shown && stated != shown && options_.format != Format::text &&
      !(is_json(options_.format) && is_json(shown)) &&
      !(stated == Format::e2e && lines_->peek().find("\"sentences\"") != std::string_view::npos)) {
    throw InputError(lines_->location(), fmt::format("this is {}, not {}", format_names[*shown], format_names[*stated]),
                     fmt::format("pass --from {}, or rename the file", format_names[*shown]));
  }
  begun_.format = stated.value_or(shown.value_or(Format::text));
  owes_text_ = begun_.format == Format::text;
  const std::string_view first = lines_->peek();
  const bool is_prose = !shown && is_content(first) && first.find('\t') == std::string_view::npos &&
                        !is_any(trim(first).back(), '-', ')') && !is_ascii_digit(trim(first).back());
  if (is_prose && is_any(begun_.format, Format::conll, Format::conllu)) {
    throw InputError(lines_->location(),
                     fmt::format("this is not {}: the line has no columns", format_names[begun_.format]),
                     "for plain text pass --from text, or rename the file");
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
