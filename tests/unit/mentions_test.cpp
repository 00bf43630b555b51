#include <filesystem>
#include <random>

#include "catch.h"
#include "documents.h"
#include "reconcile/core/output.h"
#include "reconcile/mentions/extractor.h"
#include "reconcile/models/model.h"

using namespace reconcile;

TEST_CASE("the extractor finds OntoNotes spans") {
  const auto [trees, expected] = GENERATE(table<const char*, const char*>({
      {"(NP (NP the/DT man/NN) (SBAR (WHNP who/WP) (S (VP left/VBD))))", "the man who left"},
      {"(NP (NP Ann/NNP/PERSON 's/POS) dog/NN)", "Ann 's dog|Ann 's"},
      {"(NP her/PRP$ dog/NN)", "her dog|her"},
      {"(NP (NP cats/NNS) and/CC (NP dogs/NNS))", "cats and dogs|cats|dogs"},
      {"(NP Ann/NNP/PERSON and/CC Tom/NNP/PERSON)", "Ann and Tom|Ann|Tom"},
      {"(NP the/DT Ohio/NNP/GPE plant/NN)", "the Ohio plant|Ohio"},
      {"(NP three/CD/CARDINAL French/JJ/NORP cars/NNS)", "three French cars"},
      {"(NP ``/`` the/DT end/NN ''/'' ./.)", "the end"},
      {"(S (NP there/EX) (VP is/VBZ (NP x/NN)))", ""},
  }));
  const test::Described text(trees);
  CHECK(join(test::phrases(text.document, extract_elements(text.context)), "|") == expected);
}

TEST_CASE("gender, number and animacy come from titles, names and nouns") {
  using enum Gender;
  const auto [trees, gender, number, animacy] = GENERATE(table<const char*, Gender, Number, Animacy>({
      {"(NP Mrs./NNP John/NNP/PERSON Hale/NNP/PERSON)", feminine, Number::singular, Animacy::animate},
      {"(NP Robert/NNP/PERSON Hale/NNP/PERSON)", masculine, Number::singular, Animacy::animate},
      {"(NP Dr./NNP James/NNP/PERSON)", either, Number::singular, Animacy::animate},
      {"(NP the/DT queen/NN)", feminine, Number::singular, Animacy::animate},
      {"(NP the/DT chairwoman/NN)", feminine, Number::singular, Animacy::animate},
      {"(NP the/DT children/NNS)", either, Number::plural, Animacy::animate},
      {"(NP the/DT bridges/NNS)", neuter, Number::plural, Animacy::inanimate},
      {"(NP the/DT US/NNP/GPE)", neuter, Number::singular, Animacy::inanimate},
      {"(NP Ann/NNP/PERSON and/CC Tom/NNP/PERSON)", either, Number::plural, Animacy::animate},
  }));
  const test::Described text(trees);
  CAPTURE(trees);
  CHECK(text.mentions.at(0).gender == gender);
  CHECK(text.mentions[0].number == number);
  CHECK(text.mentions[0].animacy == animacy);
}

TEST_CASE("a pronoun keeps its meaning after it has headed a longer phrase") {
  const test::Described text(
      "(S (NP (NP he/PRP) and/CC (NP dogs/NNS)) (VP saw/VBD (SBAR (S (NP he/PRP) (VP ran/VBD)))))");
  REQUIRE(text.mentions.at(0).head_word == text.mentions.back().head_word);
  CHECK(text.mentions.back().meaning->first_class == NounClass::person);
}

TEST_CASE("the built-in lexicon is WordNet's, and names need nine bearers in ten for a gender") {
  const std::string wordnet = "/usr/share/wordnet";
  if (!std::filesystem::exists(wordnet)) {
    WARN("skipped: WordNet is not installed");
    return;
  }
  const std::string stem =
      std::filesystem::temp_directory_path() / ("reconcile-names-" + std::to_string(std::random_device()()));
  write_file(stem + "m", "ALDO 0.95\nKIM 0.2\n");
  write_file(stem + "f", "ALDO 0.05\nKIM 0.8\n");
  const Lexicon lexicon = build_lexicon({wordnet, stem + "m", stem + "f"});
  std::filesystem::remove(stem + "m");
  std::filesystem::remove(stem + "f");
  CHECK(lexicon.gender_of_name("aldo"_w) == Gender::masculine);
  CHECK(lexicon.gender_of_name("kim"_w) == Gender::either);
  CHECK(lexicon.senses_of("Geese", true)[0] == lexicon.senses["goose"_w][0]);
  CHECK(lexicon.places["french"_w][0] == lexicon.senses["france"_w][0]);
  CHECK(lexicon.are_antonyms("hot"_w, "cold"_w));
  CHECK((lexicon.hypernym == built_in_lexicon().hypernym));
}
