#include <map>

#include "links.h"

namespace reconcile::ranker {
namespace {

using speakers::Attribution;

/// One person has one of each.
bool is_sole_role(WordId word) { return is_any(word, "father"_w, "mother"_w, "husband"_w, "wife"_w, "dad"_w, "mum"_w, "mom"_w); }

class SpeechLinker {
 public:
  SpeechLinker(const DocumentFeatures& described, const Ranking& ranking, const Characters& characters,
               const Calibration& calibration, Links& links)
      : described_(described),
        ranking_(ranking),
        characters_(characters),
        speeches_(characters.speeches),
        calibration_(calibration),
        links_(links),
        before_(links.entity_of),
        tag_of_(described.size(), nothing) {
    speakers::Linking linking{links.entity_of};
    for (const Mention& mention : links.mentions) linking.probability.push_back(mention.probability.value_or(0));
    people_ = speakers::describe_people(speeches_, linking);
    found_ = characters.model.attribute(speeches_, std::move(linking));
    for (int s = 0; s < count(found_); ++s) {
      if (speeches_.all[s].tag != nothing) tag_of_[speeches_.all[s].tag] = s;
    }
  }

  std::vector<Utterance> run() {
    for (int s = 0; s < count(found_); ++s) link_parties(s);
    for (int m = 0; m < described_.size(); ++m) {
      if (described_.facts[m].kind == he_or_she) mend_pronoun(m);
      if (described_.facts[m].kind == possessed) mend_role(m);
    }
    std::vector<Utterance> quotations;
    for (const Attribution& found : found_)
      quotations.push_back({speeches_.all[quotations.size()].range, found.speaker, found.addressee, found.speaker_probability});
    return quotations;
  }

 private:
  /// A mention that began an entity cannot leave it for a new one under its own number.
  int new_entity() {
    links_.constraints.emplace_back();
    people_.emplace_back();
    return count(links_.constraints) - 1;
  }

  void move(int m, int entity, std::optional<float> probability) {
    links_.entity_of[m] = entity;
    links_.mentions[m].probability = probability;
    links_.mentions[m].alternatives.clear();
  }

  [[nodiscard]] bool is_sure(double probability) const { return probability > calibration_.threshold; }

  void link_parties(int s) {
    Attribution& found = found_[s];
    for (const PronounGroup group : {PronounGroup::i, PronounGroup::you}) {
      int& party = group == PronounGroup::i ? found.speaker : found.addressee;
      const float probability = group == PronounGroup::i ? found.speaker_probability : found.addressee_probability;
      int entity = is_sure(probability) ? party : nothing;
      bool has_earlier = false;
      for (const int m : speeches_.mentions_in(s)) {
        if (!described_.mentions[m].is(group)) continue;
        // Whoever the speaker is, the "I"s of one speech are one.
        constexpr float same_speech = 0.98F;
        if (has_earlier && is_sure(same_speech)) {
          move(m, entity, same_speech);
        } else if (entity != nothing && !has_earlier) {
          move(m, entity, probability);
        } else if (!has_earlier) {
          entity = m;
          if (party == nothing) party = m;
        }
        has_earlier = true;
      }
    }
  }

  /// Nobody calls themselves "he", nor whoever they are talking to.
  [[nodiscard]] bool is_party_to(int m, int entity) const {
    constexpr float likely = 0.5F;
    const int s = speeches_.around(m);
    return s != nothing && ((found_[s].speaker == entity && found_[s].speaker_probability > likely) ||
                            (found_[s].addressee == entity && found_[s].addressee_probability > likely));
  }

  [[nodiscard]] bool may_join(int m, int entity) const {
    const bool is_narrator = people_[entity].narrates > 0 && speeches_.around(m) == nothing;
    return !is_party_to(m, entity) && !is_narrator &&
           !links_.constraints[entity].conflicts_with({described_.context, described_.mentions[m]});
  }

  void mend_pronoun(int m) {
    if (const int s = tag_of_[m]; s != nothing && found_[s].speaker != nothing) {
      if (found_[s].speaker == links_.entity_of[m]) return;
      if (is_sure(found_[s].speaker_probability) && may_join(m, found_[s].speaker))
        return move(m, found_[s].speaker, found_[s].speaker_probability);
    }
    const auto has_moved = [&](Ranking::Choice choice) {
      return !speeches_.is_party(choice.antecedent) && links_.entity_of[choice.antecedent] != before_[choice.antecedent];
    };
    if (is_party_to(m, links_.entity_of[m]) || std::ranges::any_of(ranking_.choices[m], has_moved)) link_again(m);
  }

  void link_again(int m) {
    std::map<int, float> shares;
    float remainder = 1;
    for (const auto [antecedent, probability] : ranking_.choices[m]) shares[links_.entity_of[antecedent]] += probability;
    std::erase_if(shares, [&](const auto& entry) {
      const bool is_refused = !may_join(m, entry.first);
      if (is_refused) remainder -= entry.second;
      return is_refused;
    });
    const auto best = std::ranges::max_element(shares, {}, [](const auto& entry) { return entry.second; });
    // In speech the ranker may be sure of the speaker, whom it cannot be, so even a faint rival inherits all.
    const float floor = speeches_.around(m) == nothing ? least_remainder : 1e-3F;
    const double probability = best == shares.end() ? 0 : calibration_(std::min(best->second / std::max(remainder, floor), 0.99F));
    if (!is_sure(probability)) {
      if (links_.mentions[m].probability || is_party_to(m, links_.entity_of[m])) move(m, new_entity(), std::nullopt);
    } else if (best->first != links_.entity_of[m]) {
      move(m, best->first, static_cast<float>(probability));
    }
  }

  /// "Her father" is whichever man the last such phrase with that owner meant, and not another's father.
  void mend_role(int m) {
    const Profile& role = described_.mentions[m];
    const int possessor = described_.context.tree.child(role.root, Relation::nmod_poss);
    if (role.is_coordination || role.number != Number::singular || characters_.cast.character_of[m] != nothing ||
        !described_.context.classes[role.head].has(WordClass::male_noun, WordClass::female_noun))
      return;
    int owner = m + 1;
    while (owner < described_.size() && role.range.contains(described_.mentions[owner].range) && described_.mentions[owner].root != possessor) ++owner;
    if (owner == described_.size() || described_.mentions[owner].root != possessor) return;
    const Profile& owning = described_.mentions[owner];
    if (described_.facts[owner].kind == he_or_she) mend_pronoun(owner);
    // An owner who is not known may be anyone, and several may be a family.
    if (people_[links_.entity_of[owner]].nouns + people_[links_.entity_of[owner]].narrates == 0 || owning.number == Number::plural) return;
    const std::pair key(role.head_word, links_.entity_of[owner]);
    const int entity = links_.entity_of[m];
    const bool is_named = people_[entity].names > 0;
    const auto known = holder_of_.find(key);
    const int first_owner = owner_of_.try_emplace({role.head_word, entity}, key.second).first->second;
    constexpr float same_role = 0.9F;
    if (!is_named && known != holder_of_.end() && (is_sole_role(role.head_word) || first_owner != key.second) && is_sure(same_role)) {
      if (known->second != entity) move(m, known->second, same_role);
    } else if (!is_named && first_owner != key.second) {
      move(m, new_entity(), std::nullopt);
      links_.constraints.back() = {described_.context, role};
      people_.back().nouns = 1;
    }
    holder_of_[key] = links_.entity_of[m];
  }

  const DocumentFeatures& described_;
  const Ranking& ranking_;
  const Characters& characters_;
  const speakers::Speeches& speeches_;
  const Calibration& calibration_;
  Links& links_;
  const std::vector<int> before_;
  std::vector<int> tag_of_;  ///< For each mention, the speech whose tag it is the subject of.
  std::vector<speakers::Person> people_;
  std::vector<Attribution> found_;
  std::map<std::pair<WordId, int>, int> holder_of_;  ///< By role and owner.
  std::map<std::pair<WordId, int>, int> owner_of_;   ///< By role and holder.
};

}  // namespace

std::vector<Utterance> link_speech(const DocumentFeatures& described, const Ranking& ranking, const Characters& characters,
                                   const Calibration& calibration, Links& links) {
  return SpeechLinker(described, ranking, characters, calibration, links).run();
}

}  // namespace reconcile::ranker
