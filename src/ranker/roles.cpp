#include "links.h"

namespace reconcile::ranker {
namespace {

/// One person has one of each.
bool is_sole_role(WordId word) {
  return is_any(word, "father"_w, "mother"_w, "husband"_w, "wife"_w, "dad"_w, "mum"_w, "mom"_w);
}

}  // namespace

int RoleKeeper::owner_of(int m) const {
  const Profile& role = described_.mentions[m];
  if (described_.facts[m].kind != possessed || role.is_coordination || role.number != Number::singular ||
      cast_.character_of[m] != nothing ||
      !described_.context.classes[role.head].has(WordClass::male_noun, WordClass::female_noun))
    return nothing;
  const int possessor = described_.context.tree.child(role.root, Relation::nmod_poss);
  for (int inner = m + 1; inner < described_.size() && role.range.contains(described_.mentions[inner].range); ++inner) {
    if (described_.mentions[inner].root == possessor) return inner;
  }
  return nothing;
}

void RoleKeeper::mend(int m, int owner) {
  constexpr float same_role = 0.9F;
  const Profile& role = described_.mentions[m];
  const int entity = links_.entity_of[m];
  const int owning = links_.entity_of[owner];
  if (entity == owning && links_.mentions[m].probability) links_.set_apart(m, described_);
  // An owner who is not known may be anyone, and several may be a family.
  if (links_.people[owning].nouns + links_.people[owning].narrates == 0 ||
      described_.mentions[owner].number == Number::plural)
    return;
  const std::pair key(role.head_word, owning);
  const bool is_named = links_.people[links_.entity_of[m]].names > 0;
  const auto known = holder_of_.find(key);
  const bool is_anothers =
      first_owner_.try_emplace({role.head_word, links_.entity_of[m]}, owning).first->second != owning;
  if (!is_named && known != holder_of_.end() && (is_sole_role(role.head_word) || is_anothers) &&
      same_role > threshold_) {
    if (known->second != links_.entity_of[m]) links_.move(m, known->second, same_role, Cause::role);
  } else if (!is_named && is_anothers) {
    links_.set_apart(m, described_);
  }
  holder_of_[key] = links_.entity_of[m];
}

}  // namespace reconcile::ranker
