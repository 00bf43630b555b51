#include <fmt/format.h>

#include <map>

#include "formats.h"
#include "json_chains.h"
#include "reconcile/core/json.h"
#include "reconcile/text/prose.h"

namespace reconcile {
namespace {

class JsonReader {
 public:
  explicit JsonReader(Record& record)
      : record_(record), document_(record.document), json_(parse_json(record.source, record.location)) {}

  void read() {
    if (!json_.is_object())
      fail("the line is not a JSON object", json_.is_array() ? "for an array of records, pass --from json"
                                                             : R"(write one object a line, such as {"text": "..."})");
    const Json id = json_.value("id", Json());
    const std::size_t place = record_.place > 0 ? record_.place : record_.location.line;
    document_.name = id.is_null()     ? fmt::format("{}:{}", default_name(record_), place)
                     : id.is_string() ? id.get<std::string>()
                                      : id.dump();
    if (!record_.text_field.empty()) return read_field(record_, text_of(json_, record_.text_field));
    has("turns") ? read_turns() : void(text_ = text_of(json_));
    if (text_.size() > max_document_bytes) refuse_oversized(record_.location);

    std::vector<std::vector<Span>> entities;
    std::vector<Span> candidates;
    for (const Json& entity : list(json_, "entities")) {
      std::vector<Span>& spans = entities.emplace_back();
      if (!entity.contains("mentions"))
        fail("an entity has no \"mentions\"", R"(write it as {"mentions": [{"start": 0, "end": 5}]})");
      for (const Json& mention : list(entity, "mentions")) spans.push_back(read_span(mention));
    }
    if (!has("entities")) entities = read_clusters();
    for (const Json& mention : list(json_, "mentions")) candidates.push_back(read_span(mention));
    if (has("turns")) {
      Prose prose(text_);
      prose.voices = std::move(voices_);
      fill_document(document_, text_, std::move(prose), Markup::none, marked_);
    } else {
      read_field(record_, text_, marked_);
    }
    for (const std::vector<Span>& spans : entities) record_.key.push_back(mentions_at(spans));
    if (has("entities") && json_.contains("quotations")) read_quotations();
    if (has("mentions")) record_.candidates = mention_ranges({mentions_at(candidates)});
  }

 private:
  [[noreturn]] void fail(std::string_view problem, std::string_view hint) const {
    throw InputError(record_.location, problem, hint);
  }
  [[nodiscard]] bool has(const char* key) const { return json_.contains(key) && !json_[key].is_null(); }

  [[nodiscard]] const Json& list(const Json& object, const char* key) const {
    static const Json empty = Json::array();
    if (!object.contains(key) || object[key].is_null()) return empty;
    if (!object[key].is_array())
      fail(fmt::format("\"{}\" is not a list", key), "write it in square brackets, or rename the field");
    return object[key];
  }

  [[nodiscard]] std::string text_of(const Json& object, const std::string& key = "text") const {
    if (object.contains(key) && object[key].is_string()) return object[key].get<std::string>();
    constexpr std::size_t most_listed = 12;
    std::vector<std::string> strings;
    for (const auto& field : object.items()) {
      if (field.value().is_string() && strings.size() < most_listed) strings.push_back(excerpt(field.key()));
    }
    fail(fmt::format("there is no \"{}\" string", key),
         strings.empty() || &object != &json_
             ? R"(a record holds "text", or "turns" of {"speaker": ..., "text": ...})"
             : "choose the field that holds the text with --text-field: " + join(strings, ", "));
  }

  void read_turns() {
    for (const Json& turn : list(json_, "turns")) {
      const auto begin = static_cast<std::uint32_t>(text_.append(voices_.empty() ? "" : "\n").size());
      text_ += text_of(turn);
      const Json speaker = turn.value("speaker", Json());
      voices_.push_back({{begin, static_cast<std::uint32_t>(text_.size())},
                         speaker.is_null()     ? ""
                         : speaker.is_string() ? speaker.get<std::string>()
                                               : speaker.dump()});
    }
    if (has("text") && text_of(json_) != text_)
      fail(R"(the record has both "text" and "turns", and they differ)", "keep one of them");
  }

  /// fastcoref's lists of `[start, end]`. A user's own field of that name must not stop a record from being resolved.
  std::vector<std::vector<Span>> read_clusters() {
    std::vector<std::vector<Span>> clusters;
    try {
      for (const Json& cluster : list(json_, "clusters")) {
        std::vector<Span>& spans = clusters.emplace_back();
        for (const Json& mention : cluster) spans.push_back(read_span(mention));
      }
    } catch (const InputError&) {
      clusters.clear();
      marked_.clear();
    }
    if (clusters.empty()) record_.unread_coreference = unread_field(json_);
    return clusters;
  }

  /// As we write them. A user's own field of that name is passed over.
  void read_quotations() {
    std::map<std::string, int> place_of;
    for (const Json& entity : json_["entities"])
      place_of.emplace(entity.value("id", Json(place_of.size())).dump(), count(place_of));
    for (const Json& quotation : json_["quotations"]) {
      if (!quotation.contains("speaker") || !quotation.contains("start")) continue;
      const auto person = [&](const char* key) {
        const auto found = place_of.find(quotation.value(key, Json()).dump());
        return found == place_of.end() ? nothing : found->second;
      };
      const Json probability = quotation.value("probability", Json());
      const Span span = read_span({{"start", quotation["start"]}, {"end", quotation.value("end", Json())}});
      record_.quotations.push_back({mentions_at({span})[0].range, person("speaker"), person("addressee"),
                                    probability.is_number() ? probability.get<float>() : 1});
    }
  }

  /// `[start, end]`, or an object with those keys, in code points.
  Span read_span(const Json& mention) {
    if (byte_at_.empty()) byte_at_ = code_point_offsets(text_);
    const bool is_pair = mention.is_array() && mention.size() == 2;
    const Json start = is_pair ? mention[0] : mention.is_object() ? mention.value("start", Json()) : Json();
    const Json end = is_pair ? mention[1] : mention.is_object() ? mention.value("end", Json()) : Json();
    if (!start.is_number_unsigned() || !end.is_number_unsigned() || start >= end ||
        end.get<std::size_t>() >= byte_at_.size()) {
      fail(fmt::format("the mention {} is not a span of the text", excerpt(mention.dump())),
           fmt::format("give a start and an end in code points, with 0 <= start < end <= {}", byte_at_.size() - 1));
    }
    const Span span{byte_at_[start.get<std::size_t>()], byte_at_[end.get<std::size_t>()]};
    if (mention.contains("text") && mention["text"] != span.of(text_)) {
      fail(fmt::format("the mention {} has the offsets of {}", mention["text"].dump(), excerpt(span.of(text_))),
           "correct its start and end, or its text");
    }
    marked_.push_back(span);
    return span;
  }

  [[nodiscard]] Entity mentions_at(const std::vector<Span>& spans) const {
    const auto first_from = [&](std::uint32_t offset) {
      const std::vector<Span>& tokens = document_.original_tokens();
      return static_cast<int>(std::ranges::lower_bound(tokens, offset, {}, &Span::begin) - tokens.begin());
    };
    Entity mentions;
    for (const Span span : spans) {
      mentions.push_back({{first_from(span.begin), first_from(span.end)}});
      if (mentions.back().range.size() == 0) fail("a mention holds only white space", "correct its start and end");
    }
    return mentions;
  }

  Record& record_;
  Document& document_;
  const Json json_;
  std::vector<std::uint32_t> byte_at_;
  std::string text_;
  std::vector<Prose::Speaking> voices_;
  std::vector<Span> marked_;
};

}  // namespace

void parse_jsonl(Record& record, Depth /*depth*/) { JsonReader(record).read(); }

}  // namespace reconcile
