#include "catch.h"
#include "documents.h"
#include "reconcile/pairwise/clusterer.h"
#include "reconcile/pairwise/pairs.h"
#include "reconcile/pairwise/perceptron.h"
#include "reconcile/resolver/threshold.h"

using namespace reconcile;
using Indices = std::vector<int>;

namespace {

bool are_paired(const std::string& first, const std::string& last, int distance) {
  std::string trees = "(S " + first + ") ";
  for (int i = 1; i < distance; ++i) trees += "(S (VP go/VB)) ";
  const test::Described text(trees + "(S " + last + ")");
  Indices found;
  PairGenerator().antecedents(text.mentions, 1, {}, found);
  return found == Indices{0};
}

}  // namespace

TEST_CASE("SmartPG reaches back by the anaphor's type") {
  const std::string name = "(NP Ann/NNP/PERSON)";
  const std::string noun = "(NP a/DT cat/NN)";
  const auto [first, last, reach] =
      GENERATE_COPY(table<std::string, std::string, int>({{name, name, 20},
                                                          {noun, name, 2},
                                                          {noun, "(NP the/DT cat/NN)", 6},
                                                          {noun, noun, 2},
                                                          {name, "(NP she/PRP)", 2},
                                                          {"(NP we/PRP)", "(NP I/PRP)", 20},
                                                          {name, "(NP I/PRP)", 2}}));
  CAPTURE(first, last);
  CHECK(are_paired(first, last, reach));
  CHECK_FALSE(are_paired(first, last, reach + 1));
}

TEST_CASE("Soon et al. train back to the closest antecedent, and a window bounds all pairs") {
  const Profiles mentions(5);
  const Indices key{0, 0, nothing, 1, 0};
  const auto paired = [&](PairGenerator generator, int anaphor, const Indices& entities) {
    Indices found;
    generator.antecedents(mentions, anaphor, entities, found);
    return found;
  };
  CHECK(paired({PairScheme::soon}, 4, key) == Indices{3, 2, 1});
  CHECK(paired({PairScheme::soon}, 3, key).empty());
  CHECK(paired({PairScheme::soon}, 2, key).empty());
  CHECK(paired({PairScheme::soon}, 3, {}) == Indices{2, 1, 0});
  CHECK(paired({PairScheme::all}, 4, key) == Indices{3, 2, 1, 0});
  CHECK(paired({PairScheme::all, 2}, 4, key) == Indices{3, 2});
}

TEST_CASE("clusterers differ in which links over the threshold they keep") {
  const std::vector<Link> links{{3, 4, 0.5F}, {2, 4, 0.6F}, {1, 4, 0.9F}, {0, 4, 0.9F}};
  const auto labels = [&](std::string_view name) {
    return chain_labels(5, choose_links(*std::ranges::find(clusterers(), name, &Clusterer::name), links, 0.5));
  };
  CHECK(labels("single_link") == Indices{0, 0, 0, 3, 0});
  CHECK(labels("best_first") == Indices{0, 1, 2, 3, 1});
  CHECK(labels("most_recent_first") == Indices{0, 1, 2, 3, 2});
}

TEST_CASE("the perceptron is the mean of its weights after every pair, at unit length") {
  Row positive{{0b011, 0}, {4, 0, 0, 0}};
  positive.mark_positive();
  const Row negative{{0b101, 0}, {2, 0, 0, 0}};
  // With the number scaled by 1/4, the weights are (1, 1, 0, 1) and then (0, 1, -1, 0.5).
  Perceptron trained;
  trained.read_training_settings({R"({"epochs": 1})", ""});
  trained.train({{positive, negative}});
  const double length = std::sqrt(0.25 + 1 + 0.25 + 0.1875 * 0.1875);
  CHECK(trained.weights[0] == Approx(0.5 / length));
  CHECK(trained.weights[2] == Approx(-0.5 / length));
  CHECK(trained.weights[Row::flag_columns] == Approx(0.1875 / length));
  const double cosine = (0.5 + 1 + 4 * 0.1875) / length / std::sqrt(18);
  CHECK(trained.confidence(positive, {}) == Approx(1 / (1 + std::exp(-10 * cosine))));
}

TEST_CASE("the threshold search refines round its best step, and the first best wins") {
  CHECK(ThresholdSearch().maximise(0, 1, [](double t) { return 1 - std::abs(t - 0.4567); }) ==
        Approx(0.4567).margin(0.001));
  CHECK(ThresholdSearch().maximise(0.2, 1, [](double) { return 0.5; }) == 0.2);
}
