#include "reconcile/ranker/decoder.h"

#include <cmath>
#include <unordered_map>

#include "entity_scorer.h"
#include "explanations.h"
#include "reconcile/mentions/relations.h"

namespace reconcile::ranker {
namespace {

constexpr float least_alternative = 0.005F;
/// Refusing an entity shifts its probability to the others, but a faint rival must not inherit all of it.
constexpr float least_remainder = 0.25F;
/// In tokens: about the length of a training document. Within it, the ranker judges the names of things well.
constexpr int ranker_reach = 1000;
constexpr double listed_probability = 0.9999;

void name_members(const Document& document, const Groups& groups, Entities& entities) {
  if (groups.empty()) return;
  std::map<int, Member> members;
  for (const auto& [entity, group] : groups) {
    for (const int person : group.people) members[person] = {person};
  }
  for (const Entity& entity : entities) {
    const int party = entity[0].party;
    if (members.contains(party)) members[party] = {party, best_name(document, entity).label, known_as(entity)};
  }
  for (Entity& entity : entities) {
    if (!groups.contains(entity[0].party)) continue;
    for (const int person : groups.at(entity[0].party).people) entity[0].members.push_back(members[person]);
  }
}

class Decoder {
 public:
  Decoder(const DocumentFeatures& described, const Ranking& ranking, const Characters& characters,
          const Calibration& calibration)
      : described_(described),
        ranking_(ranking),
        calibration_(calibration),
        characters_(characters),
        cast_(characters.cast),
        links_(described.size()),
        entity_of_character_(cast_.genders.size(), nothing) {}

  Resolution run(const ResolveOptions& options) {
    if (EntityPractice* practice = options.entity_practice) {
      scorer_.emplace(described_, ranking_, links_, practice->weights, 1, practice);
    } else if (characters_.entities != nullptr) {
      scorer_.emplace(described_, ranking_, links_, characters_.entities->weights, characters_.entity_strength,
                      nullptr);
    }
    for (int m = 0; m < described_.size(); ++m) {
      link(m);
      if (scorer_) scorer_->notice(m);
    }
    scorer_.reset();
    if (options.stops_before_speakers) return {group_mentions(mentions_, entity_of_, Singletons::keep)};
    Resolution found{.rewrite_confidence = characters_.rewrite_confidence};
    const speakers::Speeches& speeches = characters_.speeches;
    links_.people = speakers::describe_people(speeches, links_.linking());
    if (characters_.has_speakers) {
      links_.parties = characters_.model.attribute(speeches, links_.linking());
      link_parties(speeches, calibration_.threshold, links_);
      link_statements(speeches, calibration_.threshold, links_);
      found.quotations.emplace();
      for (const speakers::Attribution& party : links_.parties)
        found.quotations->push_back(
            {speeches.all[found.quotations->size()].range, party.speaker, party.addressee, party.speaker_probability});
    }
    if (characters_.has_referents)
      choose_referents(described_, ranking_, characters_, calibration_.threshold, options.referent_trace, links_);
    std::vector<bool> is_party(constraints_.size());
    for (const Utterance& quotation : found.listed_quotations()) {
      for (const int party : {quotation.speaker, quotation.addressee}) {
        if (party != nothing) is_party[party] = true;
      }
    }
    const Groups groups = find_groups(described_, speeches, links_);
    for (const auto& [entity, group] : groups) {
      is_party[entity] = true;
      for (const int member : group.people) is_party[member] = true;
    }
    if (calibration_.of_names) add_confidence(described_, ranking_, groups, calibration_, links_);
    if (options.explains) explain_links(described_, ranking_, characters_.ties, links_);
    Entities entities = gather(is_party, options.singletons);
    name_members(described_.context.document, groups, entities);
    for (Entity& entity : entities) found.add(std::move(entity), options.singletons);
    return found;
  }

 private:
  void link(int m) {
    mentions_[m] = described_.mentions[m].mention();
    entity_of_[m] = m;
    constraints_[m] = EntityConstraints(described_.context, described_.mentions[m]);
    if (characters_.waits_for_speakers(m)) return;
    const int character = cast_.character_of[m];
    const int known = cast_.known(character);
    if (known != nothing) {
      constraints_[m].know_as(character, cast_.genders[character], described_.context.document.known[known]);
      mentions_[m].known = known;
    } else if (character != nothing) {
      constraints_[m].cast_as(character, cast_.genders[character]);
      mentions_[m].denotes = EntityType::person;
    }
    const Tie& tie = characters_.ties[m];
    constraints_[m].declare(tie.declared);
    weigh_entities(m);
    if (known != nothing && entity_of_character_[character] != nothing) {
      join(m, entity_of_character_[character], listed_probability, Cause::listed_name);
    } else if (follows(m, tie)) {
      // A term's own words say nothing about what it stands for.
      if (tie.declared != nothing && known == nothing) constraints_[m] = {};
      join(m, entity_of_[tie.antecedent], tie.probability, Cause::convention);
    } else if (character == nothing || entity_of_character_[character] == nothing) {
      scorer_ ? join_best_scored(m) : join_likeliest(m);
      if (entity_of_[m] == m) join_by_listed_pronoun(m);
    } else {
      join_character(m, entity_of_character_[character]);
    }
    if (character != nothing) entity_of_character_[character] = entity_of_[m];
    note_alternatives(m);
  }

  [[nodiscard]] bool follows(int m, const Tie& tie) const {
    if (tie.antecedent == nothing || tie.probability <= calibration_.threshold) return false;
    const int character = cast_.character_of[m];
    if (constraints_[m].is_known() && constraints_[entity_of_[tie.antecedent]].is_known()) return false;
    return character == nothing || is_any(cast_.character_of[tie.antecedent], nothing, character);
  }

  /// The ranker has not learnt that one person may be "they", or a Tom "she".
  void join_by_listed_pronoun(int m) {
    constexpr int reach = 30;
    constexpr double probability = 0.9;
    const Profile& pronoun = described_.mentions[m];
    if (!is_any(described_.facts[m].kind, he_or_she, they) || probability <= calibration_.threshold) return;
    for (int a = m - 1; a >= std::max(0, m - reach) && described_.mentions[a].sentence + 2 >= pronoun.sentence; --a) {
      const int known = mentions_[entity_of_[a]].known != nothing ? mentions_[entity_of_[a]].known : mentions_[a].known;
      if (known != nothing && (described_.context.document.known[known].pronouns & bit_of(pronoun.pronoun.group)) != 0)
        return join(m, entity_of_[a], probability, Cause::listed_pronoun);
    }
  }

  Entities gather(const std::vector<bool>& is_party, Singletons singletons) {
    // A book's memory peaks here.
    constraints_.clear();
    links_.people = std::vector<speakers::Person>();
    std::vector<int> sizes(is_party.size());
    for (const int entity : entity_of_) ++sizes[entity];
    for (int m = 0; m < described_.size(); ++m) {
      if (is_party[entity_of_[m]]) mentions_[m].party = entity_of_[m];
      const bool is_wanted_alone = singletons == Singletons::keep && ranking_.is_referring[m];
      if (sizes[entity_of_[m]] == 1 && !is_wanted_alone && mentions_[m].party == nothing &&
          mentions_[m].known == nothing)
        entity_of_[m] = nothing;
      if (described_.source == MentionSource::predicted) fold_into_outer(m);
    }
    Entities entities = group_mentions(std::move(mentions_), entity_of_, Singletons::keep);
    for (Entity& entity : entities) {
      // An "I" may come before the name that it was linked to, and a link is told of its later mention.
      const std::optional<float> first = std::exchange(entity[0].probability, std::nullopt);
      for (Mention& mention : std::span(entity).subspan(1)) {
        if (!mention.probability)
          mention.probability = first.value_or(static_cast<float>(std::max(calibration_.threshold, 0.5)));
      }
    }
    return entities;
  }

  /// Fills `by_entity_`, likeliest first.
  void weigh_entities(int m) {
    by_entity_.clear();
    remainder_ = 1;
    for (const auto [antecedent, probability] : ranking_.choices[m]) {
      if (characters_.waits_for_speakers(antecedent)) {
        remainder_ -= probability;
      } else {
        share_of(entity_of_[antecedent]) += probability;
      }
    }
    if (described_.facts[m].kind == he_or_she) pool_equated(m);
    const Profile& mention = described_.mentions[m];
    const bool is_lasting_name =
        constraints_[m].has_name() || (mention.is_proper && !is_numeric(mention.name_type) &&
                                       mention.name_type != NameType::date && !mention.is_coordination);
    if (!scorer_ && cast_.character_of[m] == nothing && is_lasting_name && is_free_standing(described_, m)) {
      // A name means whoever last went by it, however far back.
      const WordId name = word_id(on_one_line(described_.context.document.phrase(mentions_[m].label)));
      const auto [bearer, is_new] = bearer_of_.try_emplace(name, m);
      const TokenRange last_use = described_.mentions[bearer->second].range;
      const bool ranker_knows_better =
          !constraints_[m].has_name() && mention.range.begin - last_use.begin <= ranker_reach;
      if (!is_new && !ranker_knows_better && !last_use.nests(mention.range)) favour(entity_of_[bearer->second]);
      bearer->second = m;
    }
    const int character = cast_.character_of[m];
    if (character != nothing && entity_of_character_[character] != nothing) favour(entity_of_character_[character]);
    std::ranges::sort(by_entity_, [](Ranking::Choice a, Ranking::Choice b) {
      return a.probability != b.probability ? a.probability > b.probability : a.antecedent > b.antecedent;
    });
  }

  /// In "Minister of Defence Ann Berg" or "the guest is Ann Berg", the ranker divides its probability between phrases
  /// that are one person.
  void pool_equated(int m) {
    constexpr float least = 0.02F;
    const Context& context = described_.context;
    for (const auto [a, of_a] : ranking_.choices[m]) {
      if (of_a < least) continue;
      for (const auto [b, of_b] : ranking_.choices[m]) {
        if (a >= b || of_b < least || entity_of_[a] == entity_of_[b]) continue;
        const Profile& first = described_.mentions[a];
        const Profile& second = described_.mentions[b];
        if (first.is_pronoun() || second.is_pronoun() || first.is_coordination || second.is_coordination ||
            !(in_apposition(context, first, second) || in_predication(context, first, second)))
          continue;
        int likelier = entity_of_[a];
        int other = entity_of_[b];
        if (const float share = share_of(likelier); share < share_of(other)) std::swap(likelier, other);
        if (constraints_[likelier].conflicts_with(constraints_[m])) continue;
        const float moved = std::exchange(share_of(other), 0.0F);
        share_of(likelier) += moved;
      }
    }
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
    remainder_ = moved + (1 - moved) * remainder_;
  }

  void join_best_scored(int m) {
    scorer_->rescore(m, std::max(remainder_, least_remainder), by_entity_);
    if (by_entity_.empty()) return;
    const double probability = calibration_(by_entity_[0].probability);
    if (probability > calibration_.threshold) join(m, by_entity_[0].antecedent, probability);
  }

  void join_likeliest(int m) {
    float remainder = remainder_;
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
    if (probability > calibration_.threshold) join(m, entity, probability, Cause::cast);
  }

  void join(int m, int entity, double probability, Cause cause = Cause::ranker) {
    constraints_[entity].absorb(constraints_[m]);
    entity_of_[m] = entity;
    links_.causes[m] = cause;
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
      if (mentions_[outer].known == nothing) mentions_[outer].known = mentions_[inner].known;
      entity_of_[inner] = nothing;
      return;
    }
  }

  const DocumentFeatures& described_;
  const Ranking& ranking_;
  const Calibration& calibration_;
  const Characters& characters_;
  const Cast& cast_;
  Links links_;
  std::vector<Mention>& mentions_ = links_.mentions;
  std::vector<int>& entity_of_ = links_.entity_of;
  std::deque<EntityConstraints>& constraints_ = links_.constraints;
  std::optional<EntityScorer> scorer_;
  float remainder_ = 1;  ///< The probability that is not on mentions that wait for their speakers.
  std::vector<int> entity_of_character_;
  std::vector<Ranking::Choice> by_entity_;
  std::unordered_map<WordId, int> bearer_of_;
};

}  // namespace

Decoding::Decoding(const Options& config, double usual_confidence)
    : singletons(config.choice("singletons", singleton_names, Singletons::drop)),
      has_cast(config.flag("cast", true)),
      has_speakers(config.flag("speakers", true)),
      has_referents(config.flag("referents", true)),
      scores_entities(config.flag("entities", false)),
      entity_strength(static_cast<float>(config.number("entity_strength", 0.7, 0, 1))),
      rewrite_confidence(static_cast<float>(config.number("rewrite_confidence", usual_confidence, 0, 1))) {
  for (const std::string& path : config.paths("entity_model"))
    own_entity_model = std::make_shared<const EntityModel>(ModelFile::open(path).get<EntityModel>("entities"));
  for (const std::string& path : config.paths("referent_model"))
    own_referent_model = std::make_shared<const ReferentModel>(ModelFile::open(path).get<ReferentModel>("referents"));
  for (const std::string& path : config.paths("speaker_model"))
    own_speaker_model =
        std::make_shared<const speakers::SpeakerModel>(ModelFile::open(path).get<speakers::SpeakerModel>("speakers"));
}

Characters::Characters(const DocumentFeatures& described, const Decoding& decoding)
    : model(decoding.own_speaker_model ? *decoding.own_speaker_model : speakers::SpeakerModel::built_in()),
      referents(decoding.own_referent_model ? *decoding.own_referent_model : ReferentModel::built_in()),
      entities(decoding.own_entity_model  ? decoding.own_entity_model.get()
               : decoding.scores_entities ? &EntityModel::built_in()
                                          : nullptr),
      entity_strength(decoding.entity_strength),
      has_speakers(decoding.has_speakers),
      has_referents(decoding.has_referents),
      rewrite_confidence(decoding.rewrite_confidence),
      speeches(described.context, described.mentions, speakers::find_speech_spans(described.context)),
      ties(find_ties(described, model)),
      cast(decoding.has_cast ? find_cast(described, speeches, model) : Cast{std::vector(described.size(), nothing)}) {
  // "The Seller" is no character of its own, however often it comes.
  for (int m = 0; m < described.size(); ++m) {
    if (ties[m].declared != nothing && ties[m].antecedent != nothing) cast.character_of[m] = nothing;
  }
  add_known_entities(described, speeches, cast);
}

Resolution decode(const DocumentFeatures& described, const Ranking& ranking, const Characters& characters,
                  const Calibration& calibration, const ResolveOptions& options) {
  return Decoder(described, ranking, characters, calibration).run(options);
}

}  // namespace reconcile::ranker
