#include <fmt/format.h>

#include "reconcile/analysis/errors.h"
#include "reconcile/io/html.h"

namespace reconcile {
namespace {

std::vector<html::Mark> marks_of(const Entities& entities, const MentionErrors& errors,
                                 std::map<MentionError, int>& totals) {
  std::vector<html::Mark> marks;
  for (int id = 0; id < count(entities); ++id) {
    for (const TokenRange range : mention_ranges({entities[id]})) {
      html::Mark& mark = marks.emplace_back(html::Mark{range, id, fmt::format("entity {}", id + 1)});
      if (const auto error = errors.find(range); error != errors.end()) {
        mark.errors = mention_error_names[error->second];
        mark.note += fmt::format(": {}", mention_error_meanings[error->second]);
        ++totals[error->second];
      }
    }
  }
  html::sort_marks(marks);
  return marks;
}

}  // namespace

std::string error_page(const std::vector<DocumentPair>& pairs, const Lexicon& lexicon) {
  std::map<MentionError, int> totals;
  std::string sections;
  for (const DocumentPair& pair : pairs) {
    const Document& document = pair.record->document;
    const auto [in_key, in_response] = ErrorAnalysis().add(pair, lexicon);
    const std::vector<html::Mark> key = marks_of(pair.key, in_key, totals);
    const std::vector<html::Mark> response = marks_of(pair.response, in_response, totals);
    sections +=
        fmt::format(R"(<section class="analysis"><h1>{}</h1><div class="pair"><h2>Key</h2><h2>Response</h2></div>)",
                    html::escape(document.name));
    for (const TokenRange passage : html::passages(document, {&key, &response})) {
      sections += fmt::format("<div class=\"pair\">{}{}</div>", html::marked_passage(document, passage, key, "k"),
                              html::marked_passage(document, passage, response, "r"));
    }
    sections += "</section>\n";
  }
  std::string page = html::page_head("Errors") + "<form>Mark errors: ";
  for (int i = 0; i < count(mention_error_names.names); ++i) {
    const auto kind = static_cast<MentionError>(i);
    page += fmt::format(R"(<label title="{0}"><input type="checkbox" value="{1}" checked> {1} ({2})</label> )",
                        html::escape(mention_error_meanings[kind]), mention_error_names[kind], totals[kind]);
  }
  return page + "</form>\n" + sections;
}

}  // namespace reconcile
