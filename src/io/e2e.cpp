#include <fmt/format.h>

#include "formats.h"
#include "json_chains.h"
#include "reconcile/core/json.h"

// The JSON of the neural resolvers that count in words. Ours is e2e's: sentences, and clusters of inclusive ranges.
namespace reconcile {
namespace {

using Words = std::vector<std::string>;

enum class Dialect : std::uint8_t { e2e, subwords, wl_coref, preco, flat_tokens };

/// The fields that belong to one dialect or another, and would be wrong beside our own.
constexpr std::array dialect_fields{"subtoken_map", "sentence_map",    "tokens",        "cased_words",
                                    "sent_id",      "speaker",         "span_clusters", "word_clusters",
                                    "head2span",    "mention_clusters"};

Dialect dialect_of(const Json& json) {
  if (json.contains("subtoken_map")) return Dialect::subwords;
  if (json.contains("cased_words")) return Dialect::wl_coref;
  if (json.contains("mention_clusters")) return Dialect::preco;
  return json.contains("tokens") && !json.contains("sentences") ? Dialect::flat_tokens : Dialect::e2e;
}

/// A key ends in its part's number.
std::string name_of_key(const std::string& key) {
  const std::size_t mark = key.rfind('_');
  const std::optional<int> part =
      mark != std::string::npos && key.size() - mark <= 4 ? parse_number<int>(key.substr(mark + 1)) : std::nullopt;
  return part && *part >= 0 ? fmt::format("({}); part {:03}", key.substr(0, mark), *part) : key;
}

std::string as_text(const Json& value) {
  return value.is_string() ? value.get<std::string>() : value.is_null() ? "" : value.dump();
}

/// One value a position, whether they are listed by sentence or all together.
Words flattened(const Json& lists) {
  Words values;
  for (const Json& list : lists) {
    if (!list.is_array()) values.push_back(as_text(list));
    for (const Json& value : list.is_array() ? list : Json::array()) values.push_back(as_text(value));
  }
  return values;
}

std::string_view without_subword_mark(std::string_view piece) {
  for (const std::string_view mark : {"##", "▁", "Ġ"}) {
    if (piece.starts_with(mark)) return piece.substr(mark.size());
  }
  return is_any(piece, "[CLS]", "[SEP]", "<s>", "</s>") ? "" : piece;
}

class WordJsonReader {
 public:
  explicit WordJsonReader(Record& record)
      : record_(record), json_(parse_json(record.source, record.location)), dialect_(dialect_of(json_)) {}

  void read() {
    record_.is_dialect = dialect_ != Dialect::e2e;
    record_.document.name = name();
    if (dialect_ == Dialect::subwords) {
      read_subwords();
    } else if (is_any(dialect_, Dialect::wl_coref, Dialect::flat_tokens)) {
      read_flat_words();
    } else {
      read_sentences();
    }
    add_words();
    const char* own = dialect_ == Dialect::preco ? "mention_clusters" : "clusters";
    const char* predicted = dialect_ == Dialect::wl_coref ? "span_clusters" : "predicted_clusters";
    if (json_.contains(own) && json_.contains(predicted)) {
      record_.key_field = own;
      record_.prediction_field = predicted;
      record_.prediction = read_clusters(predicted);
    }
    if (json_.contains(own) || json_.contains(predicted)) {
      record_.key = read_clusters(json_.contains(own) ? own : predicted);
    } else {
      record_.unread_coreference = unread_field(json_);
    }
  }

 private:
  [[nodiscard]] std::string name() const {
    if (json_.contains("doc_key")) return name_of_key(as_text(json_["doc_key"]));
    if (dialect_ == Dialect::wl_coref && json_.contains("document_id")) {
      const std::string id = as_text(json_["document_id"]);
      return name_of_key(json_.contains("part_id") ? id + "_" + as_text(json_["part_id"]) : id);
    }
    if (dialect_ != Dialect::e2e && json_.contains("id")) return as_text(json_["id"]);
    return name_of_key(fmt::format("{}:{}", default_name(record_), record_.location.line));
  }

  void require_one_each(std::size_t values, std::string_view what, std::size_t words) const {
    if (values == 0 || values == words) return;
    throw InputError(record_.location, fmt::format("there are {} {} for {} words", values, what, words),
                     "give one for each word, or none");
  }

  void read_sentences() {
    for (const Words& sentence : json_.at("sentences").get<std::vector<Words>>()) {
      sentence_starts_.push_back(count(words_));
      // PreCo marks a paragraph's end with a sentence of one space.
      if (dialect_ == Dialect::preco && sentence == Words{" "}) continue;
      words_.insert(words_.end(), sentence.begin(), sentence.end());
      sentence_of_.resize(words_.size(), count(sentence_starts_));
    }
    sentence_starts_.push_back(count(words_));
    speakers_ = flattened(json_.value("speakers", Json::array()));
  }

  void read_flat_words() {
    const bool is_wl = dialect_ == Dialect::wl_coref;
    json_.at(is_wl ? "cased_words" : "tokens").get_to(words_);
    sentence_of_ = json_.value("sent_id", std::vector<int>());
    speakers_ = flattened(json_.value(is_wl ? "speaker" : "speakers", Json::array()));
  }

  void read_subwords() {
    const Words pieces = flattened(json_.at("sentences"));
    const Words speakers = flattened(json_.value("speakers", Json::array()));
    const auto sentences = json_.value("sentence_map", std::vector<int>());
    json_.at("subtoken_map").get_to(word_of_piece_);
    require_one_each(word_of_piece_.size(), "entries of subtoken_map", pieces.size());
    require_one_each(speakers.size(), "speakers", pieces.size());
    require_one_each(sentences.size(), "entries of sentence_map", pieces.size());
    for (int i = 0; i < count(word_of_piece_); ++i) {
      const int word = word_of_piece_[i];
      if (word < count(words_) - 1 || word < 0 || word >= 2 * count(pieces))
        throw InputError(record_.location, "subtoken_map is out of order", "give each subword its word's number");
      const std::string_view piece = without_subword_mark(pieces[i]);
      words_.resize(word + 1);
      if (!speakers.empty()) speakers_.resize(word + 1);
      if (!sentences.empty()) sentence_of_.resize(word + 1, sentences[i]);
      if (piece.empty()) continue;
      words_[word] += piece;
      if (!speakers.empty()) speakers_[word] = speakers[i];
    }
    // Some keep the words too, which is better than subwords that may be [UNK] or in lower case.
    if (json_.contains("tokens") && json_["tokens"].size() == words_.size()) json_["tokens"].get_to(words_);
  }

  void add_words() {
    require_one_each(speakers_.size(), "speakers", words_.size());
    require_one_each(sentence_of_.size(), "sentence numbers", words_.size());
    Document& document = record_.document;
    const bool has_sentences = !sentence_of_.empty() || words_.empty();
    for (int i = 0; i < count(words_); ++i) {
      const bool starts = has_sentences && (i == 0 || sentence_of_[i] != sentence_of_[i - 1]);
      document.append_word(unescape_word(trim(words_[i])), starts ? "\n" : " ");
      if (starts) document.sentences.push_back({i, i});
      if (has_sentences) ++document.sentences.back().end;
      if (!speakers_.empty() && !is_placeholder(speakers_[i])) document.add_speech({i, i + 1}, speakers_[i]);
    }
    has_sentences ? document.layers.add(Layer::sentences) : document.paragraphs.push_back({0, document.size()});
  }

  /// Empty if it is not a span of the words.
  [[nodiscard]] TokenRange range_of(const Json& span) const {
    const auto is_index = [](const Json& value) { return value.is_number_unsigned() && value < max_document_bytes; };
    if (!span.is_array() || count(span) != (dialect_ == Dialect::preco ? 3 : 2) ||
        !std::all_of(span.begin(), span.end(), is_index))
      return {};
    const auto at = span.get<std::vector<int>>();
    if (dialect_ == Dialect::preco) {
      if (at[0] + 1 >= count(sentence_starts_)) return {};
      const int start = sentence_starts_[at[0]];
      return start + at[2] <= sentence_starts_[at[0] + 1] ? TokenRange{start + at[1], start + at[2]} : TokenRange{};
    }
    if (dialect_ != Dialect::subwords) return {at[0], at[1] + (dialect_ == Dialect::wl_coref ? 0 : 1)};
    if (at[0] > at[1] || at[1] >= count(word_of_piece_)) return {};
    return {word_of_piece_[at[0]], word_of_piece_[at[1]] + 1};
  }

  [[nodiscard]] Entities read_clusters(const char* field) const {
    constexpr auto hints = names_of<Dialect>("give its first and last word, counted from 0 through the whole document",
                                             "give its first and last subword, counted from 0",
                                             "give its first word and the one after its last, counted from 0",
                                             "give its sentence, its first word there and the one after its last",
                                             "give its first and last word, counted from 0");
    Entities entities;
    for (const std::vector<Json>& cluster : json_[field].get<std::vector<std::vector<Json>>>()) {
      Entity entity;
      for (const Json& span : cluster) {
        const TokenRange range = range_of(span);
        if (range.size() <= 0 || range.end > count(words_)) {
          throw InputError(record_.location,
                           fmt::format("the mention {} is not a span of the document's {} words", excerpt(span.dump()),
                                       words_.size()),
                           hints[dialect_]);
        }
        entity.push_back({range});
      }
      if (!entity.empty()) entities.push_back(std::move(entity));
    }
    return entities;
  }

  Record& record_;
  const Json json_;
  Dialect dialect_;
  Words words_;
  Words speakers_;
  std::vector<int> sentence_of_;
  std::vector<int> sentence_starts_;
  std::vector<int> word_of_piece_;
};

}  // namespace

void parse_e2e(Record& record, Depth /*depth*/) {
  try {
    WordJsonReader(record).read();
  } catch (const Json::exception& error) {
    const std::string_view message = error.what();
    throw InputError(record.location, fmt::format("not an e2e record: {}", message.substr(message.find("] ") + 2)),
                     R"(a record is {"doc_key": "name_0", "sentences": [["Ann", "left"]], "clusters": [[[0, 0]]]})");
  }
}

std::string write_e2e(const Record& record, const Resolution& found, const WriteOptions& /*options*/) {
  const Entities& entities = found.entities;
  const Document& document = record.document;
  Json json;
  if (record.format == Format::e2e) {
    json = parse_json(record.source, record.location);
    json.erase("predicted_clusters");
  }
  if (record.format != Format::e2e || record.is_dialect) {
    const auto [name, part] = name_and_part(document.name);
    json["doc_key"] = fmt::format("{}_{}", name, part);
    for (const char* field : {"sentences", "speakers"}) json[field] = Json::array();
    for (const char* field : dialect_fields) json.erase(field);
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
