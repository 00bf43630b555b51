#include "catch.h"
#include "marked_text.h"
#include "reconcile/mentions/definitions.h"
#include "reconcile/rewrite/rewriter.h"

using namespace reconcile;
using namespace reconcile::ranker;

namespace {

using Spans = std::vector<std::string>;
using Choices = std::vector<std::vector<Ranking::Choice>>;

Resolution decoded(const Marked& marked, Choices choices = {}) {
  static const NameCalibration unscaled{{{{0, 1}, {0, 1}, {0, 1}, {0, 1}}}};
  choices.resize(marked.described.size());
  Resolution found = decode(marked.described, {choices, std::vector(choices.size(), true)}, marked.characters,
                            {.of_names = &unscaled}, {});
  found.number_parties();
  return found;
}

/// With a ranker that links nothing.
std::string by_rules_alone(const std::string& text, const Spans& spans) {
  const Marked marked(text, spans);
  return test::show(marked.document, decoded(marked).entities);
}

}  // namespace

TEST_CASE("terms are read from brackets, from 'hereinafter' and as abbreviations") {
  const auto [text, terms] = GENERATE(table<std::string, std::string>({
      {R"x(Norvale Ltd (the "Buyer") signed.)x", "Buyer"},
      {"Norvale Ltd (“the Service Provider”) signed.", "Service Provider"},
      {R"x(Norvale Ltd ("Norvale" or the "Company") signed.)x", "Norvale,Company"},
      {"Ada Lund, hereinafter called the Lender, signed.", "Lender"},
      {"Ada Lund (hereinafter the Lender) signed.", "Lender"},
      {"The Board of Inland Waters (BIW) met.", "BIW"},
      {"The Board of Inland Waters, or BIW, met.", "BIW"},
      {"The BIW (Board of Inland Waters) met.", "Board of Inland Waters"},
      {"They sell heat recovery units (HRUs).", "HRUs"},
      {"She works in Lund (UK) now.", ""},
      {R"x(He sang a song (he called it "Rain") twice.)x", ""},
      {R"x(The word ("quickly") is an adverb.)x", ""},
      {"Tea, or coffee, is served (", ""},
  }));
  const Marked marked(text, {});
  std::vector<std::string_view> found;
  for (const Definition& definition : find_definitions(marked.context))
    found.push_back(marked.document.phrase(definition.term));
  CHECK(join(found, ",") == terms);
}

TEST_CASE("a defined term means the phrase that it was defined for") {
  CHECK(by_rules_alone(R"x(Norvale Ltd (the "Buyer") and Ada Lund (the "Seller") agree. The Seller pays the Buyer.)x",
                       {"Norvale Ltd", "Ada Lund", "The Seller", "the Buyer"}) ==
        "Norvale Ltd, the Buyer; Ada Lund, The Seller");
  CHECK(by_rules_alone(R"x(He sold the shares of Norvale Ltd (the "Company"). The Company and a company merged.)x",
                       {"the shares of Norvale Ltd", "Norvale Ltd", "The Company", "a company"}) ==
        "Norvale Ltd, The Company");
  CHECK(by_rules_alone(R"x(Norvale Ltd ("we" or "us") runs the site. Our terms follow.)x", {"Norvale Ltd", "Our"}) ==
        "Norvale Ltd, Our");
}

TEST_CASE("an abbreviation of a common noun keeps its number") {
  CHECK(by_rules_alone("They sell heat recovery units (HRUs). The HRUs are quiet. The HRU here is not.",
                       {"heat recovery units", "The HRUs", "The HRU"}) == "heat recovery units, The HRUs");
}

TEST_CASE("two terms that are defined apart never merge") {
  const Marked marked(R"x(A van (the "Vehicle") and a truck (the "Spare") are let.)x", {"A van", "a truck"});
  CHECK(decoded(marked, {{}, {{0, 0.99F}}}).entities.empty());
}

TEST_CASE("a firm's own 'we' is the firm") {
  CHECK(by_rules_alone("Here at Norvale Ltd, we make pumps.", {"Norvale Ltd", "we"}) == "Norvale Ltd, we");
  CHECK(by_rules_alone("At Norvale Ltd, we waited for an hour.", {"Norvale Ltd", "we"}).empty());
  CHECK(by_rules_alone(R"("We are sorry," the company said.)", {"We", "the company"}) == "We, the company");
  CHECK(by_rules_alone(R"("We are sorry," Ada Lund said.)", {"We", "Ada Lund"}).empty());
}

TEST_CASE("a nickname joins the one full name that it is short for") {
  CHECK(by_rules_alone("Margaret Lund runs the shop. Everyone likes Peggy.", {"Margaret Lund", "Peggy"}) ==
        "Margaret Lund, Peggy");
  CHECK(by_rules_alone("Margaret Lund met Peggy.", {"Margaret Lund", "Peggy"}).empty());
  CHECK(by_rules_alone("Margaret Lund met Margaret Berg. Everyone likes Peggy.",
                       {"Margaret Lund", "Margaret Berg", "Peggy"})
            .empty());
}

TEST_CASE("'they' for two people named apart is a group of both") {
  const Marked marked("Anna met Tom. They liked their work.", {"Anna", "Tom", "They", "their"});
  const Resolution found = decoded(marked, {{}, {}, {}, {{2, 0.9F}}});
  REQUIRE(test::show(marked.document, found.entities) == "They, their");
  CHECK(party_names(marked.document, found) == Spans{"Anna and Tom", "Anna", "Tom"});
  CHECK(found.entities[0][0].members.at(1).entity == 2);
  CHECK(rewritten(marked.document, found, {.confidence = 0}) ==
        "Anna met Tom. Anna and Tom liked Anna and Tom's work.");
}

TEST_CASE("there is no group where three people or a plural may be meant") {
  CHECK(decoded(Marked("Anna showed Tom to Maria. They left.", {"Anna", "Tom", "Maria", "They"})).bystanders.empty());
  CHECK(decoded(Marked("Anna showed Tom the children. They left.", {"Anna", "Tom", "the children", "They"}))
            .bystanders.empty());
}

TEST_CASE("one doubtful link lowers the confidence of all that hang on it") {
  const Marked marked("The lamp fell. It broke. It was old.", {"The lamp", "It", "It#2"});
  const Entity lamp = decoded(marked, {{}, {{0, 0.5F}}, {{1, 0.99F}}}).entities.at(0);
  CHECK(lamp[0].confidence == 1);
  CHECK(lamp[2].probability.value_or(0) == Approx(0.99));
  CHECK(lamp[2].confidence.value_or(0) == Approx(0.5).margin(0.01));
}

TEST_CASE("a mention before the name is as sure as the name's link to it") {
  const Marked marked("A firm failed. Norvale Ltd owed millions.", {"A firm", "Norvale Ltd"});
  const Entity firm = decoded(marked, {{}, {{0, 0.7F}}}).entities.at(0);
  CHECK(firm[0].confidence.value_or(0) == Approx(0.7));
  CHECK(firm[1].confidence == 1);
}

TEST_CASE("a sure description is written where the entity's name is doubtful") {
  const Marked marked("Norvale failed. The bank closed. It fired many.", {"Norvale", "The bank", "It"});
  const Resolution found = decoded(marked, {{}, {{0, 0.5F}}, {{1, 0.95F}}});
  const auto at = [&](double confidence) { return rewritten(marked.document, found, {.confidence = confidence}); };
  CHECK(at(0).ends_with("closed. Norvale fired many."));
  CHECK(at(0.4).ends_with("closed. The bank fired many."));
  CHECK(at(0.9).ends_with("closed. The bank fired many."));
  CHECK(at(0.99).ends_with("closed. It fired many."));
  const Resolution fairly_sure = decoded(marked, {{}, {{0, 0.9F}}, {{1, 0.95F}}});
  CHECK(rewritten(marked.document, fairly_sure, {.confidence = 0.4}).ends_with("closed. Norvale fired many."));
}

TEST_CASE("a clear first name binds as a title does, unless the text uses it as a surname") {
  const Marked first("Tom has a cat. She sleeps.", {"Tom", "a cat", "She"});
  CHECK(test::show(first.document, decoded(first, {{}, {}, {{0, 0.5F}, {1, 0.4F}}}).entities) == "a cat, She");
  const Marked last("Scott came in. She is Ann Scott.", {"Scott", "She", "Ann Scott"});
  CHECK(test::show(last.document, decoded(last, {{}, {{0, 0.9F}}}).entities) == "Scott, She");
}
