#include <map>
#include <set>

#include <numeric>
#include "catch.h"
#include "documents.h"
#include "reconcile/pairwise/features.h"

using namespace reconcile;

namespace {

constexpr auto named_people =
    "(S (NP Mary/NNP/PERSON Stone/NNP/PERSON) (VP met/VBD (NP John/NNP/PERSON)))"
    " (S (NP Stone/NNP/PERSON) (VP said/VBD (SBAR (S (NP she/PRP) (VP liked/VBD (NP him/PRP))))))"
    " (S (NP John/NNP/PERSON) (VP praised/VBD (NP himself/PRP)))"
    " (S (NP he/PRP) (VP saw/VBD (NP her/PRP$ dog/NN))) (S (NP he/PRP) (VP fed/VBD (NP its/PRP$ puppy/NN)))";
constexpr auto things =
    "(S (NP The/DT red/JJ car/NN) (VP hit/VBD (NP a/DT tree/NN)))"
    " (S (NP the/DT red/JJ car/NN) (VP passed/VBD (NP this/DT automobile/NN)))"
    " (S (NP the/DT vehicle/NN) (VP hit/VBD (NP the/DT red/JJ doors/NNS)))"
    " (S (NP the/DT teacher/NN) (VP bought/VBD (NP a/DT blorp/NN)))";
constexpr auto constructions =
    "(S (NP (NP Ann/NNP/PERSON) ,/, (NP a/DT doctor/NN) ,/,) (VP is/VBZ (NP the/DT winner/NN)))"
    " (S (NP (NP the/DT owner/NN) (PP of/IN (NP the/DT shop/NN))) (VP sold/VBD (NP (NP a/DT ton/NN) (PP of/IN (NP "
    "apples/NNS)))))"
    " (S (NP Tom/NNP/PERSON) (VP is/VBZ not/RB (NP the/DT loser/NN)))";
constexpr auto speech =
    "(S ``/`` (S (NP I/PRP) (VP lost/VBD (NP my/PRP$ keys/NNS))) ''/'' (NP Ann/NNP/PERSON) (VP said/VBD))"
    " (S (NP Tom/NNP/PERSON) (VP laughed/VBD))";
constexpr auto turns =
    "AnnLee: (S (NP I/PRP) (VP agree/VBP)) Bob: (S (NP I/PRP) (VP thank/VBP (NP Ann/NNP/PERSON)))"
    " AnnLee: (S (NP I/PRP) (VP smile/VBP))";
constexpr auto firms =
    "(S (NP General/NNP/ORG Widget/NNP/ORG Inc./NNP/ORG) (VP grew/VBD)) (S (NP GW/NNP/ORG) (VP hired/VBD (NP him/PRP)))"
    " (S (NP they/PRP) (VP grew/VBD))";

struct Case {
  const char* trees;
  const char* a;
  const char* m;
  const char* expected;
};

const std::vector<Case> feature_cases{
    {named_people, "Mary Stone", "Stone#2",
     "PNStr=I PNSubstr=C WordsSubstr=C Alias=C BothProperNouns=C BothSubjects=C Subject1=Y Subject2=Y HeadMatch=C "
     "RuleResolve=C ContainsPN=C ProperNoun=C ProperName=C BothPronouns=I Pronoun1=N Pronoun2=N SentNum=1 "
     "ConsecutiveSentences=C SameSentence=I BothInQuotes=I InQuote1=N InQuote2=N BothEmbedded=I Embedded1=N "
     "Embedded2=N "
     "ParNum=0 SameParagraph=C Definite1=N Definite2=N Demonstrative2=N WordNetDist=0 WordNetSense=0.05 Indefinite1=C"},
    {named_people, "Mary Stone", "John",
     "PNSubstr=I Alias=I Gender=I Number=C Animacy=C Agreement=I ContainsPN=I ProperNoun=I ProperName=I BothSubjects=D "
     "Subject2=N SameSentence=C ConsecutiveSentences=I SentNum=0 Binding=I Contraindices=I Syntax=I Constraints=I "
     "RuleResolve=I HeadMatch=I ClosestComp=C WordNetClass=C Subclass=I Appositive=I Prednom=I Quantity=I IAntes=I "
     "SoonStr=I WordsStr=I WordsSubstr=I MaximalNP=C Span=C"},
    {named_people, "John", "John#2",
     "PNStr=C SoonStr=C WordsStr=C WordOverlap=I Gender=S Agreement=C Constraints=C Subject1=N ClosestComp=I "
     "Modifier=I"},
    {named_people, "John", "him",
     "PNStr=D PNSubstr=D BothProperNouns=D BothPronouns=D Pronoun2=Y BothSubjects=I WordNetDist=1 WordNetSense=1 "
     "Pronoun=C"},
    {named_people, "she", "him",
     "ProComp=I ProStr=I BothPronouns=C BothProperNouns=I Pronoun1=Y Binding=I ProResolve=I"},
    {named_people, "him", "John#2", "Pronoun=I"},
    {named_people, "John#2", "himself", "Binding=C Contraindices=C Syntax=C ProResolve=C"},
    {named_people, "he", "he#2", "ProStr=C ProComp=C SoonStr=I WordsStr=I"},
    {named_people, "he", "her", "Embedded2=Y BothEmbedded=D Binding=C"},
    {named_people, "her", "its", "Embedded1=Y BothEmbedded=C Gender=C Animacy=I"},
    {things, "The red car", "the red car",
     "SoonStr=C WordOverlap=C Modifier=C Definite1=Y Definite2=Y Indefinite=C Subclass=C Indefinite1=C"},
    {things, "The red car", "a tree", "Indefinite=I Indefinite1=I WNSynonyms=I"},
    {things, "the red car", "this automobile", "Demonstrative2=Y WNSynonyms=C WordNetDist=0"},
    {things, "the red car", "the vehicle", "Subclass=C WordNetSense=0.05"},
    {things, "the red car", "the red doors", "Number=I WordOverlap=C WordsSubstr=I"},
    {things, "the red doors", "the teacher", "WordNetClass=I Animacy=I"},
    {things, "the teacher", "a blorp", "WordNetClass=D Gender=D Animacy=D Agreement=D WordNetDist=1"},
    {"(S (NP a/DT poodle/NN) (VP ran/VBD)) (S (NP the/DT dog/NN) (VP ran/VBD))", "a poodle", "the dog",
     "Subclass=C WordNetDist=0.05"},
    {"(S (NP you/PRP) (VP saw/VBD (NP Ann/NNP/PERSON)))", "you", "Ann", "Number=D"},
    {constructions, "Ann , a doctor", "a doctor", "Appositive=C Span=C MaximalNP=C Indefinite=C RuleResolve=C"},
    {constructions, "Ann , a doctor", "the winner", "Prednom=C Syntax=C"},
    {constructions, "Tom", "the loser", "Prednom=I"},
    {constructions, "the owner of the shop", "the shop", "Span=I MaximalNP=I Contraindices=I Quantity=I"},
    {constructions, "a ton of apples", "apples", "Quantity=C Span=C Contraindices=C"},
    {speech, "I", "Ann", "IAntes=C InQuote1=Y BothInQuotes=D Pronoun=C ProResolve=C"},
    {speech, "I", "my", "BothInQuotes=C InQuote2=Y RuleResolve=C"},
    {speech, "I", "Tom", "IAntes=I"},
    {turns, "I", "I#2", "BothInQuotes=C RuleResolve=I ParNum=1 SameParagraph=I"},
    {turns, "I", "I#3", "RuleResolve=C ParNum=2 SentNum=2"},
    {turns, "Ann", "I#3", "IAntes=C"},
    {firms, "General Widget Inc.", "GW", "Alias=C"},
    {firms, "GW", "him", "Animacy=I"},
    {firms, "GW", "they", "Number=C Animacy=C"},
};

feature::Value value_of(std::string_view name, const test::Described& text, int a, int m) {
  const RuleDecisions decisions = apply_rules(text.context, text.mentions);
  const auto all = feature::all();
  const auto found = std::ranges::find(all, name, &feature::Feature::name);
  REQUIRE(found != all.end());
  return found->of({text.context, text.mentions, decisions, a, m});
}

}  // namespace

TEST_CASE("every value of every feature is shown") {
  const std::map<std::string_view, feature::Value> letters{{"C", feature::compatible}, {"I", feature::incompatible},
                                                           {"D", feature::undecided},  {"S", feature::same},
                                                           {"Y", feature::yes},        {"N", feature::no}};
  std::map<std::string_view, std::set<float>> shown;
  std::vector<std::string_view> expectations;
  for (const Case& each : feature_cases) {
    const test::Described text(each.trees);
    split_on_spaces(each.expected, expectations);
    for (const std::string_view expectation : expectations) {
      const std::string_view name = expectation.substr(0, expectation.find('='));
      const std::string_view written = expectation.substr(name.size() + 1);
      const float wanted =
          letters.contains(written) ? letters.at(written) : static_cast<float>(parse_number<double>(written).value());
      CAPTURE(each.a, each.m, expectation);
      CHECK(value_of(name, text, text.index(each.a), text.index(each.m)) == Approx(wanted));
      shown[name].insert(wanted);
    }
  }
  for (const feature::Feature& each : feature::all()) {
    CAPTURE(each.name);
    if (each.name != "PairType") CHECK(count(shown[each.name]) >= std::max(each.values, 2));
  }
}

TEST_CASE("PairType orders name, pronoun, definite and other") {
  const std::string four = "(S (NP Ann/NNP/PERSON) (NP it/PRP) (NP the/DT cat/NN) (NP milk/NN)) ";
  const test::Described text(four + four);
  for (int a = 0; a < 4; ++a) {
    for (int m = 0; m < 4; ++m) CHECK(static_cast<int>(value_of("PairType", text, a, 4 + m)) == 4 * a + m);
  }
}

TEST_CASE("distances are capped") {
  std::string trees;
  for (int i = 0; i < 7; ++i) trees += "A: (S (NP cats/NNS)) B: (S (NP dogs/NNS)) ";
  const test::Described text(trees);
  CHECK(value_of("SentNum", text, 0, 13) == 10);
  CHECK(value_of("ParNum", text, 0, 13) == 5);
}

TEST_CASE("the features fill the original's 102 columns, and a subset fewer") {
  std::vector<int> every(feature::all().size());
  std::iota(every.begin(), every.end(), 0);
  CHECK(RowBuilder(every).columns().size() == 102);
  CHECK(RowBuilder({0, 3, 30}).columns().size() == 1 + 1 + 3 + 1);
}
