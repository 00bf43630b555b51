#include "catch.h"
#include "documents.h"
#include "reconcile/core/random.h"
#include "reconcile/models/layers.h"

using namespace reconcile;

namespace {

Document annotated(const std::string& text) {
  Document document = test::parse(text, Format::text).document;
  complete_layers(document);
  return document;
}

std::string tokens_of(const std::string& text) {
  const Document document = test::parse(text, Format::text).document;
  std::vector<std::string_view> forms(document.size());
  for (int token = 0; token < document.size(); ++token) forms[token] = document.form(token);
  return join(forms, " ");
}

}  // namespace

TEST_CASE("the tokenizer splits as the treebanks do") {
  const auto [text, expected] = GENERATE(table<const char*, const char*>({
      {"She can't, won’t; I'm gonna go.", "She ca n't , wo n’t ; I 'm gon na go ."},
      {"Ann's dogs' O'Neill o'clock", "Ann 's dogs ' O'Neill o'clock"},
      {"A well-known non-profit e-mail", "A well - known non-profit e-mail"},
      {"Dr. J. Lee of Acme Inc. left the U.S. in May.", "Dr. J. Lee of Acme Inc. left the U.S. in May ."},
      {"$1,200.50 at 3:30pm, 5km (10%)", "$ 1,200.50 at 3:30 pm , 5 km ( 10 % )"},
      {"See (https://example.org/a_(b)?c=1), or a.b@example.org.",
       "See ( https://example.org/a_(b)?c=1 ) , or a.b@example.org ."},
      {"Wait... what?! No--yes—fine", "Wait ... what ?! No -- yes — fine"},
      {"hi👩‍👩‍👧👍🏽🇫🇷🇩🇪 :)", "hi 👩‍👩‍👧 👍🏽 🇫🇷 🇩🇪 :)"},
      {"**Bold** _it_ cafe\u0301\u00A0end", "** Bold ** _ it _ caf\u00E9 end"},
  }));
  CHECK(tokens_of(text) == expected);
}

TEST_CASE("sentences follow punctuation and layout, not hard wraps") {
  const auto [text, expected] = GENERATE(table<const char*, const char*>({
      {"Mr. Hale left. He came back at 5 p.m. on Monday.", "Mr. Hale left.|He came back at 5 p.m. on Monday."},
      {"The ship sailed on towards\nLisbon at dawn. It sank.", "The ship sailed on towards\nLisbon at dawn.|It sank."},
      {"Harbour News\nThe old ferry sailed for the last time today.",
       "Harbour News|The old ferry sailed for the last time today."},
      {"# Plan\nWe need\n- milk\n- bread", "# Plan|We need|- milk|- bread"},
      {"“Stop!” she cried. “Why?”", "“Stop!” she cried.|“Why?”"},
  }));
  const Document document = annotated(text);
  CHECK(join(test::phrases(document, document.sentences), "|") == expected);
}

TEST_CASE("a transcript's labels give speakers, and a lone label does not") {
  const Document transcript = annotated("Ann Lee: I agree.\nBob: You do?\nAnn Lee: Yes.");
  REQUIRE(transcript.turns.size() == 3);
  CHECK(transcript.turns[1].speaker == "Bob");
  CHECK(transcript.phrase(transcript.turns[2].range) == "Yes.");
  CHECK(annotated("Warning: the floor is wet.\n\nPlease walk.").turns.empty());
}

TEST_CASE("quotations of every style find their speakers") {
  const std::string text = GENERATE(as<std::string>(), "\"I am late,\" Clara said.", "Clara said, “I am late.”",
                                    "‘I don’t know,’ said Clara.", "'I can't come,' Clara replied.",
                                    "Clara said, “I am late.\n\n“I am sorry.”");
  const Document document = annotated(text);
  CAPTURE(text);
  REQUIRE(document.quotations.size() == document.paragraphs.size());
  REQUIRE(document.quotations.back().speaker != nothing);
  CHECK(document.form(document.quotations.back().speaker) == "Clara");
}

TEST_CASE("the built-in annotator tags, lemmatises, parses and finds names") {
  const Document document = annotated("Clara Webb **bought** two houses with her savings.");
  CHECK(document.tags[3] == Tag::VBD);
  CHECK(document.lemmas[3] == "buy");
  CHECK(document.lemmas[6] == "house");
  CHECK(document.dependencies[0] == Dependency{3, Relation::nsubj});
  CHECK(document.named_entities.at(0) == NamedEntity{{0, 2}, NameType::person});
}

TEST_CASE("any text gives tokens that cover it and one tree a sentence") {
  const std::vector<std::string> pieces{"the",  "Ann", "ran",  ".",   "'", "“", "*", " ", " ", "\n",
                                        "\n\n", "-",   "日本", "n't", "1", "@", ":", "é", "#"};
  Random random(5);
  for (int trial = 0; trial < 60; ++trial) {
    std::string text;
    for (int i = random.below(trial % 10 == 0 ? 900 : 30); i > 0; --i) text += random.pick(pieces);
    CAPTURE(text);
    const Document document = annotated(text);
    std::string covered = tokens_of(text);
    std::erase_if(covered, is_ascii_space);
    std::erase_if(text, is_ascii_space);
    CHECK(covered == text);
    CHECK(std::ranges::count(document.dependencies, nothing, &Dependency::head) == count(document.sentences));
    CHECK_NOTHROW(
        test::parse(write_record({.format = Format::text, .document = document}, {}, Format::conllu), Format::conllu));
  }
}
