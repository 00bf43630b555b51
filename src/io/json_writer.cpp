#include <fmt/format.h>

#include <cmath>

#include "formats.h"
#include "reconcile/core/json.h"
#include "reconcile/core/parallel.h"
#include "reconcile/rewrite/rewriter.h"

namespace reconcile {

namespace {

std::string rounded(float probability) { return Json(std::round(probability * 1e4) / 1e4).dump(); }

std::string as_json(std::string_view text) {
  const bool is_plain = std::ranges::none_of(text, [](unsigned char c) { return c < ' ' || c == '"' || c == '\\'; });
  return is_plain ? fmt::format("\"{}\"", text) : Json(text).dump();
}

std::string entity_json(const Document& document, const std::vector<std::uint32_t>& byte_at, const Entity& entity,
                        int id, const WriteOptions& options) {
  const auto code_point = [&](std::uint32_t byte) { return std::ranges::lower_bound(byte_at, byte) - byte_at.begin(); };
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
    if (options.with(ExtraField::alternatives)) {
      std::vector<std::string> alternatives;
      for (const auto& [range, probability] : mention.alternatives)
        alternatives.push_back(
            fmt::format(R"({{{},"probability":{}}})", place(document.span(range)), rounded(probability)));
      json += fmt::format(R"(,"alternatives":[{}])", join(alternatives, ","));
    }
    json += '}';
  }
  return fmt::format(R"({{"id":{},"name":{},"mentions":[{}]}})", id, as_json(entity_name(document, entity)),
                     join(mentions, ","));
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

std::string write_jsonl(const Record& record, const Entities& entities, const WriteOptions& options) {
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
  if (json["id"].is_null()) json["id"] = document.name;
  json["text"] = document.text;

  // Written by hand, since a tree of JSON values for a book's mentions costs more than finding them.
  const std::vector<std::uint32_t> byte_at = code_point_offsets(document.text);
  std::vector<std::string> listed(entities.size());
  for_each_block(count(entities), 64, [&](int begin, int end) {
    for (int id = begin; id < end; ++id) listed[id] = entity_json(document, byte_at, entities[id], id, options);
  });
  std::string line = as_line(json);
  line.resize(line.rfind('}'));
  line += fmt::format(R"(,"entities":[{}])", join(listed, ","));
  if (options.with(ExtraField::resolved))
    line += R"(,"resolved":)" + as_json(rewrite_pronouns(document, entities, options.rewrite_threshold));
  return line + "}\n";
}

}  // namespace reconcile
