#include "reconcile/sieve/sieve.h"

#include "catch.h"
#include "documents.h"
#include "reconcile/mentions/finders.h"

using namespace reconcile;
using sieve::Pass;

namespace {

std::string chains(const std::string& trees, const sieve::Settings& settings,
                   const std::vector<sieve::Proposal>& proposals = {}) {
  const test::Described text(trees);
  const Profiles mentions = find_sieve_mentions(text.context);
  std::vector<Mention> plain(mentions.size());
  std::ranges::transform(mentions, plain.begin(), &Profile::mention);
  return test::show(text.document,
                    group_mentions(plain, sieve::run(text.context, mentions, settings, proposals), Singletons::drop));
}

/// Each noun phrase as the subject of its own sentence.
std::string subjects(std::initializer_list<const char*> phrases) {
  std::string trees;
  for (const char* phrase : phrases) trees += std::string("(S (NP ") + phrase + ") (VP left/VBD)) ";
  return trees;
}

struct SieveCase {
  Pass pass;
  std::string trees;
  const char* expected;
};

const char* const red_car = "the/DT red/JJ car/NN";
const char* const ann = "Ann/NNP/PERSON";

}  // namespace

TEST_CASE("each pass links what it should, and refuses the rest") {
  using enum Pass;
  const std::vector<SieveCase> cases{
      {speaker, "A: " + subjects({"I/PRP", "my/PRP$ dog/NN"}), "I, my"},
      {speaker, "A: " + subjects({"I/PRP"}) + "B: " + subjects({"I/PRP"}), ""},
      {speaker, "A: " + subjects({"I/PRP"}) + "B: " + subjects({"you/PRP"}), "I, you"},
      {speaker, "A: " + subjects({"I/PRP", "you/PRP"}), ""},
      {speaker, "(S ``/`` (S (NP I/PRP) (VP won/VBD)) ''/'' (NP Ann/NNP/PERSON) (VP said/VBD))", "I, Ann"},
      {speaker, "(S (NP Ann/NNP/PERSON) (VP hurt/VBD (NP herself/PRP)))", "Ann, herself"},
      {exact_string, subjects({red_car, red_car}), "the red car, the red car"},
      {exact_string, subjects({ann, "(NP Ann/NNP/PERSON 's/POS) dog/NN"}), "Ann, Ann 's"},
      {exact_string, subjects({"it/PRP", "it/PRP", "cars/NNS", "cars/NNS"}), ""},
      {relaxed_string, subjects({"(NP the/DT man/NN) (SBAR (WHNP who/WP) (S (VP ran/VBD)))", "the/DT man/NN"}),
       "the man who ran, the man"},
      {relaxed_string, subjects({"(NP the/DT man/NN) (PP in/IN (NP Rome/NNP))", "the/DT man/NN"}), ""},
      {precise_constructs, subjects({"(NP Ann/NNP/PERSON) ,/, (NP a/DT doctor/NN)"}), "Ann , a doctor, a doctor"},
      {precise_constructs, subjects({"(NP Reno/NNP/GPE) ,/, (NP Nevada/NNP/GPE)"}), ""},
      {precise_constructs, "(S (NP Ann/NNP/PERSON) (VP is/VBZ (NP a/DT doctor/NN)))", "Ann, a doctor"},
      {precise_constructs, "(S (NP Ann/NNP/PERSON) (VP is/VBZ (NP the/DT problems/NNS)))", ""},
      {precise_constructs, subjects({"(NP the/DT actress/NN) Ann/NNP/PERSON"}), "the actress Ann, the actress"},
      {precise_constructs, subjects({"(NP the/DT man/NN) (SBAR (WHNP who/WP) (S (VP ran/VBD)))"}),
       "the man who ran, who"},
      {precise_constructs, subjects({"World/NNP/ORG Bank/NNP/ORG", "WB/NNP/ORG", "WC/NNP/ORG"}), "World Bank, WB"},
      {precise_constructs, subjects({"France/NNP/GPE", "the/DT French/NNPS/NORP", "Spain/NNP/GPE"}),
       "France, the French"},
      {precise_constructs, subjects({"California/NNP/GPE", "Calif./NNP/GPE"}), "California, Calif."},
      {strict_head, subjects({red_car, "the/DT car/NN"}), "the red car, the car"},
      {strict_head, subjects({red_car, "the/DT blue/JJ car/NN"}), ""},
      {strict_head, subjects({"the/DT northern/JJ road/NN", "the/DT road/NN"}), ""},
      {strict_head, subjects({"(NP the/DT end/NN) (PP of/IN (NP the/DT end/NN))"}), ""},
      {head_and_words, subjects({"the/DT northern/JJ road/NN", "the/DT road/NN"}), "the northern road, the road"},
      {head_and_words, subjects({"the/DT car/NN", "the/DT very/RB car/NN"}), ""},
      {head_and_modifiers, subjects({"the/DT car/NN", "the/DT very/RB car/NN"}), "the car, the very car"},
      {head_and_modifiers, subjects({"the/DT car/NN", red_car}), ""},
      {proper_head, subjects({"Lee/NNP/PERSON", "Ann/NNP/PERSON Lee/NNP/PERSON"}), "Lee, Ann Lee"},
      {proper_head, subjects({"Amy/NNP/PERSON Lee/NNP/PERSON", "Ann/NNP/PERSON Lee/NNP/PERSON"}), ""},
      {proper_head, subjects({"Korea/NNP/GPE", "South/NNP/GPE Korea/NNP/GPE"}), ""},
      {relaxed_head, subjects({"Ann/NNP/PERSON Lee/NNP/PERSON", ann}), "Ann Lee, Ann"},
      {relaxed_head, subjects({"Ford/NNP/ORG Motor/NNP/ORG", "Ford/NNP/PERSON"}), ""},
      {pronouns, subjects({ann, "Robert/NNP/PERSON", "she/PRP"}), "Ann, she"},
      {pronouns, subjects({ann, "they/PRP", "it/PRP", "I/PRP"}), ""},
      {pronouns, subjects({ann, red_car, red_car, red_car, "she/PRP"}), ""},
      {pronouns, "(S (NP Ann/NNP/PERSON) (VP saw/VBD (NP her/PRP)))", ""},
      {pronouns, "(S (NP Ann/NNP/PERSON) (VP met/VBD (NP Mary/NNP/PERSON))) " + subjects({"she/PRP"}), "Ann, she"},
  };
  for (const auto& [pass, trees, expected] : cases) {
    CAPTURE(sieve::pass_names[pass], trees);
    CHECK(chains(trees, {.passes = {pass}, .ontonotes_conventions = false}) == expected);
  }
}

TEST_CASE("attributes pool, so that a later pronoun sees the whole entity") {
  const std::string trees = subjects({"Ann/NNP/PERSON Quill/NNP/PERSON", "Quill/NNP/PERSON"}) + subjects({"he/PRP"});
  CHECK(chains(trees, {{Pass::pronouns}}) == "Quill, he");
  CHECK(chains(trees, {{Pass::strict_head, Pass::pronouns}}) == "Ann Quill, Quill");
}

TEST_CASE("a predicate noun joins chains and is then removed") {
  const std::string trees = "(S (NP Ann/NNP/PERSON) (VP is/VBZ (NP the/DT judge/NN))) " + subjects({"the/DT judge/NN"});
  CHECK(chains(trees, {{Pass::exact_string, Pass::precise_constructs}}) == "Ann, the judge");
}

TEST_CASE("a model's links are taken unless the mentions nest") {
  const std::string trees = subjects({"(NP the/DT deck/NN) (PP of/IN (NP the/DT ferry/NN))", "the/DT vessel/NN"});
  CHECK(chains(trees, {{Pass::recall_model}}, {{0, 1}, {1, 2}}) == "the ferry, the vessel");
}

TEST_CASE("the mention filters remove what cannot refer") {
  const std::string trees = GENERATE(
      as<std::string>(), "(S (NP It/PRP) (VP seems/VBZ (SBAR that/IN (S (VP rained/VBD)))))", "(NP every/DT dog/NN)",
      "(NP water/NN)", "(NP fresh/JJ water/NN)", "(NP 5/CD/PERCENT %/NN/PERCENT)", "(NP um/UH)");
  CAPTURE(trees);
  CHECK(find_sieve_mentions(test::Described(trees).context).empty());
}
