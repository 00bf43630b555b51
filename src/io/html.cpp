#include "reconcile/io/html.h"

#include <fmt/format.h>

#include <numeric>

#include "reconcile/core/resources.h"

namespace reconcile {
namespace html {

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
                           std::string_view side, const SpeechLabels& labels) {
  auto next = std::ranges::lower_bound(marks, passage.begin, {}, [](const Mark& mark) { return mark.range.begin; });
  std::vector<const Mark*> open;
  std::string out = "<p>";
  for (int token = passage.begin; token < passage.end; ++token) {
    if (const auto label = labels.find(token); label != labels.end()) out += label->second;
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
}  // namespace reconcile
