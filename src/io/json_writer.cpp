#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cmath>

#include "formats.h"
#include "reconcile/core/json.h"
#include "reconcile/core/parallel.h"
#include "reconcile/io/entity_summary.h"

namespace reconcile {

namespace {

/// To four decimals, with no zeros at the end but for the first.
std::string rounded(float probability) {
  if (!std::isfinite(probability)) return "null";
  const long units = std::lround(std::max(probability, 0.0F) * 1e4);
  std::string text = std::to_string(units / 10000) + std::to_string(10000 + units % 10000).replace(0, 1, ".");
  while (text.ends_with('0') && !text.ends_with(".0")) text.pop_back();
  return text;
}

std::string as_json(std::string_view text) {
  const bool is_plain = std::ranges::none_of(text, [](unsigned char c) { return c < ' ' || c == '"' || c == '\\'; });
  return is_plain ? fmt::format("\"{}\"", text) : Json(text).dump();
}

std::string entity_json(const Document& document, const CodePoints& code_point, const Entity& entity, int id,
                        const WriteOptions& options) {
  const auto place = [&](Span span) {
    return fmt::format(R"("text":{},"start":{},"end":{})", as_json(document.original_view(span)),
                       code_point(span.begin), code_point(span.end));
  };
  const auto list = [](std::vector<std::string> texts) {
    for (std::string& text : texts) text = as_json(text);
    return join(texts, ",");
  };
  std::vector<std::string> mentions;
  for (const Mention& mention : entity) {
    const Span span = document.original_span(mention.range);
    std::string& json =
        mentions.emplace_back(fmt::format(R"({{{},"byte_start":{},"byte_end":{},"type":"{}")", place(span), span.begin,
                                          span.end, mention_type_names[mention.type]));
    const auto sentence = std::ranges::upper_bound(document.sentences, mention.range.begin, {}, &TokenRange::end);
    json += fmt::format(R"(,"sentence":{})", sentence - document.sentences.begin());
    if (mention.probability) json += R"(,"probability":)" + rounded(*mention.probability);
    if (mention.confidence) json += R"(,"confidence":)" + rounded(*mention.confidence);
    if (options.with(ExtraField::alternatives)) {
      std::vector<std::string> alternatives;
      for (const auto& [range, probability] : mention.alternatives)
        alternatives.push_back(
            fmt::format(R"({{{},"probability":{}}})", place(document.original_span(range)), rounded(probability)));
      json += fmt::format(R"(,"alternatives":[{}])", join(alternatives, ","));
    }
    if (options.with(ExtraField::explanation)) {
      const auto [antecedent, because] = mention.explanation.empty() ? Explanation() : mention.explanation[0];
      const Span linked = antecedent.size() == 0 ? Span() : document.original_span(antecedent);
      json += fmt::format(R"(,"antecedent":{},"because":[{}])",
                          antecedent.size() == 0 ? "null"
                                                 : fmt::format(R"({{"start":{},"end":{}}})", code_point(linked.begin),
                                                               code_point(linked.end)),
                          list(because));
    }
    json += '}';
  }
  const EntitySummary summary(document, entity);
  std::string json = fmt::format(R"({{"id":{},"name":{},"mentions":[{}],"type":"{}","aliases":[{}],"pronouns":[{}])",
                                 id, as_json(summary.name), join(mentions, ","), summary.type, list(summary.aliases),
                                 list(summary.pronouns));
  if (!summary.members.empty()) json += fmt::format(R"(,"members":[{}])", fmt::join(summary.members, ","));
  if (!summary.key.empty()) json += R"(,"key":)" + as_json(summary.key);
  return json + '}';
}

std::string party_json(int party) { return party == nothing ? "null" : std::to_string(party); }

std::string edits_json(const CodePoints& code_point, const std::vector<Edit>& edits) {
  std::vector<std::string> listed;
  for (const auto& [span, replacement, entity, confidence, source] : edits) {
    std::string& json =
        listed.emplace_back(fmt::format(R"({{"start":{},"end":{},"replacement":{},"entity":{})", code_point(span.begin),
                                        code_point(span.end), as_json(replacement), party_json(entity)));
    if (confidence) json += R"(,"confidence":)" + rounded(*confidence);
    if (source)
      json += fmt::format(R"(,"source_start":{},"source_end":{})", code_point(source->begin), code_point(source->end));
    json += '}';
  }
  return join(listed, ",");
}

bool is_our_edit_list(const Json& list) { return list.is_array() && (list.empty() || list[0].contains("replacement")); }

/// The record's own fields, with its id first.
Json own_fields(const Record& record) {
  Json json{{"id", record.document.name}};
  Json own = record.format == Format::jsonl ? parse_json(record.source, record.location) : Json::object();
  for (int i = 0; i < count(record.cells); ++i) {
    const std::string& column = record.table->columns[i];
    if (column.empty() && record.cells[i].empty()) continue;
    own[column.empty() || own.contains(column) ? fmt::format("{}_{}", column, i + 1) : column] = record.cells[i];
  }
  // Appended, since `update` would search the object for each key.
  for (auto& [key, value] : own.get_ref<Json::object_t&>())
    (key == "id" ? json["id"] : json.get_ref<Json::object_t&>().emplace_back(key, nullptr).second) = std::move(value);
  if (json["id"].is_null()) json["id"] = record.document.name;
  return json;
}

/// In a record of the user's own layout, a field that has the name of one of ours is kept under another.
void set_aside_namesakes(Json& json, const Record& record) {
  for (const std::string key : {"text", "entities", "resolved", "edits", "quotations"}) {
    if (!json.contains(key) || json[key] == record.document.original_text()) continue;
    Json value = std::move(json[key]);
    json.erase(key);
    json["input_" + key] = std::move(value);
  }
}

std::string quotations_json(const Document& document, const CodePoints& code_point, const Resolution& found) {
  std::vector<std::string> listed;
  for (const auto& [range, speaker, addressee, probability] : found.listed_quotations()) {
    const Span span = document.original_span(range);
    listed.push_back(fmt::format(R"({{"start":{},"end":{},"speaker":{},"addressee":{},"probability":{}}})",
                                 code_point(span.begin), code_point(span.end), party_json(speaker),
                                 party_json(addressee), rounded(probability)));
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

// Written by hand, since a tree of JSON values for a book's mentions costs more than finding them.
std::string entities_json(const Document& document, const Resolution& found, const WriteOptions& options) {
  const CodePoints code_point(document.original_text());
  std::vector<std::string> listed(
      options.with(ExtraField::quotations) ? found.size() : count(found.entities) + found.group_bystanders);
  for_each_block(count(listed), 64, [&](int begin, int end) {
    for (int id = begin; id < end; ++id) listed[id] = entity_json(document, code_point, found.party(id), id, options);
  });
  return "[" + join(listed, ",") + "]";
}

std::string write_jsonl(const Record& record, const Resolution& found, const WriteOptions& options) {
  using enum ExtraField;
  const Document& document = record.document;
  Json json = own_fields(record);
  if (record.table || !record.text_field.empty()) set_aside_namesakes(json, record);
  // Beside entities, these are our own fields from an earlier run, and would not match the new ones.
  const bool was_resolved = json.erase("entities") > 0;
  if (was_resolved || options.with(resolved)) json.erase("resolved");
  if (options.with(edits) || (was_resolved && json.contains("edits") && is_our_edit_list(json["edits"])))
    json.erase("edits");
  if (options.with(quotations) || !record.quotations.empty()) json.erase("quotations");
  json["text"] = document.original_text();

  std::string line = as_line(json);
  line.resize(line.rfind('}'));
  line += R"(,"entities":)" + entities_json(document, found, options);
  if (options.with(quotations))
    line +=
        fmt::format(R"(,"quotations":[{}])", quotations_json(document, CodePoints(document.original_text()), found));
  if (!options.with(resolved) && !options.with(edits)) return line + "}\n";
  const std::vector<Edit> made = find_edits(document, found, options.rewriting);
  if (options.with(resolved)) line += R"(,"resolved":)" + as_json(apply_edits(document, made));
  if (options.with(edits))
    line += fmt::format(R"(,"edits":[{}])", edits_json(CodePoints(document.original_text()), made));
  return line + "}\n";
}

}  // namespace reconcile
