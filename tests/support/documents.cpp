#include "documents.h"

#include <fmt/format.h>

#include "reconcile/mentions/extractor.h"
#include "reconcile/models/model.h"
#include "reconcile/syntax/conversion.h"

namespace reconcile::test {

Record parse(std::string source, Format format) {
  Record record{.location = {"test", 1}, .format = format, .number = 1, .source = std::move(source)};
  parse_record(record, Depth::all_layers);
  return record;
}

Document from_trees(std::string_view trees) {
  std::vector<std::string_view> pieces;
  std::vector<std::string_view> parts;
  split_on_spaces(trees, pieces);
  std::string conll;
  std::string opened;
  std::string_view speaker = "-";
  std::vector<NamedEntity> names;
  int depth = 0;
  int token = 0;
  for (const std::string_view piece : pieces) {
    if (depth == 0 && piece.ends_with(':')) {
      speaker = piece.substr(0, piece.size() - 1);
    } else if (piece.starts_with('(')) {
      opened += piece;
      ++depth;
    } else {
      const std::size_t closers = piece.find_last_not_of(')') + 1;
      split(piece.substr(0, closers), '/', parts);
      depth -= static_cast<int>(piece.size() - closers);
      conll += fmt::format("d 0 0 {} {} {}*{} - - - {} * -\n{}", parts.at(0), parts.at(1), opened,
                           piece.substr(closers), speaker, depth == 0 ? "\n" : "");
      const bool starts_phrase = !opened.empty();
      opened.clear();
      if (parts.size() > 2) {
        const NameType type = parse_name_type(parts[2]);
        if (names.empty() || names.back().range.end != token || names.back().type != type || starts_phrase)
          names.push_back({{token, token}, type});
        ++names.back().range.end;
      }
      ++token;
    }
  }
  Document document = parse(conll).document;
  document.named_entities = names;
  derive_layers(document);
  return document;
}

TokenRange find_span(const Document& document, std::string_view words) {
  const std::size_t mark = words.find('#');
  int wanted = mark == std::string_view::npos ? 1 : words[mark + 1] - '0';
  for (int begin = 0; begin < document.size(); ++begin) {
    for (int end = begin + 1; end <= document.size(); ++end) {
      if (document.phrase({begin, end}) == words.substr(0, mark) && --wanted == 0) return {begin, end};
    }
  }
  throw std::invalid_argument(fmt::format("no span '{}'", words));
}

std::vector<std::string> phrases(const Document& document, const std::vector<TokenRange>& ranges) {
  std::vector<std::string> texts;
  texts.reserve(ranges.size());
  for (const TokenRange range : ranges) texts.emplace_back(document.phrase(range));
  return texts;
}

std::string show(const Document& document, const Entities& entities) {
  std::vector<std::string> shown;
  for (const Entity& entity : entities) shown.push_back(join(phrases(document, mention_ranges({entity})), ", "));
  return join(shown, "; ");
}

Described::Described(std::string_view trees)
    : document(from_trees(trees)),
      context(document, built_in_lexicon()),
      mentions(describe_mentions(context, extract_elements(context))) {}

int Described::index(std::string_view words) const {
  const auto found = std::ranges::find(mentions, find_span(document, words), &Profile::range);
  if (found == mentions.end()) throw std::invalid_argument(fmt::format("'{}' is not a mention", words));
  return static_cast<int>(found - mentions.begin());
}

}  // namespace reconcile::test
