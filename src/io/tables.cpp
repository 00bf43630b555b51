#include <fmt/format.h>

#include "formats.h"
#include "reconcile/io/entity_summary.h"

// The two CSV outputs.
namespace reconcile {
namespace {

/// A spreadsheet would run a cell that starts like a formula, so an apostrophe marks it as text.
std::string cell(std::string_view text) {
  const std::string_view start = trim(text).substr(0, 1);
  const bool is_formula = is_any(start, "=", "+", "-", "@") || text.starts_with('\t') || text.starts_with('\r');
  const std::string plain = (is_formula ? "'" : "") + std::string(text);
  return plain.find_first_of(",;\t\"\r\n") == std::string::npos ? plain
                                                                : fmt::format("\"{}\"", replaced(plain, "\"", "\"\""));
}

}  // namespace

std::string entity_table_head(std::string_view /*name*/) {
  return "document,id,name,aliases,type,pronouns,key,narrator,mentions,quotations\n";
}

std::string write_entity_table(const Record& record, const Resolution& found, const WriteOptions& /*options*/) {
  std::vector<int> speeches(found.size());
  for (const Utterance& quotation : found.listed_quotations()) {
    if (quotation.speaker != nothing) ++speeches[quotation.speaker];
  }
  std::string rows;
  for (int id = 0; id < found.size(); ++id) {
    const EntitySummary entity(record.document, found.party(id));
    rows += fmt::format("{},{},{},{},{},{},,{},{},{}\n", cell(record.document.name), id, cell(entity.name),
                        cell(join(entity.aliases, "|")), entity.type, join(entity.pronouns, "|"),
                        entity.is_narrator ? "yes" : "", found.party(id).size(), speeches[id]);
  }
  return rows;
}

std::string quotation_table_head(std::string_view /*name*/) {
  return "document,start,end,speaker,addressee,probability,text\n";
}

std::string write_quotation_table(const Record& record, const Resolution& found, const WriteOptions& /*options*/) {
  const Document& document = record.document;
  const CodePoints code_point(document.text);
  const std::vector<std::string> names = party_names(document, found);
  const auto name = [&](int party) { return party == nothing ? "" : cell(names[party]); };
  std::string rows;
  for (const auto& [range, speaker, addressee, probability] : found.listed_quotations()) {
    const Span span = document.span(range);
    rows += fmt::format("{},{},{},{},{},{:.4f},{}\n", cell(document.name), code_point(span.begin), code_point(span.end),
                        name(speaker), name(addressee), probability, cell(on_one_line(document.view(span))));
  }
  return rows;
}

}  // namespace reconcile
