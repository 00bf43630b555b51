#include "reconcile/ranker/decoder.h"

#include <cmath>
#include <unordered_map>

#include "entity_constraints.h"

namespace reconcile::ranker {
namespace {

constexpr float least_alternative = 0.005F;
/// Refusing an entity shifts its probability to the others, but a faint rival must not inherit all of it.
constexpr float least_remainder = 0.25F;

/// OntoNotes leaves unlinked a name that is a predicate, an appositive or a part of a longer name.
bool is_free_standing(const DocumentFeatures& described, int mention) {
  const Profile& profile = described.mentions[mention];
  const Context& context = described.context;
  return !is_any(profile.role, Relation::appos, Relation::compound, Relation::flat, Relation::xcomp) &&
         !context.tree.has_child(profile.root, Relation::cop) &&
         (mention == 0 || described.mentions[mention - 1].root != profile.root ||
          described.mentions[mention - 1].is_coordination);
}

class Decoder {
 public:
  Decoder(const DocumentFeatures& described, const Ranking& ranking, const Cast& cast, const Calibration& calibration)
      : described_(described),
        ranking_(ranking),
        calibration_(calibration),
        cast_(cast),
        mentions_(described.size()),
        entity_of_(described.size()),
        constraints_(described.size()),
        is_linked_(described.size()),
        entity_of_character_(cast_.genders.size(), nothing) {}

  Entities run(Singletons singletons) {
    for (int m = 0; m < described_.size(); ++m) {
      mentions_[m] = described_.mentions[m].mention();
      entity_of_[m] = m;
      constraints_[m] = EntityConstraints(described_.context, described_.mentions[m]);
      const int character = cast_.character_of[m];
      if (character != nothing) constraints_[m].cast_as(character, cast_.genders[character]);
      weigh_entities(m);
      if (character == nothing || entity_of_character_[character] == nothing) {
        join_likeliest(m);
      } else {
        join_character(m, entity_of_character_[character]);
      }
      if (character != nothing) entity_of_character_[character] = entity_of_[m];
      note_alternatives(m);
    }
    for (int m = 0; m < described_.size(); ++m) {
      if (!is_linked_[m] && !ranking_.is_referring[m]) entity_of_[m] = nothing;
      if (described_.source == MentionSource::predicted) fold_into_outer(m);
    }
    return group_mentions(mentions_, entity_of_, singletons);
  }

 private:
  /// Fills `by_entity_`, likeliest first.
  void weigh_entities(int m) {
    by_entity_.clear();
    for (const auto [antecedent, probability] : ranking_.choices[m]) share_of(entity_of_[antecedent]) += probability;
    const Profile& mention = described_.mentions[m];
    const bool is_lasting_name =
        constraints_[m].has_name() || (!cast_.genders.empty() && mention.is_proper && !is_numeric(mention.name_type) &&
                                       mention.name_type != NameType::date && !mention.is_coordination);
    if (cast_.character_of[m] == nothing && is_lasting_name && is_free_standing(described_, m)) {
      // A person's name, or in a long text any name, means whoever last went by it, however far back.
      const WordId name = word_id(on_one_line(described_.context.document.phrase(mentions_[m].label)));
      const auto [bearer, is_new] = bearer_of_.try_emplace(name, m);
      if (!is_new && !described_.mentions[bearer->second].range.nests(mentions_[m].range))
        favour(entity_of_[bearer->second]);
      bearer->second = m;
    }
    for (const int character : {cast_.character_of[m], cast_.speaker_of[m]}) {
      if (character != nothing && entity_of_character_[character] != nothing) favour(entity_of_character_[character]);
    }
    std::ranges::sort(by_entity_, [](Ranking::Choice a, Ranking::Choice b) {
      return a.probability != b.probability ? a.probability > b.probability : a.antecedent > b.antecedent;
    });
  }

  float& share_of(int entity) {
    const auto entry = std::ranges::find(by_entity_, entity, &Ranking::Choice::antecedent);
    return (entry == by_entity_.end() ? by_entity_.emplace_back(Ranking::Choice{entity, 0}) : *entry).probability;
  }

  /// Moves most of the probability that lies elsewhere to one entity.
  void favour(int entity) {
    constexpr float moved = 0.8F;
    for (Ranking::Choice& choice : by_entity_) choice.probability *= 1 - moved;
    share_of(entity) += moved;
  }

  void join_likeliest(int m) {
    float remainder = 1;
    for (const auto [entity, share] : by_entity_) {
      const double probability = calibration_(share / std::max(remainder, least_remainder));
      if (probability <= calibration_.threshold) return;
      if (!constraints_[entity].conflicts_with(constraints_[m])) return join(m, entity, probability);
      remainder -= share;
    }
  }

  /// The cast overrules what earlier links made of the entity, but not a user's threshold.
  void join_character(int m, int entity) {
    const double probability = calibration_(share_of(entity));
    if (probability > calibration_.threshold) join(m, entity, probability);
  }

  void join(int m, int entity, double probability) {
    constraints_[entity].absorb(constraints_[m]);
    entity_of_[m] = entity;
    is_linked_[entity] = is_linked_[m] = true;
    mentions_[m].probability = static_cast<float>(probability);
  }

  void note_alternatives(int m) {
    Mention& mention = mentions_[m];
    for (const auto [entity, share] : by_entity_) {
      if (entity == entity_of_[m] || share < least_alternative || count(mention.alternatives) == most_alternatives)
        continue;
      const auto nearest = std::ranges::find(ranking_.choices[m], entity,
                                             [&](Ranking::Choice choice) { return entity_of_[choice.antecedent]; });
      if (nearest == ranking_.choices[m].end()) continue;
      // Calibration must not lift the runners-up above what the chosen link leaves over.
      mention.alternatives.push_back(
          {mentions_[nearest->antecedent].range, std::min(share, 1 - mention.probability.value_or(0))});
    }
  }

  /// "Her brother Daniel" is one mention, though its name may have drawn links of its own.
  void fold_into_outer(int inner) {
    if (entity_of_[inner] == nothing || described_.mentions[inner].is_pronoun()) return;
    for (int outer = inner - 1; outer >= described_.mentions[inner].outermost; --outer) {
      if (entity_of_[outer] != entity_of_[inner] || !mentions_[outer].range.contains(mentions_[inner].range)) continue;
      if (mentions_[inner].type < mentions_[outer].type) {
        mentions_[outer].type = mentions_[inner].type;
        mentions_[outer].label = mentions_[inner].label;
      }
      entity_of_[inner] = nothing;
      return;
    }
  }

  const DocumentFeatures& described_;
  const Ranking& ranking_;
  const Calibration& calibration_;
  const Cast& cast_;
  std::vector<Mention> mentions_;
  std::vector<int> entity_of_;  ///< An entity goes by the number of its first mention.
  std::vector<EntityConstraints> constraints_;
  std::vector<bool> is_linked_;
  std::vector<int> entity_of_character_;
  std::vector<Ranking::Choice> by_entity_;
  std::unordered_map<WordId, int> bearer_of_;
};

}  // namespace

Entities decode(const DocumentFeatures& described, const Ranking& ranking, const Cast& cast,
                const Calibration& calibration, Singletons singletons) {
  return Decoder(described, ranking, cast, calibration).run(singletons);
}

}  // namespace reconcile::ranker
