#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cmath>

#include "formats.h"
#include "reconcile/core/json.h"
#include "reconcile/core/parallel.h"
#include "reconcile/io/entity_summary.h"
#include "reconcile/rewrite/rewriter.h"

namespace reconcile {

namespace {

std::string rounded(float probability) { return Json(std::round(probability * 1e4) / 1e4).dump(); }

std::string as_json(std::string_view text) {
  const bool is_plain = std::ranges::none_of(text, [](unsigned char c) { return c < ' ' || c == '"' || c == '\\'; });
  return is_plain ? fmt::format("\"{}\"", text) : Json(text).dump();
}

std::string entity_json(const Document& document, const CodePoints& code_point, const Entity& entity, int id,
                        const WriteOptions& options) {
  const auto place = [&](Span span) {
    return fmt::format(R"("text":{},"start":{},"end":{})", as_json(document.view(span)), code_point(span.begin),
                       code_point(span.end));
  };
  std::vector<std::string> mentions;
  for (const Mention& mention : entity) {
    const Span span = document.span(mention.range);
    std::string& json =
        mentions.emplace_back(fmt::format(R"({{{},"byte_start":{},"byte_end":{},"type":"{}")", place(span), span.begin,
                                          span.end, mention_type_names[mention.type]));
    if (mention.probability) json += R"(,"probability":)" + rounded(*mention.probability);
    if (mention.confidence) json += R"(,"confidence":)" + rounded(*mention.confidence);
    if (options.with(ExtraField::alternatives)) {
      std::vector<std::string> alternatives;
      for (const auto& [range, probability] : mention.alternatives)
        alternatives.push_back(
            fmt::format(R"({{{},"probability":{}}})", place(document.span(range)), rounded(probability)));
      json += fmt::format(R"(,"alternatives":[{}])", join(alternatives, ","));
    }
    json += '}';
  }
  const EntitySummary summary(document, entity);
  const auto list = [](std::vector<std::string> texts) {
    for (std::string& text : texts) text = as_json(text);
    return join(texts, ",");
  };
  return fmt::format(R"({{"id":{},"name":{},"mentions":[{}],"type":"{}","aliases":[{}],"pronouns":[{}]{}}})", id,
                     as_json(summary.name), join(mentions, ","), summary.type, list(summary.aliases),
                     list(summary.pronouns), summary.members.empty() ? "" : fmt::format(R"(,"members":[{}])", fmt::join(summary.members, ",")));
}

std::string quotations_json(const Document& document, const CodePoints& code_point, const Resolution& found) {
  const auto id = [](int party) { return party == nothing ? "null" : std::to_string(party); };
  std::vector<std::string> listed;
  for (const auto& [range, speaker, addressee, probability] : found.listed_quotations()) {
    const Span span = document.span(range);
    listed.push_back(fmt::format(R"({{"start":{},"end":{},"speaker":{},"addressee":{},"probability":{}}})",
                                 code_point(span.begin), code_point(span.end), id(speaker), id(addressee),
                                 rounded(probability)));
  }
  return join(listed, ",");
}

}  // namespace

std::string write_error_record(const Record& record, std::string_view message) {
  Json json{{"id", record.location.str()}, {"error", message}};
  try {
    if (record.format == Format::jsonl) json["id"] = parse_json(record.source, record.location).at("id");
  } catch (const std::exception&) {
    // A record with no id, or too broken to read one from, goes by its place.
  }
  return as_line(json);
}

std::string write_jsonl(const Record& record, const Resolution& found, const WriteOptions& options) {
  const Entities& entities = found.entities;
  const Document& document = record.document;
  Json json{{"id", document.name}};
  if (record.format == Format::jsonl) {
    // Appended, since `update` would search the object for each key.
    Json own = parse_json(record.source, record.location);
    for (auto& [key, value] : own.get_ref<Json::object_t&>())
      (key == "id" ? json["id"] : json.get_ref<Json::object_t&>().emplace_back(key, nullptr).second) = std::move(value);
  }
  // Beside entities, it is our own field from an earlier run, and would not match the new ones.
  if (json.erase("entities") > 0 || options.with(ExtraField::resolved)) json.erase("resolved");
  const bool with_quotations = options.with(ExtraField::quotations);
  if (with_quotations || !record.quotations.empty()) json.erase("quotations");
  if (json["id"].is_null()) json["id"] = document.name;
  json["text"] = document.text;

  // Written by hand, since a tree of JSON values for a book's mentions costs more than finding them.
  const CodePoints code_point(document.text);
  std::vector<std::string> listed(with_quotations ? found.size() : count(entities) + found.group_bystanders);
  for_each_block(count(listed), 64, [&](int begin, int end) {
    for (int id = begin; id < end; ++id) listed[id] = entity_json(document, code_point, found.party(id), id, options);
  });
  std::string line = as_line(json);
  line.resize(line.rfind('}'));
  line += fmt::format(R"(,"entities":[{}])", join(listed, ","));
  if (with_quotations) line += fmt::format(R"(,"quotations":[{}])", quotations_json(document, code_point, found));
  if (options.with(ExtraField::resolved))
    line += R"(,"resolved":)" + as_json(rewrite_pronouns(document, found, options.rewrite_threshold));
  return line + "}\n";
}

}  // namespace reconcile
