#include "catch.h"
#include "documents.h"
#include "reconcile/syntax/noun_phrases.h"

using namespace reconcile;

TEST_CASE("constituents become Universal Dependencies") {
  const auto [trees, expected] = GENERATE(table<const char*, const char*>({
      {"(S (NP Ann/NNP) (VP has/VBZ (VP given/VBN (NP Tom/NNP) (NP a/DT pen/NN))))",
       "nsubj:given aux:given root iobj:given det:pen obj:given"},
      {"(S (NP Ann/NNP) (VP is/VBZ (NP a/DT doctor/NN)))", "nsubj:doctor cop:doctor det:doctor root"},
      {"(S (NP it/PRP) (VP was/VBD (VP sold/VBN (PP by/IN (NP us/PRP)))))",
       "nsubj:pass:sold aux:pass:sold root case:us obl:agent:sold"},
      {"(S (NP There/EX) (VP is/VBZ (NP milk/NN)))", "expl:is root nsubj:is"},
      {"(NP (NP cats/NNS) ,/, (NP dogs/NNS) and/CC (NP mice/NNS))", "root punct:dogs conj:cats cc:mice conj:cats"},
      {"(NP (NP Ann/NNP/PERSON Lee/NNP/PERSON 's/POS) dog/NN)", "nmod:poss:dog flat:Ann case:Ann root"},
      {"(NP (NP men/NNS) (SBAR (WHNP who/WP) (S (VP ran/VBD))))", "root nsubj:ran acl:relcl:men"},
      {"(NP (NP Ann/NNP) ,/, (NP my/PRP$ boss/NN))", "root punct:boss nmod:poss:boss appos:Ann"},
      {"(S (NP I/PRP) (VP asked/VBD (S (NP her/PRP) (VP to/TO (VP go/VB)))))",
       "nsubj:asked root obj:asked mark:go xcomp:asked"},
  }));
  const Document document = test::from_trees(trees);
  std::vector<std::string> arcs;
  for (const auto& [head, relation] : document.dependencies) {
    arcs.push_back(std::string(relation_names[relation]) +
                   (head == nothing ? "" : ":" + std::string(document.form(head))));
  }
  CHECK(join(arcs, " ") == expected);
}

TEST_CASE("dependencies give noun phrases without prepositions or the rest of a clause") {
  Document document = test::from_trees(
      "(S (NP (NP Ann/NNP 's/POS) son/NN) (VP is/VBZ (NP (NP a/DT judge/NN) (PP in/IN (NP (NP Ohio/NNP) and/CC (NP "
      "Utah/NNP))))) ./.)");
  document.constituents.clear();
  document.layers.remove(Layer::constituents);
  CHECK(join(test::phrases(document, noun_phrases(document, Tree(document))), "|") ==
        "Ann 's son|Ann 's|a judge in Ohio and Utah|Ohio and Utah|Ohio|Utah");
}

TEST_CASE("quotations have speakers, and an apostrophe does not close one") {
  const Document document = test::from_trees(
      "(S ‘/`` (S (NP (NP boys/NNS ’/POS) toys/NNS) (VP break/VBP)) ,/, ’/'' (NP Ann/NNP) (VP said/VBD))"
      " (S “/`` (VP Stop/VB) ”/'')");
  REQUIRE(document.quotations.size() == 2);
  CHECK(document.phrase(document.quotations[0].range) == "‘ boys ’ toys break , ’");
  CHECK(document.form(document.quotations[0].speaker) == "Ann");
  CHECK(document.quotations[1].speaker == document.quotations[0].speaker);
}
