#include "entity_scorer.h"

#include "reconcile/core/resources.h"
#include "reconcile/ranker/examples.h"

namespace reconcile::ranker {
namespace {

constexpr int most_options = 4;
/// Below this an entity is no option, unless it last went by the mention's words.
constexpr float least_option = 0.01F;
/// Where learning starts from, in log odds, for a conflict that is seldom right.
constexpr float conflict_prior = -4;

}  // namespace

const EntityModel& EntityModel::built_in() {
  static const auto model =
      ModelFile(find_resource("data/models/entities.model").value_or(""), "entities").get<EntityModel>("entities");
  return model;
}

EntityScorer::EntityScorer(const DocumentFeatures& described, const Ranking& ranking, const Links& links,
                           const LinearModel& weights, float strength, EntityPractice* practice)
    : described_(described),
      links_(links),
      weights_(weights),
      strength_(strength),
      features_(described, ranking, links),
      practice_(practice) {
  if (practice != nullptr) chain_of_ = key_entities(described, practice->key);
}

void EntityScorer::rescore(int m, float total, std::vector<Ranking::Choice>& entities) {
  const int bearer = is_any(described_.facts[m].kind, indefinite, bare, verb) ? nothing : features_.last_bearer(m);
  if (bearer != nothing && std::ranges::count(entities, bearer, &Ranking::Choice::antecedent) == 0)
    entities.push_back({bearer, 0});
  options_.clear();
  float unlinked = total;
  float refused = 0;
  for (const auto [entity, share] : entities) {
    unlinked -= share;
    if (entity != bearer && (share < least_option * total || count(options_) == most_options)) continue;
    const Conflict conflict = links_.constraints[entity].conflict_with(links_.constraints[m]);
    conflict == Conflict::certain ? void(refused += share / total)
                                  : options_.push_back({entity, share / total, conflict});
  }
  entities.clear();
  if (options_.empty()) return;
  unlinked /= total;
  features_.describe(m, options_, unlinked, refused, choice_.options);
  const auto prior = [](float share) { return std::log(std::max(share, 0.0F) + least_option / 4); };
  choice_.priors.clear();
  for (const EntityOption& option : options_)
    choice_.priors.push_back(prior(option.share) + (option.conflict == Conflict::none ? 0 : conflict_prior));
  // A faint rival must not inherit all that a refused entity had.
  choice_.priors.push_back(prior(unlinked + refused / 4));
  std::vector<float> probabilities = choice_.priors;
  for (int i = 0; i < count(probabilities); ++i) probabilities[i] += strength_ * weights_.score(choice_.options[i]);
  softmax(probabilities.data(), count(probabilities));
  for (int i = 0; i < count(options_); ++i) entities.push_back({options_[i].entity, probabilities[i]});
  std::ranges::stable_sort(entities, std::greater(), &Ranking::Choice::probability);
  if (practice_ != nullptr) add_example(m);
}

void EntityScorer::notice(int m) {
  features_.notice(m);
  if (practice_ == nullptr || chain_of_[m] == nothing) return;
  // A reader knows an entity by its names and nouns, so a stray pronoun does not change what it means.
  const MentionType type = described_.mentions[m].type();
  votes_[links_.entity_of[m]][chain_of_[m]] += type == MentionType::name ? 6 : type == MentionType::nominal ? 4 : 1;
}

void EntityScorer::add_example(int m) {
  if (practice_->is_partial && (chain_of_[m] == nothing || !is_linked_by_all_conventions(described_, m))) return;
  LinearExample example{.right = nothing};
  const auto keep = [&](int option) {
    example.options.push_back(choice_.options[option]);
    example.priors.push_back(choice_.priors[option]);
  };
  for (int i = 0; i < count(options_); ++i) {
    const std::map<int, int>& votes = votes_[options_[i].entity];
    const auto meant = std::ranges::max_element(votes, {}, [](const auto& chain) { return chain.second; });
    const bool is_right = meant != votes.end() && meant->first == chain_of_[m];
    const bool is_unknown =
        practice_->is_partial && votes.empty() && described_.mentions[options_[i].entity].is_pronoun();
    // Of several parts of the right entity, the likeliest is the answer, and the others are not wrong.
    if (is_unknown || (is_right && example.right != nothing)) continue;
    if (is_right) example.right = count(example.options);
    keep(i);
  }
  if (example.right == nothing) example.right = count(example.options);
  keep(count(options_));
  practice_->examples.push_back(std::move(example));
}

}  // namespace reconcile::ranker
