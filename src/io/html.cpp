#include "reconcile/io/html.h"

#include <fmt/format.h>

#include <numeric>

#include "formats.h"
#include "reconcile/core/resources.h"

namespace reconcile {
namespace html {
namespace {

constexpr int colours = 10;

}  // namespace

std::string escape(std::string_view text) {
  std::string out;
  for (const char c : text) {
    if (is_any(c, '&', '<', '>', '"', '\'')) {
      out += fmt::format("&#{};", static_cast<int>(c));
    } else {
      out += static_cast<unsigned char>(c) < ' ' && !is_ascii_space(c) ? ' ' : c;
    }
  }
  return out;
}

std::string page_head(std::string_view title) {
  return fmt::format(R"(<!DOCTYPE html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{}</title>
<style>{}</style>
<script>{}</script>
)",
                     escape(title), find_resource("data/page.css").value(), find_resource("data/page.js").value());
}

void sort_marks(std::vector<Mark>& marks) {
  std::stable_sort(marks.begin(), marks.end(), [](const Mark& a, const Mark& b) { return a.range < b.range; });
}

std::vector<TokenRange> passages(const Document& document, const std::vector<const std::vector<Mark>*>& marks) {
  constexpr int longest_passage = 250;
  std::vector<int> covering(document.size() + 1);
  for (const std::vector<Mark>* side : marks) {
    for (const Mark& mark : *side) {
      ++covering[mark.range.begin + 1];
      --covering[mark.range.end];
    }
  }
  std::partial_sum(covering.begin(), covering.end(), covering.begin());
  const std::vector<int> paragraph_of = index_by_token(document.paragraphs, document.size());
  std::vector<TokenRange> found;
  for (const TokenRange sentence : document.sentences) {
    const bool breaks = found.empty() || paragraph_of[sentence.begin] != paragraph_of[sentence.begin - 1] ||
                        found.back().size() > longest_passage;
    if (breaks && covering[sentence.begin] == 0) found.push_back(sentence);
    found.back().end = sentence.end;
  }
  return found;
}

std::string marked_passage(const Document& document, TokenRange passage, const std::vector<Mark>& marks,
                           std::string_view side) {
  auto next = std::ranges::lower_bound(marks, passage.begin, {}, [](const Mark& mark) { return mark.range.begin; });
  std::vector<const Mark*> open;
  std::string out = "<p>";
  for (int token = passage.begin; token < passage.end; ++token) {
    for (; next != marks.end() && next->range.begin == token; ++next) {
      out += fmt::format(R"(<span class="m c{}" data-e="{}{}" title="{}"{}>)", next->entity % colours, side,
                         next->entity + 1, escape(next->note),
                         next->errors.empty() ? "" : fmt::format(R"( data-errors="{}")", next->errors));
      open.push_back(&*next);
    }
    out += escape(document.surface(token));
    // Elements cannot cross, so a mention that another crosses stays open until that one ends.
    for (; !open.empty() && open.back()->range.last() <= token; open.pop_back())
      out += fmt::format("<sub>{}</sub></span>", open.back()->entity + 1);
    if (token < passage.last() && document.space_after(token)) out += ' ';
  }
  return out + "</p>\n";
}

}  // namespace html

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

std::string write_html(const Record& record, const Entities& entities, const WriteOptions& /*options*/) {
  const Document& document = record.document;
  std::vector<html::Mark> marks;
  for (int id = 0; id < count(entities); ++id) {
    const std::string name = shortened(entity_name(document, entities[id]));
    for (const Mention& mention : entities[id]) {
      marks.push_back({document.with_whole_contractions(mention.range), id,
                       mention.probability ? fmt::format("{}, probability {:.2f}", name, *mention.probability) : name});
    }
  }
  html::sort_marks(marks);
  std::string out = fmt::format("<section class=\"resolved\"><h1>{}</h1>\n{}<article>\n", html::escape(document.name),
                                entity_list(document, entities));
  for (const TokenRange passage : html::passages(document, {&marks}))
    out += html::marked_passage(document, passage, marks, "");
  return out + "</article></section>\n";
}

}  // namespace reconcile
