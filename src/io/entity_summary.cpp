#include "reconcile/io/entity_summary.h"

#include <unordered_map>

#include "reconcile/io/names_file.h"
#include "reconcile/lexicon/pronouns.h"

namespace reconcile {
namespace {

/// Ties stay in the order of first use.
std::vector<std::string> by_frequency(const std::vector<std::string>& uses) {
  std::unordered_map<std::string_view, int> times;
  std::vector<std::string> distinct;
  for (const std::string& use : uses) {
    if (times[use]++ == 0) distinct.push_back(use);
  }
  std::ranges::stable_sort(distinct, std::greater(), [&](const std::string& text) { return times[text]; });
  return distinct;
}

}  // namespace

EntitySummary::EntitySummary(const Document& document, const Entity& entity) : name(entity_name(document, entity)) {
  constexpr auto subject_forms = names_of<PronounGroup>("", "", "", "", "he", "she", "it", "they");
  std::array<int, entity_type_names.names.size()> votes{};
  for (const Mention& mention : entity) {
    const bool is_pronoun = mention.type == MentionType::pronoun;
    const std::string_view form =
        is_pronoun ? subject_forms[pronoun_of(document.words[mention.range.begin]).group] : "";
    if (!form.empty()) pronouns.emplace_back(form);
    if (mention.type == MentionType::name)
      aliases.push_back(on_one_line(document.phrase(mention.label.size() > 0 ? mention.label : mention.range)));
    // "It" and "they" say little, and a name's type is surer than a noun's.
    if (!is_pronoun || mention.denotes != EntityType::other)
      votes[static_cast<int>(mention.denotes)] +=
          mention.type == MentionType::name && mention.denotes != EntityType::other ? 3 : 2;
    is_narrator = is_narrator || mention.narrates;
  }
  type = entity_type_names.names[std::max_element(votes.rbegin(), votes.rend()).base() - votes.begin() - 1];
  for (const Member& member : entity[0].members) members.push_back(member.entity);
  if (!members.empty()) type = entity_type_names[EntityType::person];
  if (const int place = known_as(entity); place != nothing) {
    const KnownEntity& known = document.known[place];
    key = known.key;
    if (known.type != NameType::none) type = known_type_name(known.type);
  }
  aliases = by_frequency(aliases);
  pronouns = by_frequency(pronouns);
}

}  // namespace reconcile
