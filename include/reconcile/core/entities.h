#pragma once

#include <optional>
#include <string>
#include <vector>

#include "reconcile/core/document.h"

namespace reconcile {

enum class MentionType : std::uint8_t { name, nominal, pronoun };
constexpr auto mention_type_names = names_of<MentionType>("name", "nominal", "pronoun");

enum class EntityType : std::uint8_t { other, person, organization, place };
constexpr auto entity_type_names = names_of<EntityType>("other", "person", "organization", "place");

/// An antecedent in another entity that a resolver weighed.
struct Alternative {
  TokenRange range;
  float probability = 0;
};
constexpr int most_alternatives = 3;

/// One of the people whom a "they" stands for.
struct Member {
  int entity = nothing;  ///< Numbered as a quotation's people are.
  TokenRange name;
  int known = nothing;
};

/// Why a mention is in its entity.
struct Explanation {
  TokenRange antecedent;
  std::vector<std::string> because;

  void fields(auto& archive) { archive(antecedent, because); }
};

struct Mention {
  TokenRange range;
  int head = nothing;
  MentionType type = MentionType::nominal;
  TokenRange label;                  ///< The part that names it briefly, where a resolver has said.
  std::optional<float> probability;  ///< That it belongs with its entity's earlier mentions.
  std::vector<TokenRange> gaps;      ///< What a mention in several pieces leaves out.
  std::vector<Alternative> alternatives;
  int empty_node = 0;                      ///< For an unspoken mention, whose range is empty: its number at that place.
  EntityType denotes = EntityType::other;  ///< By its own words.
  bool narrates = false;                   ///< An "I" outside any speech or turn.
  int party = nothing;  ///< While a resolver runs, the number that quotations and groups know its entity by.
  std::optional<float> confidence;       ///< That it means what its entity's name means.
  TokenRange anchor;                     ///< For a pronoun, the label of its entity's last noun phrase.
  float anchor_confidence = 0;           ///< That it means what those words mean.
  std::vector<Member> members;           ///< On the first mention of a group.
  int known = nothing;                   ///< Its place in the document's known entities.
  std::vector<Explanation> explanation;  ///< One, if it was asked for and this is no first mention.

  void fields(auto& archive) {
    archive(range, head, type, label, probability, gaps, alternatives, empty_node, denotes, narrates, confidence,
            anchor, anchor_confidence, members, known, explanation);
  }
};

using Entity = std::vector<Mention>;
using Entities = std::vector<Entity>;

enum class Singletons : std::uint8_t { keep, drop };
constexpr auto singleton_names = names_of<Singletons>("keep", "drop");

/// A quotation that is speech. Its people are entities, or `nothing`.
struct Utterance {
  TokenRange range;  ///< With its marks.
  int speaker = nothing;
  int addressee = nothing;
  float probability = 1;  ///< That the speaker is right.
};

/// What a resolver finds.
struct Resolution {
  Entities entities;
  /// Absent if the resolver has not looked for them. Their people count through `entities` and then `bystanders`.
  std::optional<std::vector<Utterance>> quotations;
  /// Mentioned once, and kept only as groups, their members or the people of quotations, who come last.
  Entities bystanders;
  int group_bystanders = 0;
  float rewrite_confidence = 0;  ///< The least that the model asks of a replacement.

  /// As an entity, as a bystander or not at all.
  void add(Entity entity, Singletons singletons);
  /// Turns the members and the quotations' people from the mentions' `party` numbers into places.
  void number_parties();
  [[nodiscard]] int size() const { return count(entities) + count(bystanders); }
  [[nodiscard]] std::span<const Utterance> listed_quotations() const {
    return quotations ? *quotations : std::span<const Utterance>();
  }
  [[nodiscard]] const Entity& party(int place) const {
    return place < count(entities) ? entities[place] : bystanders[place - count(entities)];
  }

  void fields(auto& archive) {
    std::vector<Utterance> listed = quotations.value_or(std::vector<Utterance>());
    archive(entities, listed, bystanders, group_bystanders, rewrite_confidence);
    if (!quotations) quotations = std::move(listed);
  }
};

void drop_singletons(Entities& entities);

/// Puts mentions in text order, and entities in the order of their first mentions.
void sort_entities(Entities& entities);

/// The mentions with equal labels, as sorted entities. A label is a small number, or `nothing` to leave one out.
Entities group_mentions(std::vector<Mention> mentions, const std::vector<int>& labels, Singletons singletons);

/// Whether the capitals of these words may be only those of a heading.
bool has_heading_capitals(const Document& document, TokenRange words);
/// The entity's fullest proper name among those that the text much uses or, failing that, the first phrase with its
/// commonest noun, in the text's usual spelling. One stray phrase does not name an entity that is mentioned very often.
const Mention& best_name(const Document& document, const Entity& entity);
/// Its place in the document's known entities, or `nothing`.
int known_as(const Entity& entity);
/// A known entity goes by the user's name for it, and a group by its members' names.
std::string entity_name(const Document& document, const Entity& entity);
/// Of the entities and then the bystanders.
std::vector<std::string> party_names(const Document& document, const Resolution& found);

/// The distinct spans of the entities' mentions, in text order.
std::vector<TokenRange> mention_ranges(const Entities& entities);

/// For each range, the index of the first entity that has a mention of exactly that span, or `nothing`.
std::vector<int> entity_of_each(const std::vector<TokenRange>& ranges, const Entities& entities);

}  // namespace reconcile
