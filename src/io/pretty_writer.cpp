#include <fmt/format.h>

#include <set>

#include "formats.h"

namespace reconcile {
namespace {

std::string bracketed_text(const Document& document, const Entities& entities) {
  std::vector<std::pair<TokenRange, int>> mentions;
  for (int id = 0; id < count(entities); ++id) {
    for (const Mention& mention : entities[id])
      mentions.emplace_back(document.with_whole_contractions(mention.range), id + 1);
  }
  std::sort(mentions.begin(), mentions.end());
  std::vector<int> openings(document.size());
  std::vector<std::string> closings(document.size());
  for (const auto& [range, id] : mentions) {
    ++openings[range.begin];
    closings[range.last()].insert(0, fmt::format("]({})", id));
  }
  std::string out;
  std::uint32_t written = document.size() == 0 ? 0 : document.tokens[0].begin;
  for (int token = 0; token < document.size(); ++token) {
    if (!document.continues_contraction(token)) out += document.view({written, document.tokens[token].begin});
    out.append(openings[token], '[').append(document.surface(token)).append(closings[token]);
    written = document.tokens[token].end;
  }
  return out;
}

std::string describe(const Document& document, const Entity& entity) {
  constexpr std::size_t most_forms = 8;
  std::set<WordId> seen;
  std::vector<std::string> forms;
  for (const Mention& mention : entity) {
    const std::string form = on_one_line(document.phrase(mention.range));
    if (seen.insert(word_id(form)).second && forms.size() <= most_forms)
      forms.push_back(forms.size() == most_forms ? "..." : form);
  }
  return fmt::format("{} ({} mention{}): {}", entity_name(document, entity), entity.size(),
                     entity.size() == 1 ? "" : "s", join(forms, " | "));
}

}  // namespace

std::string write_pretty(const Record& record, const Resolution& found, const WriteOptions& /*options*/) {
  const Entities& entities = found.entities;
  std::string out;
  if (record.is_one_of_many || is_any(record.format, Format::conll, Format::conllu))
    out += fmt::format("==> {} <==\n", record.document.name);
  if (record.document.size() > 0) out += bracketed_text(record.document, entities) + "\n\n";
  if (entities.empty()) out += "No entities.\n";
  for (int id = 0; id < count(entities); ++id)
    out += fmt::format("{}. {}\n", id + 1, describe(record.document, entities[id]));
  return printable(out);
}

}  // namespace reconcile
