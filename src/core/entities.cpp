#include "reconcile/core/entities.h"

#include <algorithm>
#include <map>
#include <set>

namespace reconcile {

void Resolution::add(Entity entity, Singletons singletons) {
  const bool is_listed = entity.size() > 1 || singletons == Singletons::keep || entity[0].known != nothing;
  if (is_listed || entity[0].party != nothing) (is_listed ? entities : bystanders).push_back(std::move(entity));
}

void Resolution::number_parties() {
  std::set<int> in_groups;
  for (int place = 0; place < size(); ++place) {
    for (const Member& member : party(place)[0].members) in_groups.insert({member.entity, party(place)[0].party});
  }
  if (!quotations && in_groups.empty()) return;
  const auto is_member = [&](const Entity& each) { return in_groups.contains(each[0].party); };
  std::stable_partition(bystanders.begin(), bystanders.end(), is_member);
  group_bystanders = static_cast<int>(std::ranges::count_if(bystanders, is_member));
  std::map<int, int> place_of;
  for (int place = 0; place < size(); ++place) {
    for (const Mention& mention : party(place)) place_of.emplace(mention.party, place);
  }
  for (Entities* listed : {&entities, &bystanders}) {
    for (Entity& entity : *listed) {
      for (Member& member : entity[0].members) member.entity = place_of.at(member.entity);
    }
  }
  if (!quotations) return;
  for (Utterance& quotation : *quotations) {
    for (int* person : {&quotation.speaker, &quotation.addressee})
      *person = *person != nothing && place_of.contains(*person) ? place_of[*person] : nothing;
  }
}

void drop_singletons(Entities& entities) {
  std::erase_if(entities, [](const Entity& entity) { return entity.size() < 2; });
}

void sort_entities(Entities& entities) {
  std::erase_if(entities, [](const Entity& entity) { return entity.empty(); });
  for (Entity& entity : entities) {
    const auto is_before = [](const Mention& a, const Mention& b) { return a.range < b.range; };
    if (!std::ranges::is_sorted(entity, is_before)) std::stable_sort(entity.begin(), entity.end(), is_before);
  }
  std::stable_sort(entities.begin(), entities.end(),
                   [](const Entity& a, const Entity& b) { return a.front().range < b.front().range; });
}

Entities group_mentions(std::vector<Mention> mentions, const std::vector<int>& labels, Singletons singletons) {
  std::vector<int> sizes(labels.empty() ? 0 : std::ranges::max(labels) + 1);
  for (const int label : labels) {
    if (label != nothing) ++sizes[label];
  }
  Entities entities(sizes.size());
  for (int i = 0; i < count(mentions); ++i) {
    if (labels[i] == nothing || (singletons == Singletons::drop && sizes[labels[i]] == 1)) continue;
    entities[labels[i]].reserve(sizes[labels[i]]);
    entities[labels[i]].push_back(std::move(mentions[i]));
  }
  sort_entities(entities);
  return entities;
}

std::vector<TokenRange> mention_ranges(const Entities& entities) {
  std::vector<TokenRange> ranges;
  for (const Entity& entity : entities) {
    for (const Mention& mention : entity) {
      if (mention.range.size() > 0) ranges.push_back(mention.range);
    }
  }
  std::sort(ranges.begin(), ranges.end());
  ranges.erase(std::unique(ranges.begin(), ranges.end()), ranges.end());
  return ranges;
}

std::vector<int> entity_of_each(const std::vector<TokenRange>& ranges, const Entities& entities) {
  std::map<TokenRange, int> entity_at;
  for (int entity = 0; entity < count(entities); ++entity) {
    for (const Mention& mention : entities[entity]) entity_at.emplace(mention.range, entity);
  }
  std::vector<int> found;
  found.reserve(ranges.size());
  for (const TokenRange range : ranges) {
    const auto entry = entity_at.find(range);
    found.push_back(entry == entity_at.end() ? nothing : entry->second);
  }
  return found;
}

}  // namespace reconcile
