#include "catch.h"
#include "marked_text.h"
#include "reconcile/models/model.h"
#include "reconcile/ranker/taught_examples.h"
#include "reconcile/ranker/trainer.h"

using namespace reconcile;
using namespace reconcile::ranker;

namespace {

/// Decodes as if the network were sure that each mention goes with the one before it.
std::string chained(const std::string& text, const std::vector<std::string>& spans) {
  const Marked marked(text, spans);
  Ranking ranking{{{}}, std::vector<bool>(spans.size(), true)};
  for (int m = 1; m < count(spans); ++m) ranking.choices.push_back({{m - 1, 0.9F}});
  return test::show(
      marked.document,
      decode(marked.described, ranking, marked.characters, {}, {.singletons = Singletons::keep}).entities);
}

}  // namespace

TEST_CASE("a chain of pronouns cannot join entities that conflict") {
  const auto [first, pronoun, second, is_joined] = GENERATE(table<std::string, std::string, std::string, bool>({
      {"Anna Berg", "She", "Maria Costa", false},
      {"Anna Berg", "She", "Maria Berg", false},
      {"Anna", "She", "Maria", false},
      {"Anna Berg", "She", "Maria", false},
      {"Mrs. Berg", "She", "Miss Berg", false},
      {"Dr. Berg", "She", "Mr. Berg", false},
      {"Dr. Berg", "She", "They", false},
      {"Dr. Berg", "She", "It", false},
      {"Anna Berg", "She", "Ms. Berg", true},
      {"Christopher Berg", "He", "Chris", true},
      {"Anna", "She", "Dr. Berg", false},
      {"Jane Berg", "She", "Janet Berg", false},
      {"J. Berg", "She", "Janet Berg", true},
      {"Captain Berg", "He", "Colonel Berg", false},
  }));
  const std::string text = first + " said so. " + pronoun + " left. " + second + " said no.";
  CHECK(chained(text, {first, pronoun, second}) == first + ", " + pronoun + (is_joined ? ", " : "; ") + second);
}

TEST_CASE("probability adds up over an entity, and must pass the threshold") {
  const Marked marked("Anna met Maria. She smiled. She left.", {"Anna", "Maria", "She", "She#2"});
  const Ranking ranking{{{}, {}, {{0, 0.9F}}, {{1, 0.4F}, {2, 0.3F}, {0, 0.25F}}}, std::vector<bool>(4, true)};
  const Entities entities =
      decode(marked.described, ranking, marked.characters, {}, {.singletons = Singletons::drop}).entities;
  REQUIRE(test::show(marked.document, entities) == "Anna, She, She");
  CHECK(entities[0][2].probability.value_or(0) == Approx(0.55));
  CHECK(test::show(marked.document, decode(marked.described, ranking, marked.characters, {.threshold = 0.6},
                                           {.singletons = Singletons::drop})
                                        .entities) == "Anna, She");
}

TEST_CASE("a name stays reachable at any distance, among a bounded number of candidates") {
  std::string text = "Anna Berg left. ";
  for (int i = 0; i < 300; ++i) text += "A dog saw a cat. ";
  Document document = test::parse(text + "Berg came back.", Format::text).document;
  complete_layers(document);
  const Context context(document, built_in_lexicon());
  const DocumentFeatures described(context, SpanChooser(), *built_in_vectors(), MentionSource::predicted);
  CandidatePairs pairs;
  add_candidates(described, described.size() - 1, {}, pairs);
  CHECK(pairs.antecedents.back() == 0);
  CHECK(pairs.size() < 60);
}

TEST_CASE("a far mention that is unlikely to corefer is a candidate only if it shares a word") {
  Document document =
      test::parse("The mill stood by a river. Nobody came. Nobody left. The mill closed.", Format::text).document;
  complete_layers(document);
  const Context context(document, built_in_lexicon());
  const DocumentFeatures described(context, SpanChooser(), *built_in_vectors(), MentionSource::predicted);
  const auto offers = [&](float odds, WordId head) {
    CandidatePairs pairs;
    add_candidates(described, described.size() - 1, std::vector(described.size(), odds), pairs);
    return std::ranges::any_of(pairs.antecedents, [&](int a) { return described.mentions[a].head_word == head; });
  };
  CHECK(offers(0, "river"_w));
  CHECK(!offers(-3, "river"_w));
  CHECK(offers(-3, "mill"_w));
}

TEST_CASE("the ranker's gradients are right") {
  const auto [has_context, is_taught] = GENERATE(table<bool, bool>({{false, false}, {true, false}, {true, true}}));
  const Marked marked("Anna met Tom. She liked him.", {"Anna", "Tom", "She", "him"});
  const std::vector<TokenRange>& spans = marked.document.given_mentions;
  const Entities key{{{spans[0]}, {spans[2]}}, {{spans[1]}, {spans[3]}}};
  Random random(4);
  Matrix states(marked.document.size(), 16);
  states.randomise(random, 1);
  Lesson lesson{.states = ByteMatrix(states)};
  lesson.mentions = {
      {spans[0], 0.9F}, {spans[1], 0.8F}, {spans[2], 1, {{0, 0.7F}, {1, 0.1F}}}, {spans[3], 1, {{1, 0.9F}}}};
  std::vector<ExampleGroup> groups{{{is_taught ? make_taught_example(marked.described, {}, lesson)
                                               : make_example(marked.described, {}, {key, false, &spans})}}};
  const Vocabularies vocabularies(groups, {});
  const int vector_size = marked.described.vectors.width();
  Weights trained{.vocabulary = vocabularies.mentions,
                  .network = {vocabularies.mentions.size(), vector_size, 16, random}};
  Network& network = trained.network;
  if (has_context)
    network.context = {vocabularies.words, {16, 2, vector_size / 3, 16, vocabularies.teacher_width}, random};
  groups[0].views[0].index(trained);
  const Dropout none(0, 1);
  Gradient gradient(network);
  Gradient unused(network);
  const auto loss = [&](Gradient& into) {
    return add_gradient(network, {groups[0].views.data()}, {none, 0, random}, 1, into);
  };
  loss(gradient);
  // Along the gradient itself, the loss must rise at the rate of its length.
  for (int i = 0; i < count(network.dense_matrices()); ++i) {
    Matrix& weights = *network.dense_matrices()[i];
    const Matrix& slope = *gradient.dense.dense_matrices()[i];
    const float length = std::sqrt(dot(slope[0], slope[0], count(slope.values)));
    const auto move = [&](float distance) { add_scaled(weights[0], slope[0], distance / length, count(slope.values)); };
    move(1e-3F);
    const double above = loss(unused);
    move(-2e-3F);
    CHECK((above - loss(unused)) / 2e-3 == Approx(length).epsilon(0.05));
    move(1e-3F);
  }
}

TEST_CASE("errors that are too small to learn from do not raise the score of a new entity") {
  const Marked marked("Anna met Tom. She liked him.", {"Anna", "Tom", "She", "him"});
  std::vector<ExampleGroup> groups{{{make_example(marked.described, {}, {Entities()})}}};
  const Vocabularies vocabularies(groups, {});
  Random random(4);
  Weights trained{.vocabulary = vocabularies.mentions,
                  .network = {vocabularies.mentions.size(), marked.described.vectors.width(), 16, random}};
  groups[0].views[0].index(trained);
  std::ranges::fill(trained.network.outputs.values, 0);
  const auto slope_at = [&](float score) {
    trained.network.output_bias[0][Network::new_entity] = score;
    Gradient gradient(trained.network);
    add_gradient(trained.network, {groups[0].views.data()}, {Dropout(0, 1), 0, random}, 1, gradient);
    return gradient.dense.output_bias[0][Network::new_entity];
  };
  CHECK(slope_at(2) < 0);
  CHECK(slope_at(8) == 0);
}

TEST_CASE("a text's own labels overrule a teacher who misses a link") {
  const Marked marked("A nurse won. Anna Berg smiled.", {"A nurse", "Anna Berg"});
  const std::vector<TokenRange>& spans = marked.document.given_mentions;
  Lesson lesson{.mentions = {{spans[0], 0.1F}, {spans[1], 0.1F, {{0, 0.1F}}}}};
  CHECK(make_taught_example(marked.described, {}, lesson).taught.links.at(0) == Approx(0.1));
  lesson.chains = {spans};
  CHECK(make_taught_example(marked.described, {}, lesson).taught.links.at(0) == Approx(0.73));
}

TEST_CASE("passages cover every word and mention once, even with no end of a sentence") {
  const std::string piece = GENERATE("A dog saw a cat. ", "dogs and ");
  std::string text;
  for (int i = 0; i < 1000; ++i) text += piece;
  Document document = test::parse(text, Format::text).document;
  complete_layers(document);
  const Context context(document, built_in_lexicon());
  const DocumentFeatures described(context, SpanChooser(), *built_in_vectors(), MentionSource::predicted);
  Passage last;
  for (const Passage& passage : split_into_passages(described)) {
    CHECK(passage.words.begin == last.words.end);
    CHECK(passage.first_mention == last.end_mention);
    CHECK(passage.words.size() < 1600);
    last = passage;
  }
  CHECK(last.words.end == document.size());
  CHECK(last.end_mention == described.size());
}
