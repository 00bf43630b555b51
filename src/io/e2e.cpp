#include <fmt/core.h>

#include "formats.h"
#include "reconcile/core/json.h"

// The format of the end-to-end neural resolvers: sentences of words, and clusters of inclusive word ranges.
namespace reconcile {
namespace {

constexpr std::string_view layout =
    R"(a record is {"doc_key": "name_0", "sentences": [["Ann", "left"]], "clusters": [[[0, 0]]]})";

/// A key ends in its part's number.
std::string name_of_key(const std::string& key) {
  const std::size_t mark = key.rfind('_');
  const std::optional<int> part =
      mark != std::string::npos && key.size() - mark <= 4 ? parse_number<int>(key.substr(mark + 1)) : std::nullopt;
  return part && *part >= 0 ? fmt::format("({}); part {:03}", key.substr(0, mark), *part) : key;
}

void read_words(const Json& json, Record& record) {
  Document& document = record.document;
  const auto sentences = json.at("sentences").get<std::vector<std::vector<std::string>>>();
  for (const std::vector<std::string>& words : sentences) {
    for (int i = 0; i < count(words); ++i) document.append_word(unescape_word(trim(words[i])), i == 0 ? "\n" : " ");
    if (!words.empty()) document.sentences.push_back({document.size() - count(words), document.size()});
  }
  document.layers.add(Layer::sentences);
  int token = 0;
  for (const Json& sentence : json.value("speakers", Json::array())) {
    for (const Json& speaker : sentence) {
      const std::string name = speaker.is_string() ? speaker.get<std::string>()
                               : speaker.is_null() ? ""
                                                   : speaker.dump();
      if (!is_placeholder(name) && token < document.size()) document.add_speech({token, token + 1}, name);
      ++token;
    }
  }
  if (token != 0 && token != document.size()) {
    throw InputError(record.location, fmt::format("there are {} speakers for {} words", token, document.size()),
                     "give one speaker a word, or none");
  }
}

Entities read_clusters(const Json& clusters, const Record& record) {
  Entities entities;
  for (const std::vector<Json>& cluster : clusters.get<std::vector<std::vector<Json>>>()) {
    Entity entity;
    for (const Json& span : cluster) {
      const bool is_pair =
          span.is_array() && span.size() == 2 && span[0].is_number_unsigned() && span[1].is_number_unsigned();
      if (!is_pair || span[0] > span[1] || span[1].get<std::size_t>() >= record.document.tokens.size()) {
        throw InputError(record.location,
                         fmt::format("the mention {} is not a span of the document's {} words", excerpt(span.dump()),
                                     record.document.size()),
                         "give its first and last word, counted from 0 through the whole document");
      }
      entity.push_back({{span[0].get<int>(), span[1].get<int>() + 1}});
    }
    if (!entity.empty()) entities.push_back(std::move(entity));
  }
  return entities;
}

}  // namespace

void parse_e2e(Record& record) {
  const Json json = parse_json(record.source, record.location);
  try {
    record.document.name =
        name_of_key(json.value("doc_key", fmt::format("{}:{}", default_name(record), record.location.line)));
    read_words(json, record);
    record.key = read_clusters(json.value("clusters", Json::array()), record);
    if (json.contains("predicted_clusters")) record.prediction = read_clusters(json["predicted_clusters"], record);
  } catch (const Json::exception& error) {
    const std::string_view message = error.what();
    throw InputError(record.location, fmt::format("not an e2e record: {}", message.substr(message.find("] ") + 2)),
                     layout);
  }
}

std::string write_e2e(const Record& record, const Entities& entities) {
  const Document& document = record.document;
  Json json;
  if (record.format == Format::e2e) {
    json = parse_json(record.source, record.location);
    json.erase("predicted_clusters");
  } else {
    const auto [name, part] = name_and_part(document.name);
    json = {{"doc_key", fmt::format("{}_{}", name, part)}, {"sentences", Json::array()}, {"speakers", Json::array()}};
    const std::vector<int> turn_of = index_by_token(document.turns, document.size());
    for (const TokenRange sentence : document.sentences) {
      Json words;
      Json speakers;
      for (int token = sentence.begin; token < sentence.end; ++token) {
        words.push_back(document.form(token));
        speakers.push_back(turn_of[token] == nothing ? "-" : document.turns[turn_of[token]].speaker);
      }
      json["sentences"].push_back(std::move(words));
      json["speakers"].push_back(std::move(speakers));
    }
  }
  Json& clusters = json["clusters"] = Json::array();
  for (const Entity& entity : entities) {
    Json& cluster = clusters.emplace_back(Json::array());
    for (const Mention& mention : entity) cluster.push_back({mention.range.begin, mention.range.last()});
  }
  return as_line(json);
}

}  // namespace reconcile
