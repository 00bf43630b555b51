#include <fmt/format.h>

#include <numeric>
#include <utility>

#include "formats.h"
#include "reconcile/io/html.h"
#include "speech_drawing.h"

namespace reconcile {

namespace {

/// Where in the document an entity's mentions are.
std::string strip(const Document& document, const Entity& entity) {
  constexpr long places = 100;
  std::string path;
  long last = -1;
  for (const Mention& mention : entity) {
    const long place = places * mention.range.begin / document.size();
    if (std::exchange(last, place) != place) path += fmt::format("M{} 0h1v1h-1z", place);
  }
  return fmt::format(R"(<svg viewBox="0 0 {} 1" preserveAspectRatio="none" aria-hidden="true"><path d="{}"/></svg>)",
                     places, path);
}

std::string entity_list(const Document& document, const Entities& entities) {
  std::vector<int> order(entities.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, std::greater(), [&](int id) { return entities[id].size(); });
  std::string out =
      R"(<nav aria-label="Entities"><p class="help">Click to follow an entity. Then <kbd>n</kbd> and <kbd>p</kbd> step through its mentions, and <kbd>Esc</kbd> lets go.</p>)";
  for (const int id : order) {
    out += fmt::format(
        R"(<button class="c{}" data-e="{}" aria-pressed="false"><b>{}</b><span>{}</span><i>{}</i>{}</button>)"
        "\n",
        id % html::colours, id + 1, id + 1, html::escape(entity_name(document, entities[id])), entities[id].size(),
        strip(document, entities[id]));
  }
  return out + "</nav>\n";
}

}  // namespace

std::string write_html(const Record& record, const Resolution& found, const WriteOptions& /*options*/) {
  const Entities& entities = found.entities;
  const Document& document = record.document;
  std::vector<html::Mark> marks;
  for (int id = 0; id < count(entities); ++id) {
    const std::string name = shortened(entity_name(document, entities[id]));
    for (const Mention& mention : entities[id]) {
      std::string note = mention.probability ? fmt::format("{}, probability {:.2f}", name, *mention.probability) : name;
      for (const auto& [antecedent, because] : mention.explanation)
        note +=
            fmt::format("\nLinked to {}: {}", excerpt(on_one_line(document.phrase(antecedent))), join(because, ", "));
      marks.push_back({document.with_whole_contractions(mention.range), id, std::move(note)});
    }
  }
  html::sort_marks(marks);
  std::string out = fmt::format("<section class=\"resolved\"><h1>{}</h1>\n{}<article>\n", html::escape(document.name),
                                entity_list(document, entities));
  const std::vector<std::string> names = party_names(document, found);
  out += html::conversation_figure(found, names);
  const html::SpeechLabels labels = html::speech_labels(found, names);
  for (const TokenRange passage : html::passages(document, {&marks}))
    out += html::marked_passage(document, passage, marks, "", labels);
  return out + "</article></section>\n";
}

}  // namespace reconcile
