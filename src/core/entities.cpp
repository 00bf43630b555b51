#include "reconcile/core/entities.h"

#include <algorithm>
#include <map>
#include <set>
#include <tuple>

namespace reconcile {

void Resolution::add(Entity entity, Singletons singletons) {
  const bool is_listed = entity.size() > 1 || singletons == Singletons::keep;
  if (is_listed || entity[0].party != nothing) (is_listed ? entities : bystanders).push_back(std::move(entity));
}

void Resolution::number_parties() {
  std::set<int> in_groups;
  for (int place = 0; place < size(); ++place) {
    for (const Member& member : party(place)[0].members) in_groups.insert({member.entity, party(place)[0].party});
  }
  if (!quotations && in_groups.empty()) return;
  const auto others =
      std::ranges::stable_partition(bystanders, [&](const Entity& each) { return in_groups.contains(each[0].party); });
  group_bystanders = count(bystanders) - count(others);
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
    std::stable_sort(entity.begin(), entity.end(), [](const auto& a, const auto& b) { return a.range < b.range; });
  }
  std::stable_sort(entities.begin(), entities.end(),
                   [](const Entity& a, const Entity& b) { return a.front().range < b.front().range; });
}

Entities group_mentions(const std::vector<Mention>& mentions, const std::vector<int>& labels, Singletons singletons) {
  Entities entities(labels.empty() ? 0 : std::ranges::max(labels) + 1);
  for (int i = 0; i < count(mentions); ++i) {
    if (labels[i] != nothing) entities[labels[i]].push_back(mentions[i]);
  }
  if (singletons == Singletons::drop) drop_singletons(entities);
  sort_entities(entities);
  return entities;
}

const Mention& best_name(const Document& document, const Entity& entity) {
  const auto label = [](const Mention& mention) { return mention.label.size() > 0 ? mention.label : mention.range; };
  const auto text = [&](const Mention& mention) { return word_id(on_one_line(document.phrase(label(mention)))); };
  std::map<WordId, int> uses;
  std::array<int, 3> commonest{};  // Of each type of mention.
  for (const Mention& mention : entity) {
    int& most = commonest.at(static_cast<int>(mention.type));
    if (mention.type != MentionType::pronoun)
      most = std::max(most, ++uses[mix(text(mention), static_cast<WordId>(mention.type))]);
  }
  std::map<WordId, int> noun_uses;
  const auto noun = [&](const Mention& mention) { return document.words[label(mention).last()]; };
  for (const Mention& mention : entity) {
    if (mention.type == MentionType::nominal && mention.range.size() > 0) ++noun_uses[noun(mention)];
  }
  constexpr int often = 10;
  const int as_name = commonest[static_cast<int>(MentionType::name)];
  const int as_description = commonest[static_cast<int>(MentionType::nominal)];
  // One "Uncle Thomas" among fifty of "my father" is likelier a wrong link than his name.
  const bool names_are_stray = as_name > 0 && as_description >= 2 * often * as_name;
  // Nor is a narrator, a thousand times "I", named by one stray description.
  const bool descriptions_are_stray = as_name == 0 && count(entity) > 2 * often * often * as_description;
  const auto rank = [&](const Mention& mention) {
    if (descriptions_are_stray) return std::tuple(MentionType::name, mention.type != MentionType::pronoun, 0, 0);
    if (mention.type == MentionType::pronoun || mention.range.size() == 0) return std::tuple(mention.type, false, 0, 0);
    // The first description may be a wrong link, which the noun that the text keeps using is not.
    if (mention.type == MentionType::nominal && !names_are_stray)
      return std::tuple(mention.type, false, 0, -noun_uses[noun(mention)]);
    const int own_uses = uses[mix(text(mention), static_cast<WordId>(mention.type))];
    if (names_are_stray) return std::tuple(MentionType::name, false, 0, -own_uses);
    // "Ann Lee" once and then "Lee" is how news names someone. Used often, the usual form is the name.
    constexpr int full_name = 2;
    const bool is_rare = as_name >= often && 2 * own_uses < as_name;
    return std::tuple(mention.type, is_rare, -std::min(label(mention).size(), full_name), -own_uses);
  };
  // Ranked once each, since a name may be long.
  std::vector<decltype(rank(entity[0]))> ranks(entity.size());
  std::ranges::transform(entity, ranks.begin(), rank);
  return entity[std::ranges::min_element(ranks) - ranks.begin()];
}

std::string entity_name(const Document& document, const Entity& entity) {
  std::vector<std::string> members;
  for (const Member& member : entity[0].members) members.push_back(on_one_line(document.phrase(member.name)));
  if (!members.empty()) return join(members, " and ");
  const Mention& named = best_name(document, entity);
  return on_one_line(document.phrase(named.label.size() > 0 ? named.label : named.range));
}

std::vector<std::string> party_names(const Document& document, const Resolution& found) {
  std::vector<std::string> names(found.size());
  for (int id = 0; id < found.size(); ++id) names[id] = entity_name(document, found.party(id));
  return names;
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
