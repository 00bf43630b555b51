#include <cmath>

#include "formats.h"
#include "reconcile/core/json.h"
#include "reconcile/io/rewriter.h"

namespace reconcile {

namespace {

double rounded(float probability) { return std::round(probability * 1e4) / 1e4; }

// A file's name, which is its id, may not be UTF-8.
std::string as_line(const Json& json) { return json.dump(-1, ' ', false, Json::error_handler_t::replace) + "\n"; }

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
  const std::vector<std::uint32_t> byte_at = code_point_offsets(document.text);
  const auto code_point = [&](std::uint32_t byte) { return std::ranges::lower_bound(byte_at, byte) - byte_at.begin(); };

  Json json{{"id", document.name}};
  if (record.format == Format::jsonl) json.update(parse_json(record.source, record.location));
  // Beside entities, it is our own field from an earlier run, and would not match the new ones.
  if (json.contains("entities") && !options.with_resolved) json.erase("resolved");
  if (json["id"].is_null()) json["id"] = document.name;
  json["text"] = document.text;
  Json listed = Json::array();
  for (const Entity& entity : entities) {
    Json mentions = Json::array();
    for (const Mention& mention : entity) {
      const Span span = document.span(mention.range);
      Json& written = mentions.emplace_back(Json{{"text", document.view(span)},
                                                 {"start", code_point(span.begin)},
                                                 {"end", code_point(span.end)},
                                                 {"byte_start", span.begin},
                                                 {"byte_end", span.end},
                                                 {"type", mention_type_names[mention.type]}});
      if (mention.probability) written["probability"] = rounded(*mention.probability);
      if (!options.with_alternatives) continue;
      Json& alternatives = written["alternatives"] = Json::array();
      for (const auto& [range, probability] : mention.alternatives) {
        const Span other = document.span(range);
        alternatives.push_back({{"text", document.view(other)},
                                {"start", code_point(other.begin)},
                                {"end", code_point(other.end)},
                                {"probability", rounded(probability)}});
      }
    }
    listed.push_back(
        {{"id", listed.size()}, {"name", entity_name(document, entity)}, {"mentions", std::move(mentions)}});
  }
  json["entities"] = std::move(listed);
  if (options.with_resolved) json["resolved"] = rewrite_pronouns(document, entities, options.rewrite_threshold);
  return as_line(json);
}

}  // namespace reconcile
