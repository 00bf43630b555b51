#include "detection.h"

#include <fmt/format.h>

#include "reconcile/io/conll_syntax.h"

namespace reconcile {
namespace {

struct ForeignFormat {
  std::string_view start;
  std::string_view mark;  ///< Anywhere in the file.
  std::string_view name;
};

constexpr ForeignFormat foreign_formats[] = {
    {"<", "<COREF ", "MUC or OntoNotes SGML"}, {"<", "<markable", "MMAX2 XML"},
    {"<", "<word id=", "MMAX2 XML"},           {"<", "<mmax_project", "an MMAX2 project"},
    {"<", "<coreference>", "CoreNLP's XML"},   {"<", "<xmi:XMI", "UIMA XMI"},
    {"#FORMAT=WebAnno", "", "WebAnno TSV"},    {"MENTION\tT", "", "LitBank's stand-off annotation"},
    {"ID\tText\tPronoun", "", "GAP's table"}};

/// As "T1", a tab, and a type with offsets.
bool is_brat_line(std::string_view line) {
  const std::size_t tab = line.find('\t');
  return line.starts_with('T') && tab != std::string_view::npos && parse_number<int>(line.substr(1, tab - 1)) &&
         std::ranges::count(line, '\t') == 2;
}

bool ends_in_bracket_column(std::string_view line) {
  const std::size_t tab = line.rfind("\t(");
  return tab != std::string_view::npos && tab + 2 < line.size() && is_ascii_digit(line[tab + 2]) &&
         line.find_first_not_of("0123456789()|", tab + 1) == std::string_view::npos;
}

[[noreturn]] void refuse(const std::string& file, std::string_view name,
                         std::string_view cure = "convert it to CoNLL-2012, CoNLL-U or JSON Lines") {
  throw InputError({file}, fmt::format("this is {}, which is not read", name),
                   fmt::format("{}; to read it as prose anyway, pass --from text", cure));
}

}  // namespace

std::optional<Format> format_shown_by(std::string_view line) {
  if (conll_document_name(line)) return Format::conll;
  for (const std::string_view comment : {"# newdoc", "# sent_id", "# global.Entity", "# text ="}) {
    if (line.starts_with(comment)) return Format::conllu;
  }
  if (const std::string_view json = trim(line); json.starts_with('{') && trim(json.substr(1)).starts_with('"')) {
    const auto has = [&](std::string_view key) { return json.find(key) != std::string_view::npos; };
    const bool has_words = has("\"sentences\"") || has("\"tokens\"");
    return has("\"cased_words\"") || (has_words && !has("\"text\"")) ? Format::e2e : Format::jsonl;
  }
  if (line.starts_with("1\t") && std::ranges::count(trim(line), '\t') == 9) return Format::conllu;
  return std::nullopt;
}

bool is_content(std::string_view line) { return !line.starts_with('#') && !trim(line).empty(); }

bool is_prose(std::string_view line) {
  return is_content(line) && line.find('\t') == std::string_view::npos && !is_any(trim(line).back(), '-', ')') &&
         !is_ascii_digit(trim(line).back());
}

void refuse_foreign_start(std::string_view text, const std::string& file) {
  for (const auto& [start, mark, name] : foreign_formats) {
    if (text.starts_with(start) && text.find(mark) != std::string_view::npos) refuse(file, name);
  }
}

void refuse_wrapped_json(std::string_view start, const Location& where) {
  for (const std::string_view mark : {"//", "/*", "```"}) {
    if (trim(start).starts_with(mark))
      throw InputError(where, "a comment or a code fence comes before the JSON", "delete it, and any that follows");
  }
}

void refuse_foreign_format(std::string_view text, const std::string& file) {
  text = trim(text);
  refuse_foreign_start(text, file);
  std::string_view rest = text;
  if (is_brat_line(take_line(rest)))
    refuse(file, "brat's stand-off annotation", "give it a name that ends in .ann, beside its text in a .txt file");
  if (text.starts_with('{') || text.starts_with('[')) {
    const std::string_view inside = trim(text.substr(std::min(text.find('{'), text.size() - 1) + 1));
    if (inside.starts_with('"') && text.find_first_not_of("[{ \t\r\n") == text.find('"'))
      refuse(file, "JSON that is not one record a line", "pass --from json, or give it a name that ends in .json");
  }
  bool has_brackets = false;
  for (rest = text; !rest.empty();) {
    const std::string_view line = take_line(rest);
    if (is_content(line) && line.find('\t') == std::string_view::npos) return;
    has_brackets = has_brackets || ends_in_bracket_column(line);
  }
  if (has_brackets) refuse(file, "a table of words and chains with no '#begin document' line", "pass --from conll");
}

}  // namespace reconcile
