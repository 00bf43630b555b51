#include "reconcile/ranker/decoder.h"

#include <cmath>
#include <unordered_map>

#include "identity.h"
#include "reconcile/core/parallel.h"

namespace reconcile::ranker {
namespace {

constexpr int block_size = 96;
/// Log odds of coreferring, below which a mention is pruned.
constexpr float pruning_odds = -4;
constexpr float least_probability = 1e-4F;
constexpr float least_alternative = 0.005F;

template <class Visit>
void for_each_block(int size, Visit visit) {
  parallel_for((size + block_size - 1) / block_size,
               [&](int block) { visit(block * block_size, std::min(size, (block + 1) * block_size)); });
}

/// OntoNotes leaves unlinked a name that is a predicate, an appositive or a part of a longer name.
bool is_free_standing(const Sheet& sheet, int mention) {
  const Profile& profile = sheet.mentions[mention];
  const Context& context = sheet.context;
  return !is_any(profile.role, Relation::appos, Relation::compound, Relation::flat, Relation::xcomp) &&
         !context.tree.has_child(profile.root, Relation::cop) &&
         (mention == 0 || sheet.mentions[mention - 1].root != profile.root ||
          sheet.mentions[mention - 1].is_coordination);
}

/// "Her brother Daniel" is one mention, though its name may have drawn links of its own.
void fold_into_outer(const Sheet& sheet, int inner, std::vector<Mention>& mentions, std::vector<int>& entity_of) {
  if (entity_of[inner] == nothing || sheet.mentions[inner].is_pronoun()) return;
  for (int outer = inner - 1; outer >= sheet.mentions[inner].outermost; --outer) {
    if (entity_of[outer] != entity_of[inner] || !mentions[outer].range.contains(mentions[inner].range)) continue;
    if (mentions[inner].type < mentions[outer].type) {
      mentions[outer].type = mentions[inner].type;
      mentions[outer].label = mentions[inner].label;
    }
    entity_of[inner] = nothing;
    return;
  }
}

/// Moves most of the probability that lies elsewhere to one entity.
void favour(std::vector<Ranking::Choice>& by_entity, int entity) {
  constexpr float moved = 0.8F;
  if (std::ranges::count(by_entity, entity, &Ranking::Choice::antecedent) == 0) by_entity.push_back({entity, 0});
  for (Ranking::Choice& choice : by_entity)
    choice.probability = (1 - moved) * choice.probability + (choice.antecedent == entity ? moved : 0);
}

Matrix project_mentions(const Network& network, const FeatureIndex& index, const Sheet& sheet) {
  const std::vector<MentionFeatures> features = sheet.mention_features();
  Matrix projected(sheet.size(), Network::columns);
  for_each_block(sheet.size(), [&](int begin, int end) {
    std::vector<MentionRows> rows(end - begin);
    for (int i = begin; i < end; ++i)
      std::ranges::transform(features[i], rows[i - begin].begin(), [&](WordId feature) { return index[feature]; });
    Matrix vectors(end - begin, sheet.vectors.columns);
    std::copy(sheet.vectors[begin], sheet.vectors[end], vectors[0]);
    Matrix hidden;
    Matrix block;
    network.encode(rows, vectors, hidden);
    network.project(hidden, block);
    std::ranges::copy(block.values, projected[begin]);
  });
  return projected;
}

}  // namespace

Ranking rank_antecedents(const Network& network, const FeatureIndex& features, const Sheet& sheet) {
  const Matrix projected = project_mentions(network, features, sheet);
  Ranking ranking;
  ranking.choices.resize(sheet.size());
  std::vector<bool> is_live;
  for (int i = 0; i < sheet.size(); ++i) {
    const bool is_supplied = sheet.source != MentionSource::predicted;
    is_live.push_back(sheet.source == MentionSource::given || sheet.mentions[i].is_pronoun() ||
                      projected[i][Network::in_chain] > pruning_odds);
    ranking.is_referring.push_back(is_supplied || projected[i][Network::referring] > 0);
  }
  for_each_block(sheet.size(), [&](int begin, int end) {
    std::vector<CandidatePair> pairs;
    std::vector<float> scores;
    std::array<float, Network::pair_width> hidden{};
    for (int m = begin; m < end; ++m) {
      if (!is_live[m]) continue;
      sheet.pairs(m, is_live, pairs);
      scores.clear();
      for (const CandidatePair& pair : pairs)
        scores.push_back(network.score(projected[pair.antecedent], projected[m], pair.features, hidden.data()));
      scores.push_back(projected[m][Network::new_entity]);
      softmax(scores.data(), count(scores));
      for (int i = 0; i < count(pairs); ++i) {
        if (scores[i] > least_probability) ranking.choices[m].push_back({pairs[i].antecedent, scores[i]});
      }
    }
  });
  return ranking;
}

double Calibration::operator()(double probability) const {
  const double clipped = std::clamp(probability, 1e-4, 1 - 1e-4);
  return 1 / (1 + std::exp(-(slope * std::log(clipped / (1 - clipped)) + shift)));
}

Entities decode(const Sheet& sheet, const Ranking& ranking, const Calibration& calibration, Singletons singletons) {
  // Refusing an entity shifts its probability to the others, but a faint rival must not inherit all of it.
  constexpr float least_remainder = 0.25F;
  std::vector<Mention> mentions(sheet.size());
  std::vector<int> entity_of(sheet.size());
  std::vector<Identity> identities(sheet.size());
  std::vector<bool> is_linked(sheet.size());
  std::vector<Ranking::Choice> by_entity;
  std::unordered_map<WordId, int> bearer_of;
  for (int m = 0; m < sheet.size(); ++m) {
    mentions[m] = sheet.mentions[m].mention();
    entity_of[m] = m;
    identities[m] = Identity(sheet.context, sheet.mentions[m]);
    by_entity.clear();
    for (const auto [antecedent, probability] : ranking.choices[m]) {
      auto entry = std::ranges::find(by_entity, entity_of[antecedent], &Ranking::Choice::antecedent);
      if (entry == by_entity.end()) entry = by_entity.insert(entry, {entity_of[antecedent], 0});
      entry->probability += probability;
    }
    // A person's name, spelt the same, means whoever last went by it, however far back.
    const WordId name =
        identities[m].has_name() ? word_id(on_one_line(sheet.context.document.phrase(mentions[m].label))) : 0;
    const auto bearer = bearer_of.find(name);
    if (bearer != bearer_of.end() && !sheet.mentions[bearer->second].range.nests(mentions[m].range) &&
        is_free_standing(sheet, m)) {
      favour(by_entity, entity_of[bearer->second]);
    }
    if (name != 0 && is_free_standing(sheet, m)) bearer_of[name] = m;
    std::ranges::stable_sort(by_entity, std::greater(), &Ranking::Choice::probability);
    float remainder = 1;
    for (const auto [entity, share] : by_entity) {
      const double probability = calibration(share / std::max(remainder, least_remainder));
      if (probability <= calibration.threshold) break;
      if (identities[entity].conflicts_with(identities[m])) {
        remainder -= share;
        continue;
      }
      identities[entity].absorb(identities[m]);
      entity_of[m] = entity;
      is_linked[entity] = is_linked[m] = true;
      mentions[m].probability = static_cast<float>(probability);
      break;
    }
    for (const auto [entity, share] : by_entity) {
      if (entity == entity_of[m] || share < least_alternative || count(mentions[m].alternatives) == most_alternatives)
        continue;
      const auto nearest = std::ranges::find(ranking.choices[m], entity,
                                             [&](Ranking::Choice choice) { return entity_of[choice.antecedent]; });
      if (nearest == ranking.choices[m].end()) continue;
      // Calibration must not lift the runners-up above what the chosen link leaves over.
      mentions[m].alternatives.push_back(
          {mentions[nearest->antecedent].range, std::min(share, 1 - mentions[m].probability.value_or(0))});
    }
  }
  for (int m = 0; m < sheet.size(); ++m) {
    if (!is_linked[m] && !ranking.is_referring[m]) entity_of[m] = nothing;
    if (sheet.source == MentionSource::predicted) fold_into_outer(sheet, m, mentions, entity_of);
  }
  return group_mentions(mentions, entity_of, singletons);
}

}  // namespace reconcile::ranker
