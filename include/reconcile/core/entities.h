#pragma once

#include <optional>
#include <vector>

#include "reconcile/core/document.h"

namespace reconcile {

enum class MentionType : std::uint8_t { name, nominal, pronoun };
constexpr auto mention_type_names = names_of<MentionType>("name", "nominal", "pronoun");

/// An antecedent in another entity that a resolver weighed.
struct Alternative {
  TokenRange range;
  float probability = 0;
};
constexpr int most_alternatives = 3;

struct Mention {
  TokenRange range;
  int head = nothing;
  MentionType type = MentionType::nominal;
  TokenRange label;                  ///< The part that names it briefly, where a resolver has said.
  std::optional<float> probability;  ///< That it belongs with its entity's earlier mentions.
  std::vector<TokenRange> gaps;      ///< What a mention in several pieces leaves out.
  std::vector<Alternative> alternatives;
  int empty_node = 0;  ///< For an unspoken mention, whose range is empty: its number at that place.

  void fields(auto& archive) { archive(range, head, type, label, probability, gaps, alternatives, empty_node); }
};

using Entity = std::vector<Mention>;
using Entities = std::vector<Entity>;

enum class Singletons : std::uint8_t { keep, drop };
constexpr auto singleton_names = names_of<Singletons>("keep", "drop");

void drop_singletons(Entities& entities);

/// Puts mentions in text order, and entities in the order of their first mentions.
void sort_entities(Entities& entities);

/// The mentions with equal labels, as sorted entities. A label is a mention's index, or `nothing` to leave one out.
Entities group_mentions(const std::vector<Mention>& mentions, const std::vector<int>& labels, Singletons singletons);

/// The entity's fullest proper name or, failing that, its first noun phrase without later modifiers.
const Mention& best_name(const Document& document, const Entity& entity);
std::string entity_name(const Document& document, const Entity& entity);

/// The distinct spans of the entities' mentions, in text order.
std::vector<TokenRange> mention_ranges(const Entities& entities);

/// For each range, the index of the first entity that has a mention of exactly that span, or `nothing`.
std::vector<int> entity_of_each(const std::vector<TokenRange>& ranges, const Entities& entities);

}  // namespace reconcile
