#include <cmath>

#include "formats.h"
#include "reconcile/core/json.h"

namespace reconcile {

std::string write_jsonl(const Record& record, const Entities& entities) {
  const Document& document = record.document;
  const std::vector<std::uint32_t> byte_at = code_point_offsets(document.text);
  const auto code_point = [&](std::uint32_t byte) { return std::ranges::lower_bound(byte_at, byte) - byte_at.begin(); };

  Json json{{"id", document.name}};
  if (record.format == Format::jsonl) json.update(parse_json(record.source, record.location));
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
      if (mention.probability) written["probability"] = std::round(*mention.probability * 1e4) / 1e4;
    }
    listed.push_back(
        {{"id", listed.size()}, {"name", entity_name(document, entity)}, {"mentions", std::move(mentions)}});
  }
  json["entities"] = std::move(listed);
  // A file's name, which is its id, may not be UTF-8.
  return json.dump(-1, ' ', false, Json::error_handler_t::replace) + "\n";
}

}  // namespace reconcile
