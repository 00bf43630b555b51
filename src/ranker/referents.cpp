#include "reconcile/core/resources.h"
#include "reconcile/mentions/relations.h"
#include "referent_features.h"

namespace reconcile::ranker {
namespace {

constexpr int most_by_salience = 4;
constexpr float least_share = 0.002F;
/// A link that the ranker made is undone when this model gives it less.
constexpr float least_kept = 0.1F;
/// A speaker or addressee who is less sure than this is only a feature.
constexpr float sure_party = 0.9F;

class ReferentChooser {
 public:
  ReferentChooser(const DocumentFeatures& described, const Ranking& ranking, const Characters& characters,
                  double threshold, ReferentTrace* trace, Links& links)
      : described_(described),
        mentions_(described.mentions),
        ranking_(ranking),
        speeches_(characters.speeches),
        cast_(characters.cast),
        ties_(characters.ties),
        weights_(trace != nullptr ? trace->weights : &characters.referents.weights),
        threshold_(threshold),
        trace_(trace),
        links_(links),
        roles_(described, characters.cast, threshold, links),
        features_(described, characters.speeches, links, histories_),
        trust_(described.size(), 1) {}

  void run() {
    int chosen_early = nothing;
    for (int m = 0; m < described_.size(); ++m) {
      if (m != chosen_early && is_open(m)) choose(m);
      // Whose father it is must be settled before the father is.
      if (const int owner = roles_.owner_of(m); owner != nothing) {
        if (is_open(owner)) choose(chosen_early = owner);
        roles_.mend(m, owner);
      }
      const int entity = links_.entity_of[m];
      const speakers::Person& person = links_.people[entity];
      histories_.notice(m, mentions_[m], entity, speeches_.around(m) != nothing,
                        person.as_person > 0 && 2 * person.plurals <= person.mentions);
    }
  }

 private:
  /// "He", "she" and the like of "the girl", in a speech or its tag. Elsewhere the ranker's links are better.
  [[nodiscard]] bool is_open(int m) const {
    const Profile& mention = mentions_[m];
    if (ties_[m].antecedent != nothing) return false;
    if (speeches_.around(m) == nothing && features_.tagged_by(m) == nullptr) return false;
    if (mention.is_pronoun()) return third_person_index(mention) != nothing && described_.facts[m].kind == he_or_she;
    return is_any(described_.facts[m].kind, definite, demonstrative) && mention.animacy == Animacy::animate &&
           !mention.is_proper && mention.number == Number::singular && mention.head == mention.range.last() &&
           cast_.character_of[m] == nothing && !ranking_.choices[m].empty() && subject_described_by(m) == nothing;
  }

  [[nodiscard]] int subject_described_by(int m) const {
    constexpr int reach = 30;
    const Profile& predicate = mentions_[m];
    const Tree& tree = described_.context.tree;
    if (predicate.type() != MentionType::nominal || !tree.has_child(predicate.root, Relation::cop) ||
        tree.has_child(predicate.root, Relation::case_marker))
      return nothing;
    const int subject = tree.subject(predicate.root);
    for (int other = m - 1; other >= 0 && mentions_[other].range.begin >= predicate.range.begin - reach; --other) {
      if (mentions_[other].root == subject) return other;
    }
    return nothing;
  }

  /// Nobody calls themselves "he", nor whoever they are talking to.
  [[nodiscard]] bool may_mean(int m, const EntityConstraints& own, int entity) const {
    const speakers::Person& person = links_.people[entity];
    const bool is_narrator = person.narrates > 2 * (person.masculine + person.feminine) && person.plurals == 0 &&
                             speeches_.around(m) == nothing && mentions_[m].voice->turn == nothing;
    if (entity == m || is_narrator || features_.chance_of_party(m, entity) > sure_party) return false;
    return entity == links_.entity_of[m] || !links_.constraints[entity].conflicts_with(own);
  }

  Referent& referent(int entity) {
    const auto found = std::ranges::find(referents_, entity, &Referent::entity);
    return found == referents_.end() ? referents_.emplace_back(Referent{entity}) : *found;
  }

  /// Returns the probability that the ranker leaves for a new entity.
  float gather_ranked(int m) {
    float unlinked = 1;
    for (const auto [antecedent, probability] : ranking_.choices[m]) {
      unlinked -= probability;
      if (probability < least_share / 4) continue;
      Referent& own = referent(links_.entity_of[antecedent]);
      own.share += probability;
      own.on_nouns += mentions_[antecedent].is_pronoun() ? 0 : probability;
      own.trusted += probability * trust_[antecedent];
      if (const int subject = subject_described_by(antecedent); subject != nothing)
        referent(links_.entity_of[subject]).as_predicate += probability;
    }
    std::erase_if(referents_, [](const Referent& each) { return each.share + each.as_predicate < least_share; });
    return unlinked;
  }

  /// The people of the scene, who may be too far back for the ranker.
  void gather_salient(int m, const EntityConstraints& own) {
    std::vector<std::pair<float, int>> salient;
    for (const int entity : histories_.people()) {
      const speakers::Person& person = links_.people[entity];
      if (person.nouns == 0 || genders_clash(person.gender(), mentions_[m].gender)) continue;
      History& history = histories_[entity];
      history.fade_to(mentions_[m].range.begin);
      salient.emplace_back((history.lasting + 4 * history.recent) * (person.names > 0 ? 4.0F : 1.0F), entity);
    }
    std::ranges::sort(salient, std::greater());
    for (int i = 0, added = 0; i < count(salient) && added < most_by_salience; ++i) {
      if (!may_mean(m, own, salient[i].second)) continue;
      referent(salient[i].second);
      ++added;
    }
  }

  /// Fills `referents_`, and returns their features.
  std::vector<FeatureIds> gather_options(int m) {
    referents_.clear();
    const float unlinked = gather_ranked(m);
    if (const speakers::Attribution* speech = features_.tagged_by(m); speech != nullptr && speech->speaker != nothing)
      referent(speech->speaker);
    const EntityConstraints own(described_.context, mentions_[m]);
    std::erase_if(referents_, [&](const Referent& each) { return !may_mean(m, own, each.entity); });
    gather_salient(m, own);
    std::ranges::stable_sort(referents_, std::greater(), &Referent::share);
    return features_.describe(m, referents_, unlinked);
  }

  void choose(int m) {
    std::vector<FeatureIds> options = gather_options(m);
    const int none = count(referents_);
    auto chosen =
        static_cast<int>(std::ranges::find(referents_, links_.entity_of[m], &Referent::entity) - referents_.begin());
    float probability = links_.mentions[m].probability.value_or(0);
    if (weights_ != nullptr && none > 0) {
      const std::vector<float> probabilities = weights_->probabilities(options);
      const auto best =
          static_cast<int>(std::max_element(probabilities.begin(), probabilities.end() - 1) - probabilities.begin());
      if (std::min(probabilities[best], most_probability) > threshold_) chosen = best;
      if (probabilities[chosen] < least_kept) chosen = none;
      probability = std::min(probabilities[chosen], most_probability);
    }
    trust_[m] = chosen == none ? 1 : probability;
    if (chosen != none && referents_[chosen].entity != links_.entity_of[m]) {
      links_.move(m, referents_[chosen].entity, probability, Cause::referents);
    } else if (chosen == none && links_.entity_of[m] != m) {
      links_.set_apart(m, described_);
    }
    if (trace_ == nullptr) return;
    ReferentTrace::Choice& choice =
        trace_->choices.emplace_back(ReferentTrace::Choice{m, std::move(options), {}, {}, chosen});
    for (const Referent& each : referents_) {
      choice.entities.push_back(each.entity);
      choice.last_mentions.push_back(histories_[each.entity].last);
    }
  }

  static constexpr float most_probability = 0.9999F;

  const DocumentFeatures& described_;
  const Profiles& mentions_;
  const Ranking& ranking_;
  const speakers::Speeches& speeches_;
  const Cast& cast_;
  const std::vector<Tie>& ties_;
  const LinearModel* weights_;
  double threshold_;
  ReferentTrace* trace_;
  Links& links_;
  RoleKeeper roles_;
  Histories histories_;
  ReferentFeatures features_;
  std::vector<float> trust_;  ///< How sure each mention's link is.
  std::vector<Referent> referents_;
};

}  // namespace

const ReferentModel& ReferentModel::built_in() {
  static const auto model =
      ModelFile(find_resource("data/models/referents.model").value_or(""), "referents").get<ReferentModel>("referents");
  return model;
}

void choose_referents(const DocumentFeatures& described, const Ranking& ranking, const Characters& characters,
                      double threshold, ReferentTrace* trace, Links& links) {
  ReferentChooser(described, ranking, characters, threshold, trace, links).run();
  if (trace == nullptr) return;
  trace->mentions = links.mentions;
  trace->entity_of = links.entity_of;
}

}  // namespace reconcile::ranker
