#include "explanations.h"

#include <numeric>

namespace reconcile::ranker {
namespace {

constexpr auto cause_names =
    names_of<Cause>("ranker", "a name in your list", "a pronoun in your list", "a convention of the text",
                    "a name of the same character", "the speaker or addressee", "the firm that makes the statement",
                    "referent model", "the same role with the same owner");

}  // namespace

std::vector<Ranking::Reasons> explain_choices(int anaphor, const CandidatePairs& pairs,
                                              const std::vector<float>& probabilities, const PairScorer& score) {
  constexpr int most_explained = 3;
  constexpr float least_explained = 0.02F;
  if (pairs.size() < 2) return {};
  std::vector<int> order(pairs.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, std::greater(), [&](int pair) { return probabilities[pair]; });
  const int middling = order[order.size() / 2];
  std::vector<Ranking::Reasons> explained;
  for (const int pair : std::span(order).first(std::min(most_explained, pairs.size() / 2))) {
    if (probabilities[pair] < least_explained) break;
    // The pair with each feature in turn as the middling one has it, and last as it is.
    CandidatePairs changed{std::vector(pair_feature_count + 1, pairs.antecedents[pair])};
    for (int i = 0; i <= pair_feature_count; ++i) {
      std::ranges::copy(pairs.features(pair), std::back_inserter(changed.rows));
      if (i < pair_feature_count) changed.rows[i * pair_feature_count + i] = pairs.features(middling)[i];
    }
    std::vector<float> scores(changed.size());
    score(anaphor, changed, scores.data());
    std::vector<Weight> parts(pair_feature_count);
    for (int i = 0; i < pair_feature_count; ++i)
      parts[i] = {std::string(pair_feature_name(i)), scores.back() - scores[i]};
    explained.push_back({pairs.antecedents[pair], strongest_reasons(std::move(parts))});
  }
  return explained;
}

void explain_links(const DocumentFeatures& described, const Ranking& ranking, const std::vector<Tie>& ties,
                   Links& links) {
  std::vector<int> last_of(links.constraints.size(), nothing);
  std::vector<int> last_noun_of = last_of;
  for (int m = 0; m < described.size(); ++m) {
    const int entity = links.entity_of[m];
    const Cause cause = links.causes[m];
    int antecedent = last_noun_of[entity] != nothing ? last_noun_of[entity] : last_of[entity];
    float best = 0;
    for (const auto [candidate, probability] : ranking.choices[m]) {
      if (is_any(cause, Cause::ranker, Cause::referents) && links.entity_of[candidate] == entity && probability > best)
        std::tie(antecedent, best) = std::pair(candidate, probability);
    }
    if (cause == Cause::convention) antecedent = ties[m].antecedent;
    last_of[entity] = m;
    if (!described.mentions[m].is_pronoun()) last_noun_of[entity] = m;
    if (antecedent == nothing || !links.mentions[m].probability) continue;
    std::vector<std::string> because{std::string(cause_names[cause])};
    for (const Ranking::Reasons& reasons : ranking.reasons[m]) {
      if (reasons.antecedent == antecedent && cause == Cause::ranker)
        std::ranges::copy(reasons.because, std::back_inserter(because));
    }
    links.mentions[m].explanation = {{links.mentions[antecedent].range, std::move(because)}};
  }
}

}  // namespace reconcile::ranker
