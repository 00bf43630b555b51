#include "input.h"

#include <fmt/format.h>

#include "reconcile/core/json.h"
#include "reconcile/markup/markup.h"

namespace reconcile::api {
namespace {

const Location place{"input"};

void require(bool holds, std::string_view problem, std::string_view hint) {
  if (!holds) throw InputError(place, problem, hint);
}

const std::string& checked(const std::string& text) {
  require_utf8(text, place);
  return text;
}

void read_tokens(const Input& input, Record& record) {
  require(input.text.empty() && input.turns.empty(), "there are tokens and a text too", "give one or the other");
  require(input.speakers.empty() || input.speakers.size() == input.tokens.size(),
          fmt::format("there are {} speakers for {} tokens", input.speakers.size(), input.tokens.size()),
          "give one speaker a token, or none");
  reconcile::Document& document = record.document;
  for (const std::string& token : input.tokens) {
    const int at = document.size();
    if (trim(token).empty())
      throw InputError(place, fmt::format("token {} is blank", at), "leave out tokens of white space");
    document.append_word(trim(checked(token)), " ");
    require(document.text.size() <= max_document_bytes, "the document is over the limit of 16 MiB of text",
            "split it into several documents");
    if (!input.speakers.empty() && !is_any(input.speakers[at], "", "-"))
      document.add_speech({at, at + 1}, checked(input.speakers[at]));
  }
  std::size_t end = 0;
  for (const std::size_t size : input.sentence_sizes) {
    require(size <= input.tokens.size() - end, "the sentences hold more tokens than there are", "correct their sizes");
    if (size > 0) document.sentences.push_back({static_cast<int>(end), static_cast<int>(end + size)});
    end += size;
  }
  if (input.sentence_sizes.empty()) {
    // A change of speaker ends a paragraph, and so a sentence.
    for (int token = 0; token < document.size(); ++token) {
      if (token == 0 || (!input.speakers.empty() && input.speakers[token] != input.speakers[token - 1]))
        document.paragraphs.push_back({token, token});
      ++document.paragraphs.back().end;
    }
  } else {
    require(end == input.tokens.size(), "the sentences hold fewer tokens than there are", "correct their sizes");
    document.layers.add(Layer::sentences);
  }
  if (!input.mentions) return;
  reconcile::Entity spans;
  for (const auto& [first, after] : *input.mentions) {
    require(first < after && after <= input.tokens.size(),
            fmt::format("the mention ({}, {}) is not a span of the tokens", first, after),
            fmt::format("give a start and an end with 0 <= start < end <= {}", input.tokens.size()));
    spans.push_back({{static_cast<int>(first), static_cast<int>(after)}});
  }
  record.candidates = mention_ranges({spans});
}

/// As a line of JSON Lines, whose reader knows turns and spans.
std::string json_source(const Input& input) {
  Json json;
  if (!input.text.empty() || input.turns.empty()) json["text"] = checked(input.text);
  for (const auto& [speaker, text] : input.turns)
    json["turns"].push_back({{"speaker", checked(speaker)}, {"text", checked(text)}});
  if (input.mentions) json["mentions"] = *input.mentions;
  return json.dump();
}

Format text_format(const Input& input) {
  if (input.format.empty()) return format_with(markup_shown_by(input.text));
  const Format format = format_named(input.format).value_or(Format::jsonl);
  require(is_text(format) && info(format).parse != nullptr, excerpt(input.format) + " is not a format of text",
          "give text, markdown, html or subtitles");
  return format;
}

}  // namespace

Record read_input(const Input& input) {
  Record record{.location = place, .format = Format::text, .is_one_of_many = false};
  const bool is_text_alone = input.tokens.empty() && input.turns.empty() && !input.mentions;
  require(is_text_alone || is_any(input.format, "", "text"), "a format is given with tokens, turns or mentions",
          "give markup as a text alone");
  if (!input.tokens.empty()) {
    read_tokens(input, record);
  } else {
    require(input.speakers.empty(), "there are speakers but no tokens", "give tokens too, or give turns");
    record.format = is_text_alone ? text_format(input) : Format::jsonl;
    record.source = record.format == Format::jsonl ? json_source(input) : input.text;
    parse_record(record, Depth::all_layers);
  }
  record.document.name = place.file;
  return record;
}

}  // namespace reconcile::api
