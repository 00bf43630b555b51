#include <algorithm>
#include <map>
#include <tuple>

#include "reconcile/core/entities.h"

namespace reconcile {
namespace {

TokenRange label_of(const Mention& mention) { return mention.label.size() > 0 ? mention.label : mention.range; }

/// Of the mentions with these words, the first with their commonest capitals. The first letter's may be a sentence's.
const Mention& in_usual_spelling(const Document& document, const Entity& entity, const Mention& named) {
  if (named.type == MentionType::pronoun || named.range.size() == 0) return named;
  const auto spelling = [&](const Mention& mention) { return on_one_line(document.phrase(label_of(mention))); };
  const WordId words = word_id(spelling(named));
  const Mention* best = &named;
  std::map<std::string, std::pair<int, const Mention*>> uses{{spelling(named).substr(1), {0, best}}};
  int most = 0;
  for (const Mention& mention : entity) {
    if (mention.type != named.type || label_of(mention).size() != label_of(named).size()) continue;
    const std::string spelt = spelling(mention);
    if (word_id(spelt) != words || has_heading_capitals(document, label_of(mention))) continue;
    auto& [times, first] = uses.try_emplace(spelt.substr(1), 0, &mention).first->second;
    if (++times > most) std::tie(most, best) = std::pair(times, first);
  }
  return *best;
}

}  // namespace

bool has_heading_capitals(const Document& document, TokenRange words) {
  constexpr int longest_heading = 30;
  constexpr std::size_t longest_small_word = 4;
  const auto paragraph = std::ranges::upper_bound(document.paragraphs, words.begin, {}, &TokenRange::end);
  if (paragraph == document.paragraphs.end() || paragraph->size() > longest_heading) return false;
  const std::string_view text = document.phrase(*paragraph);
  if (upper_case(text) == text) return lower_case(text) != text;
  int other_capitals = 0;
  for (int token = paragraph->begin; token < paragraph->end; ++token) {
    const std::string_view form = document.form(token);
    if (is_any(form, ".", ",", "!", "?")) return false;
    if (form.size() > longest_small_word && code_point_at(form, 0).kind == CharKind::lower) return false;
    other_capitals += is_capitalised(form) && !words.contains(token) ? 1 : 0;
  }
  const bool ends_in_capital = is_capitalised(document.form(paragraph->last()));
  return other_capitals > 0 && ends_in_capital;
}

const Mention& best_name(const Document& document, const Entity& entity) {
  const auto text = [&](const Mention& mention) { return word_id(on_one_line(document.phrase(label_of(mention)))); };
  std::map<WordId, int> uses;
  TokenRange usual;
  std::array<int, 3> commonest{};  // Of each type of mention.
  for (const Mention& mention : entity) {
    int& most = commonest.at(static_cast<int>(mention.type));
    if (mention.type == MentionType::pronoun) continue;
    const int so_far = ++uses[mix(text(mention), static_cast<WordId>(mention.type))];
    if (so_far > most && mention.type == MentionType::name) usual = label_of(mention);
    most = std::max(most, so_far);
  }
  std::map<WordId, int> noun_uses;
  const auto noun = [&](const Mention& mention) { return document.words[label_of(mention).last()]; };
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
  // An abbreviation is no word of the name that it stands for.
  const bool is_usually_one_word = usual.size() == 1 && upper_case(document.phrase(usual)) != document.phrase(usual);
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
    // A fuller name must hold the usual one, or it may be half of a name, or a wrong link.
    const std::span own = std::span(document.words).subspan(label_of(mention).begin, label_of(mention).size());
    const bool is_other = is_usually_one_word && std::ranges::count(own, document.words[usual.begin]) == 0;
    const bool is_rare = (as_name >= often || is_other) && 2 * own_uses < as_name;
    return std::tuple(mention.type, is_rare, -std::min(label_of(mention).size(), full_name), -own_uses);
  };
  const auto standing = [&](const Mention& mention) {
    if (descriptions_are_stray) return 0;
    if (mention.type == MentionType::pronoun) return 2;
    return mention.range.size() > 0 && has_heading_capitals(document, label_of(mention)) ? 1 : 0;
  };
  // Ranked once each, since a name may be long.
  std::vector<std::pair<int, decltype(rank(entity[0]))>> ranks;
  ranks.reserve(entity.size());
  for (const Mention& mention : entity) ranks.emplace_back(standing(mention), rank(mention));
  return in_usual_spelling(document, entity, entity[std::ranges::min_element(ranks) - ranks.begin()]);
}

std::string entity_name(const Document& document, const Entity& entity) {
  if (const int known = known_as(entity); known != nothing) return document.known[known].name;
  std::vector<std::string> members;
  for (const Member& member : entity[0].members)
    members.push_back(member.known != nothing ? document.known[member.known].name
                                              : on_one_line(document.phrase(member.name)));
  if (!members.empty()) return join(members, " and ");
  return on_one_line(document.phrase(label_of(best_name(document, entity))));
}

std::vector<std::string> party_names(const Document& document, const Resolution& found) {
  std::vector<std::string> names(found.size());
  for (int id = 0; id < found.size(); ++id) names[id] = entity_name(document, found.party(id));
  return names;
}

int known_as(const Entity& entity) {
  const auto found = std::ranges::find_if(entity, [](const Mention& mention) { return mention.known != nothing; });
  return found == entity.end() ? nothing : found->known;
}

}  // namespace reconcile
