#include "reconcile/analysis/errors.h"
#include "reconcile/core/json.h"
#include "reconcile/mentions/profile.h"

namespace reconcile {

std::string error_records(const DocumentPair& pair, const Lexicon& lexicon) {
  const Document& document = pair.record->document;
  const Context context(document, lexicon);
  const CodePoints code_point(document.original_text());
  const auto described = [&](TokenRange range) {
    const Profile mention = describe_mentions(context, {range})[0];
    const Span span = document.original_span(range);
    return Json{{"text", document.original_view(span)},  {"start", code_point(span.begin)},
                {"end", code_point(span.end)},           {"type", mention_type_names[mention.type()]},
                {"head", document.form(mention.head)},   {"sentence", mention.sentence},
                {"context", in_context(document, range)}};
  };
  std::string lines;
  const auto add_side = [&](std::string_view side, const LinkErrors& links, const MentionErrors& mentions) {
    const auto add = [&](std::string_view kind, TokenRange mention, const Json& antecedent) {
      lines += as_line({{"document", document.name},
                        {"genre", genre_of(document.name)},
                        {"error", side},
                        {"kind", kind},
                        {"mention", described(mention)},
                        {"antecedent", antecedent}});
    };
    for (const WrongLink& link : links.latest) add("link", link.anaphor, described(link.antecedent));
    for (const auto& [range, error] : mentions) {
      if (!is_any(error, MentionError::split, MentionError::merged)) add(mention_error_names[error], range, nullptr);
    }
  };
  ErrorAnalysis analysis;
  const auto [in_key, in_response] = analysis.add(pair, lexicon);
  add_side("recall", analysis.recall, in_key);
  add_side("precision", analysis.precision, in_response);
  return lines;
}

}  // namespace reconcile
