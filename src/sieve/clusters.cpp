#include "clusters.h"

#include <tuple>

namespace reconcile::sieve {
namespace {

template <class Enum>
unsigned bit(Enum value) {
  return value == Enum{} ? 0 : 1U << static_cast<unsigned>(value);
}

bool clash(unsigned left, unsigned right) { return (left & ~right) != 0 && (right & ~left) != 0; }

}  // namespace

Attributes Attributes::of(const Profile& mention) {
  const bool is_organization = mention.name_type == NameType::organization;
  const NameType type = is_place(mention.name_type) ? NameType::location : mention.name_type;
  return {.number = is_organization
                        ? 0
                        : bit(mention.is_embedded && !mention.is_pronoun() ? Number::singular : mention.number),
          .gender = mention.gender == Gender::either ? 0 : bit(mention.gender),
          .animacy = bit(mention.animacy),
          .name_type = bit(type)};
}

bool Attributes::agrees_with(const Attributes& other) const {
  return !clash(number, other.number) && !clash(gender, other.gender) && !clash(animacy, other.animacy) &&
         !clash(name_type, other.name_type);
}

Clusters::Clusters(const Profiles& mentions) : mentions_(mentions) {
  clusters_.reserve(mentions.size());
  for (int i = 0; i < count(mentions); ++i) {
    const Profile& mention = mentions[i];
    id_.push_back(i);
    clusters_.push_back({{i},
                         i,
                         i,
                         Attributes::of(mention),
                         {mention.content.begin(), mention.content.end()},
                         {},
                         !mention.is_pronoun(),
                         {mention.person.marks.military_rank, mention.person.marks.generation}});
  }
}

bool Clusters::represents_better(int left, int right) const {
  const auto rank = [&](int index) {
    const Profile& mention = mentions_[index];
    return std::tuple(mention.type(), mention.name_type == NameType::none, mention.range.begin - mention.head, index);
  };
  return rank(left) < rank(right);
}

void Clusters::merge(int left, int right) {
  int kept_id = id_[left];
  int gone_id = id_[right];
  if (kept_id == gone_id) return;
  if (clusters_[kept_id].members.size() < clusters_[gone_id].members.size()) std::swap(kept_id, gone_id);
  Cluster& kept = clusters_[kept_id];
  const Cluster gone = std::move(clusters_[gone_id]);
  for (const int member : gone.members) id_[member] = kept_id;
  kept.members.insert(kept.members.end(), gone.members.begin(), gone.members.end());
  kept.rivals.insert(kept.rivals.end(), gone.rivals.begin(), gone.rivals.end());
  kept.first = std::min(kept.first, gone.first);
  if (represents_better(gone.representative, kept.representative)) kept.representative = gone.representative;
  const Attributes& more = gone.attributes;
  Attributes& pooled = kept.attributes;
  pooled = {pooled.number | more.number, pooled.gender | more.gender, pooled.animacy | more.animacy,
            pooled.name_type | more.name_type};
  kept.has_noun = kept.has_noun || gone.has_noun;
  kept.marks.absorb(gone.marks);
  for (const WordId word : gone.words) {
    const auto place = std::ranges::lower_bound(kept.words, word);
    if (place == kept.words.end() || *place != word) kept.words.insert(place, word);
  }
}

void Clusters::set_apart(int left, int right) {
  if (id_[left] == id_[right]) return;
  clusters_[id_[left]].rivals.push_back(right);
  clusters_[id_[right]].rivals.push_back(left);
}

bool Clusters::are_apart(int left, int right) const {
  if (of(left).marks.exclude(of(right).marks)) return true;
  if (of(left).rivals.size() > of(right).rivals.size()) std::swap(left, right);
  return std::ranges::any_of(of(left).rivals, [&](int rival) { return id_[rival] == id_[right]; });
}

}  // namespace reconcile::sieve
