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
  // Tags and times would drown the words.
  const bool shows_prose = is_any(document.original.markup, Markup::html, Markup::subtitles);
  const std::string_view text = shows_prose ? document.text : document.original_text();
  const std::vector<Span>& tokens = shows_prose ? document.tokens : document.original_tokens();
  std::string out;
  std::uint32_t written = document.size() == 0 ? 0 : span_of(text, trim(text)).begin;
  for (int token = 0; token < document.size(); ++token) {
    const bool is_spelt = !document.continues_contraction(token);
    if (is_spelt) out += Span{std::min(written, tokens[token].begin), tokens[token].begin}.of(text);
    out.append(openings[token], '[').append(is_spelt ? tokens[token].of(text) : "").append(closings[token]);
    written = tokens[token].end;
  }
  out += text.substr(written, std::max(written, span_of(text, trim(text)).end) - written);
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
