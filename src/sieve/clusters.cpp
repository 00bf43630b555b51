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
    clusters_.push_back(
        {.first = i,
         .representative = i,
         .attributes = Attributes::of(mention),
         .words = {mention.content.begin(), mention.content.end()},
         .has_noun = !mention.is_pronoun(),
         .marks = {mention.naming->person.marks.military_rank, mention.naming->person.marks.generation}});
  }
  next_member_ = id_;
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
  if (clusters_[kept_id].size < clusters_[gone_id].size) std::swap(kept_id, gone_id);
  Cluster& kept = clusters_[kept_id];
  const Cluster gone = std::move(clusters_[gone_id]);
  for (int member = gone_id; id_[member] != kept_id; member = next_member_[member]) id_[member] = kept_id;
  std::swap(next_member_[kept_id], next_member_[gone_id]);
  kept.size += gone.size;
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
    if (std::ranges::binary_search(kept.words, word)) continue;
    std::vector<WordId>& words = kept.pooled_words;
    if (words.empty()) words.assign(kept.words.begin(), kept.words.end());
    words.insert(std::ranges::lower_bound(words, word), word);
    kept.words = words;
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
