#include "catch.h"
#include "documents.h"
#include "reconcile/core/random.h"

using namespace reconcile;

namespace {

std::string conll(const std::string& body) { return "#begin document (d); part 000\n" + body + "\n#end document\n"; }

std::string conllu_word(int id, const std::string& form, const std::string& misc, int head = 0) {
  return std::to_string(id) + "\t" + form + "\t_\t_\tNN\t_\t" + std::to_string(head) + "\tdep\t_\t" + misc + "\n";
}

const std::string ontonotes_rows =
    "bc/x   0   0     Ann   NNP  (TOP(S(NP-SBJ*)   -    -   -   Speaker#1  (PERSON)  (ARG0*)   (4)\n"
    "bc/x   0   1   -LRB- -LRB-           *        -    -   -   Speaker#1      *         *      -\n"
    "bc/x   0   2    left   VBD        (VP*)    leave  01   1   Speaker#1      *       (V*)     -\n"
    "bc/x   0   3      /.     .           *))      -    -   -   Speaker#1      *         *      -\n";

}  // namespace

TEST_CASE("OntoNotes columns are read, and writing changes only the last") {
  const Record record = test::parse(conll(ontonotes_rows));
  CHECK(record.document.text == "Ann ( left .");
  CHECK(record.document.constituents.at(2).label == Phrase::NP);
  CHECK(record.document.turns.at(0).speaker == "Speaker#1");
  CHECK(record.document.named_entities == std::vector<NamedEntity>{{{0, 1}, NameType::person}});
  std::string expected = record.source;
  expected.replace(expected.find("(4)"), 3, "(0)");
  CHECK(write_record(record, {record.key}, Format::conll) == expected);
}

TEST_CASE("coreference cells are read as corpora write them") {
  const auto [rows, expected] = GENERATE(table<const char*, const char*>({
      {"d 0 0 a (1(1\nd 0 1 b 1)\nd 0 2 c 1)\n", "a b c, a b"},
      {"d 0 0 a (1)|(2)\nd 0 1 b (2)\n", "a; a, b"},
      {"d 0 0 a (01)\nd 0 1 b (1)\n", "a; b"},
      {"d\t0\ta\t(3\nd\t1\tb\t3)|249\nd\t2\tc\t_\n", "a b"},
      {"d\t0\t0\t_\t_\t\nd\t0\t1\tb\t_\t(0)\nd\t0\t2\tc\t_\n", "b"},
  }));
  const Record record = test::parse(conll(rows));
  CHECK(test::show(record.document, record.key) == expected);
}

TEST_CASE("broken CoNLL is refused with its line") {
  const auto [source, message] = GENERATE(table<std::string, const char*>({
      {conll("d 0 0 a -\nd 0 1 b (1\n"), "test:3: a mention of chain 1 opens and is never closed"},
      {conll("d 0 0 a 1)\n"), "test:2: a mention of chain 1 closes but never opened"},
      {conll("d 0 0 a -\nd 0 b -\nd 0 2 c -\n"), "test:3: the line has 4 columns where its sentence has 5"},
      {conll("d 0 0 a NN (NP*) - - - - *\n"), "test:2: the coreference column is missing"},
      {conll("d 0 0 a NN (S(NP*) -\n"), "test:2: the tree opens a bracket"},
      {conll("d 0 0 a NN (NP*)) -\n"), "test:2: the tree closes a bracket"},
      {conll("d 0 0 a NN (NP*) - - - - (ORG* -\n"), "test:2: a named entity opens"},
      {conll("d 0 0 caf\xE9 -\n"), "test:2: byte 10 of the line (0xE9) is not UTF-8"},
      {"#begin document (d)\nd 0 0 a -\n", "test:1: the document has no '#end document'"},
  }));
  CHECK_THROWS_WITH(test::parse(source), ContainsSubstring(message));
}

TEST_CASE("broken CoNLL-U is refused with its line") {
  const auto [source, message] = GENERATE(table<std::string, const char*>({
      {conllu_word(1, "a", "Entity=(e1"), "test:1: a mention of entity e1 opens"},
      {conllu_word(1, "a", "Entity=e1)"), "test:1: a mention of entity e1 closes"},
      {conllu_word(1, "a", "_") + conllu_word(3, "b", "_"), "test:2: the word's id is '3'"},
      {conllu_word(1, "a", "_", 2) + conllu_word(2, "b", "_", 1), "cycle"},
      {conllu_word(1, "a", "_", 9), "test:1: the word's head is past the end"},
      {"1\ta\t_\n", "test:1: the line has 3 columns"},
  }));
  CHECK_THROWS_WITH(test::parse(source, Format::conllu), ContainsSubstring(message));
}

TEST_CASE("CoNLL-U passes through all but its entity fields") {
  const std::string middle = "# text = don't\n1-2\tdon't\t_\t_\t_\t_\t_\t_\t_\t_\n";
  const std::string empty_node = "2.1\tgo\t_\t_\t_\t_\t_\t_\t_\t_\n\n";
  const Record record = test::parse("# newdoc id = d\n# global.Entity = GRP\n" + middle +
                                        conllu_word(1, "do", "Bridge=1<2|Entity=(7|X=1") +
                                        conllu_word(2, "n't", "Entity=7)") + empty_node,
                                    Format::conllu);
  CHECK(record.document.text == "don't");
  CHECK(write_record(record, {record.key}, Format::conllu) ==
        "# newdoc id = d\n# global.Entity = eid-etype-head-other\n" + middle +
            conllu_word(1, "do", "Entity=(d1e1--2|X=1") + conllu_word(2, "n't", "Entity=d1e1)") + empty_node);
}

TEST_CASE("a mention in pieces keeps its gap") {
  const Record record = test::parse(
      conllu_word(1, "a", "Entity=(e5[1/2])") + conllu_word(2, "b", "_") + conllu_word(3, "c", "Entity=(e5[2/2])"),
      Format::conllu);
  REQUIRE(record.key.at(0).size() == 1);
  CHECK(record.key[0][0].gaps == std::vector<TokenRange>{{1, 2}});
}

TEST_CASE("random entities survive writing and reading") {
  const Format format = GENERATE(Format::conll, Format::conllu);
  const Record record = test::parse(conll("d 0 0 a -\nd 0 1 b -\nd 0 2 c -\nd 0 3 d -\nd 0 4 e -\nd 0 5 f -\n"));
  Random random(3);
  for (int trial = 0; trial < 200; ++trial) {
    Entities entities(3);
    std::vector<TokenRange> used;
    for (int i = 0; i < 6; ++i) {
      const int begin = random.below(6);
      const TokenRange range{begin, begin + 1 + random.below(6 - begin)};
      Entity& entity = entities[random.below(3)];
      const bool crosses =
          std::ranges::any_of(entity, [&](const Mention& other) { return other.range.crosses(range); });
      if (!crosses && std::ranges::count(used, range) == 0) entity.push_back({used.emplace_back(range)});
    }
    sort_entities(entities);
    Record again = test::parse(write_record(record, {entities}, format), format);
    sort_entities(again.key);
    CHECK(test::show(again.document, again.key) == test::show(record.document, entities));
  }
}
