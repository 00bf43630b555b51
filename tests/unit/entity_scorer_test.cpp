#include "catch.h"
#include "marked_text.h"

using namespace reconcile;
using namespace reconcile::ranker;

namespace {

struct Practised {
  std::string entities;
  std::vector<LinearExample> examples;
};

/// The key's chains are given as the mentions' numbers.
Practised practise(const Marked& marked, std::vector<std::vector<Ranking::Choice>> choices,
                   const std::vector<std::vector<int>>& chains, const LinearModel& weights) {
  Entities key;
  for (const std::vector<int>& chain : chains) {
    Entity& entity = key.emplace_back();
    for (const int m : chain) entity.push_back({marked.document.given_mentions[m]});
  }
  EntityPractice practice{weights, key};
  const Ranking ranking{std::move(choices), std::vector(marked.described.size(), true)};
  const Resolution found = decode(marked.described, ranking, marked.characters, {},
                                  {.singletons = Singletons::keep, .entity_practice = &practice});
  return {test::show(marked.document, found.entities), std::move(practice.examples)};
}

}  // namespace

TEST_CASE("the entity model learns from its own choices that an object is not the entity of its subject") {
  // No pair shows the fault: "him" goes to "Tom", and it is "He" that it cannot be.
  const Marked marked("Tom met Max. He thanked him.", {"Tom", "Max", "He", "him"});
  const std::vector<std::vector<Ranking::Choice>> choices{{}, {}, {{0, 0.95F}}, {{1, 0.4F}, {0, 0.55F}}};
  EntityModel model;
  const Practised before = practise(marked, choices, {{0, 2}, {1, 3}}, model.weights);
  REQUIRE(before.entities == "Tom, He, him; Max");
  model.weights.train(before.examples, {.epochs = 5, .rate = 0.05F}, 1);
  CHECK(practise(marked, choices, {}, model.weights).entities == "Tom, He; Max, him");
}

TEST_CASE("a doubtful conflict can be learnt away, and a certain one cannot") {
  const auto [pronoun, is_learnt] = GENERATE(table<std::string, bool>({{"It", true}, {"She", false}}));
  const Marked marked("The fox ran. He hid. " + pronoun + " slept.", {"The fox", "He", pronoun});
  const std::vector<std::vector<Ranking::Choice>> choices{{}, {{0, 0.9F}}, {{0, 0.9F}}};
  EntityModel model;
  const Practised before = practise(marked, choices, {{0, 1, 2}}, model.weights);
  REQUIRE(before.entities == "The fox, He; " + pronoun);
  model.weights.train(before.examples, {.epochs = 50, .rate = 0.1F}, 1);
  CHECK(practise(marked, choices, {}, model.weights).entities == "The fox, He" + ((is_learnt ? ", " : "; ") + pronoun));
}

TEST_CASE("old forms of 'you' are pronouns, and a split ending is one word") {
  const Marked marked("Thou hast thy reward , and the King ’ s son wilt thou see .",
                      {"Thou", "thy", "the King ’ s son"});
  CHECK(marked.described.mentions[0].is(PronounGroup::you));
  CHECK(marked.described.mentions[1].pronoun.form == PronounForm::possessive);
  CHECK(marked.described.mentions[2].determiner == Determiner::the);
  const TokenRange ending = test::find_span(marked.document, "’ s");
  CHECK(marked.document.tags[ending.begin] == Tag::POS);
  CHECK(marked.document.tags[ending.last()] == Tag::POS);
}
