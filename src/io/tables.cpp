#include <fmt/format.h>

#include "formats.h"
#include "reconcile/io/entity_summary.h"
#include "reconcile/io/table.h"

// The two CSV outputs that list what was found.
namespace reconcile {

std::string entity_table_head(const Record& /*first*/) {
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
    rows += fmt::format("{},{},{},{},{},{},{},{},{},{}\n", text_cell(record.document.name), id, text_cell(entity.name),
                        text_cell(join(entity.aliases, "|")), entity.type, join(entity.pronouns, "|"),
                        text_cell(entity.key), entity.is_narrator ? "yes" : "", found.party(id).size(), speeches[id]);
  }
  return rows;
}

std::string quotation_table_head(const Record& /*first*/) {
  return "document,start,end,speaker,addressee,probability,text\n";
}

std::string write_quotation_table(const Record& record, const Resolution& found, const WriteOptions& /*options*/) {
  const Document& document = record.document;
  const CodePoints code_point(document.original_text());
  const std::vector<std::string> names = party_names(document, found);
  const auto name = [&](int party) { return party == nothing ? "" : text_cell(names[party]); };
  std::string rows;
  for (const auto& [range, speaker, addressee, probability] : found.listed_quotations()) {
    const Span span = document.original_span(range);
    rows += fmt::format("{},{},{},{},{},{:.4f},{}\n", text_cell(document.name), code_point(span.begin),
                        code_point(span.end), name(speaker), name(addressee), probability,
                        text_cell(on_one_line(document.phrase(range))));
  }
  return rows;
}

}  // namespace reconcile
