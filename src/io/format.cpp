#include "reconcile/io/format.h"

#include "formats.h"
#include "reconcile/io/html.h"

namespace reconcile {
namespace {

using enum Framing;

// The help, the completions and the errors all come from this table.
constexpr auto formats = std::to_array<FormatInfo>({
    {.name = "conll",
     .extensions = {".conll", "_conll"},
     .framing = columns,
     .parse = parse_conll,
     .write = write_conll,
     .lists_words = true},
    {.name = "conllu",
     .extensions = {".conllu"},
     .framing = columns,
     .parse = parse_conllu,
     .write = write_conllu,
     .lists_words = true},
    {.name = "e2e",
     .extensions = {".jsonlines"},
     .framing = json_lines,
     .parse = parse_e2e,
     .write = write_e2e,
     .lists_words = true},
    {.name = "jsonl",
     .extensions = {".jsonl", ".ndjson"},
     .framing = json_lines,
     .parse = parse_jsonl,
     .write = write_jsonl},
    {.name = "text", .extensions = {".txt"}, .parse = parse_text},
    {.name = "pretty", .extensions = {".txt"}, .write = write_pretty, .is_prose = true},
    {.name = "resolved", .extensions = {".txt"}, .write = write_rewritten, .is_prose = true},
    {.name = "html",
     .extensions = {".html", ".htm"},
     .parse = parse_text,
     .write = write_html,
     .head = [](const Record& first) { return html::page_head(first.document.name); },
     .shows_quotations = true,
     .markup = Markup::html},
    {.name = "entities",
     .extensions = {".entities.csv"},
     .write = write_entity_table,
     .head = entity_table_head,
     .shows_quotations = true},
    {.name = "quotations",
     .extensions = {".quotations.csv"},
     .write = write_quotation_table,
     .head = quotation_table_head,
     .shows_quotations = true},
    {.name = "markdown", .extensions = {".md", ".markdown"}, .parse = parse_text, .markup = Markup::markdown},
    {.name = "subtitles", .extensions = {".vtt", ".srt"}, .parse = parse_text, .markup = Markup::subtitles},
    {.name = "csv",
     .extensions = {".csv", ".tsv"},
     .framing = table,
     .parse = parse_row,
     .write = write_row,
     .head = row_table_head},
    {.name = "json", .extensions = {".json"}, .framing = json_lines, .parse = parse_jsonl},
    {.name = "brat", .extensions = {".ann"}, .framing = stand_off, .parse = parse_brat, .write = write_brat},
});

template <class Test>
std::optional<Format> first_format(Test test) {
  const auto found = std::ranges::find_if(formats, test);
  return found == formats.end() ? std::nullopt : std::optional(static_cast<Format>(found - formats.begin()));
}

std::vector<std::string_view> formats_with(auto function) {
  std::vector<std::string_view> names;
  for (const FormatInfo& format : formats) {
    if (format.*function != nullptr) names.push_back(format.name);
  }
  return names;
}

}  // namespace

const FormatInfo& info(Format format) { return formats.at(static_cast<std::size_t>(format)); }

std::optional<Format> format_named(std::string_view name) {
  return first_format([&](const FormatInfo& format) { return format.name == name; });
}

std::optional<Format> format_of_extension(std::string_view path) {
  const std::string lower = lower_case(path);
  const auto ends_it = [&](std::string_view extension) { return !extension.empty() && lower.ends_with(extension); };
  return first_format([&](const FormatInfo& format) { return std::ranges::any_of(format.extensions, ends_it); });
}

bool is_gzipped(std::string_view path) { return lower_case(path).ends_with(".gz"); }

std::optional<Format> format_of_input(std::string_view path) {
  return format_of_extension(is_gzipped(path) ? path.substr(0, path.rfind('.')) : path);
}

Format format_with(Markup markup) {
  if (markup == Markup::none) return Format::text;
  return first_format([&](const FormatInfo& format) { return format.markup == markup; }).value_or(Format::text);
}

std::vector<std::string_view> input_formats() { return formats_with(&FormatInfo::parse); }
std::vector<std::string_view> output_formats() { return formats_with(&FormatInfo::write); }

}  // namespace reconcile
