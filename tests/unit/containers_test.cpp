#include <map>

#include "catch.h"
#include "reconcile/core/bytes.h"
#include "reconcile/core/random.h"
#include "reconcile/core/string_list.h"
#include "reconcile/core/text.h"
#include "reconcile/core/word_map.h"
#include "reconcile/lexicon/lexicon.h"

using namespace reconcile;

TEST_CASE("a word map holds what a map does") {
  Random random(1);
  WordMap<int> ours;
  std::map<WordId, int> expected;
  for (int i = 0; i < 5000; ++i) {
    const WordId key = random.next() % 2000;
    REQUIRE(ours.value_or(key, -1) == (expected.contains(key) ? expected[key] : -1));
    ours[key] += i;
    expected[key] += i;
  }
  CHECK(std::map(ours.begin(), ours.end()) == expected);
}

TEST_CASE("a word table finds each of its keys and no other, however they are spread") {
  const std::uint32_t spacing = GENERATE(2U, 40'000'000U);
  WordTable table;
  for (int i = 0; i < 100; ++i) {
    table.keys.push_back(i * spacing);
    table.values.push_back(i);
    table.ends.push_back(i + 1);
  }
  for (int i = 0; i < 100; ++i) {
    REQUIRE(table[table.keys[i]].size() == 1);
    CHECK(table[table.keys[i]][0] == i);
    CHECK(table[table.keys[i] + 1].empty());
  }
  CHECK(WordTable()["any"_w].empty());
}

TEST_CASE("a string list reads and writes the bytes of a vector of strings") {
  ByteWriter writer;
  writer(std::vector<std::string>{"be", "", "café"});
  const std::string saved = writer.take();
  StringList list;
  ByteReader(saved, "")(list);
  REQUIRE(list.size() == 3);
  CHECK((list[0] == "be" && list[1].empty() && list[2] == "café"));
  ByteWriter again;
  again(list);
  CHECK(again.take() == saved);
}

TEST_CASE("every offset in a text turns into its code point") {
  std::string text;
  for (int i = 0; i < 32; ++i) text += "aé€🙂";
  const std::vector<std::uint32_t> offsets = code_point_offsets(text);
  const CodePoints code_point(text);
  for (std::size_t i = 0; i < offsets.size(); ++i) REQUIRE(code_point(offsets[i]) == i);
}
