#include <fmt/format.h>

#include <map>

#include "formats.h"
#include "json_chains.h"
#include "reconcile/core/json.h"
#include "reconcile/text/layout.h"

namespace reconcile {
namespace {

class JsonReader {
 public:
  explicit JsonReader(Record& record)
      : record_(record), document_(record.document), json_(parse_json(record.source, record.location)) {}

  void read() {
    if (!json_.is_object())
      fail("the line is not a JSON object", R"(write one object a line, such as {"text": "..."})");
    const Json id = json_.value("id", Json());
    document_.name = id.is_null()     ? fmt::format("{}:{}", default_name(record_), record_.location.line)
                     : id.is_string() ? id.get<std::string>()
                                      : id.dump();
    const std::vector<Block> blocks = has("turns") ? read_turns() : read_text();
    if (document_.text.size() > max_document_bytes) refuse_oversized(record_.location);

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
    std::sort(cuts_.begin(), cuts_.end());
    add_blocks(document_, blocks, cuts_);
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

  [[nodiscard]] std::string text_of(const Json& object) const {
    if (!object.contains("text") || !object["text"].is_string()) {
      fail("there is no \"text\" string", R"(a record holds "text", or "turns" of {"speaker": ..., "text": ...})");
    }
    return object["text"].get<std::string>();
  }

  std::vector<Block> read_text() {
    document_.text = text_of(json_);
    return mark_transcript(document_.text,
                           find_blocks(document_.text, {0, static_cast<std::uint32_t>(document_.text.size())}));
  }

  std::vector<Block> read_turns() {
    std::vector<Block> blocks;
    std::string& text = document_.text;
    std::string_view separator;
    for (const Json& turn : list(json_, "turns")) {
      const auto begin = static_cast<std::uint32_t>(text.append(separator).size());
      text += text_of(turn);
      separator = "\n";
      const Json speaker = turn.value("speaker", Json());
      for (Block& block : find_blocks(text, {begin, static_cast<std::uint32_t>(text.size())})) {
        if (!speaker.is_null()) block.speaker = speaker.is_string() ? speaker.get<std::string>() : speaker.dump();
        blocks.push_back(std::move(block));
      }
    }
    if (has("text") && text_of(json_) != text)
      fail(R"(the record has both "text" and "turns", and they differ)", "keep one of them");
    return blocks;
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
      cuts_.clear();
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
    if (byte_at_.empty()) byte_at_ = code_point_offsets(document_.text);
    const bool is_pair = mention.is_array() && mention.size() == 2;
    const Json start = is_pair ? mention[0] : mention.is_object() ? mention.value("start", Json()) : Json();
    const Json end = is_pair ? mention[1] : mention.is_object() ? mention.value("end", Json()) : Json();
    if (!start.is_number_unsigned() || !end.is_number_unsigned() || start >= end ||
        end.get<std::size_t>() >= byte_at_.size()) {
      fail(fmt::format("the mention {} is not a span of the text", excerpt(mention.dump())),
           fmt::format("give a start and an end in code points, with 0 <= start < end <= {}", byte_at_.size() - 1));
    }
    const Span span{byte_at_[start.get<std::size_t>()], byte_at_[end.get<std::size_t>()]};
    if (mention.contains("text") && mention["text"] != document_.view(span)) {
      fail(fmt::format("the mention {} has the offsets of {}", mention["text"].dump(), excerpt(document_.view(span))),
           "correct its start and end, or its text");
    }
    cuts_.insert(cuts_.end(), {span.begin, span.end});
    return span;
  }

  [[nodiscard]] Entity mentions_at(const std::vector<Span>& spans) const {
    const auto first_from = [&](std::uint32_t offset) {
      return static_cast<int>(std::ranges::lower_bound(document_.tokens, offset, {}, &Span::begin) -
                              document_.tokens.begin());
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
  std::vector<std::uint32_t> cuts_;
};

}  // namespace

void parse_jsonl(Record& record, Depth /*depth*/) { JsonReader(record).read(); }

}  // namespace reconcile
