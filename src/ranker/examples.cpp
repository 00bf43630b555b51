#include "reconcile/ranker/examples.h"

#include <map>
#include <set>

namespace reconcile::ranker {
namespace {

Label label_of(bool is_right) { return is_right ? Label::right : Label::wrong; }

/// Our own spans match the key's by head, since a wrong boundary is not the ranker's to mend.
std::vector<int> key_entities(const Sheet& sheet, const Entities& key) {
  std::vector<int> entity_of = entity_of_each(ranges_of(sheet.mentions), key);
  if (sheet.source != MentionSource::predicted) return entity_of;
  const std::vector<TokenRange> ours = ranges_of(sheet.mentions);
  std::map<Slot, int> entity_in;
  for (int entity = 0; entity < count(key); ++entity) {
    for (const Mention& mention : key[entity]) {
      if (mention.range.size() > 0) entity_in.emplace(slot_of(sheet.context, mention.range), entity);
    }
  }
  for (int m = 0; m < sheet.size(); ++m) {
    const auto found = entity_in.find(slot_of(sheet.context, ours[m]));
    if (entity_of[m] == nothing && found != entity_in.end()) entity_of[m] = found->second;
  }
  return entity_of;
}

/// In partly labelled text, a name that repeats a word of a labelled name is the same person.
void spread_names(const Sheet& sheet, std::vector<int>& entity_of) {
  const std::vector<int> labelled = entity_of;
  for (int m = 0; m < sheet.size(); ++m) {
    for (int other = 0; other < sheet.size() && labelled[m] != nothing && sheet.mentions[m].is_proper; ++other) {
      if (entity_of[other] == nothing && sheet.mentions[other].name_content.nests(sheet.mentions[m].name_content))
        entity_of[other] = labelled[m];
    }
  }
}

void label_mentions(const Sheet& sheet, const Supervision& supervision, const std::vector<int>& entity_of,
                    Example& example) {
  std::set<int> referring_heads;
  if (supervision.referring != nullptr) {
    for (const TokenRange range : *supervision.referring) referring_heads.insert(slot_of(sheet.context, range).root);
  }
  for (int m = 0; m < sheet.size(); ++m) {
    const bool in_chain = entity_of[m] != nothing && supervision.key[entity_of[m]].size() > 1;
    example.in_chain.push_back(supervision.is_partial ? Label::unknown : label_of(in_chain));
    example.referring.push_back(
        supervision.referring == nullptr ? Label::unknown : label_of(referring_heads.contains(sheet.mentions[m].root)));
  }
}

}  // namespace

Example make_example(const Sheet& sheet, const Supervision& supervision) {
  Example example{.vectors = sheet.vectors};
  for (int m = 0; m < sheet.size(); ++m) example.features.push_back(sheet.mention_features(m));
  std::vector<int> entity_of = key_entities(sheet, supervision.key);
  const std::vector<int> labelled = entity_of;
  if (supervision.is_partial) spread_names(sheet, entity_of);
  label_mentions(sheet, supervision, entity_of, example);

  std::vector<CandidatePair> pairs;
  for (int m = 0; m < sheet.size(); ++m) {
    const Profile& anaphor = sheet.mentions[m];
    if (supervision.is_partial && (labelled[m] == nothing || !(anaphor.is_pronoun() || anaphor.is_proper))) continue;
    sheet.pairs(m, {}, pairs);
    const auto corefers = [&](const CandidatePair& pair) {
      return entity_of[m] != nothing && entity_of[pair.antecedent] == entity_of[m];
    };
    const bool has_antecedent = std::ranges::any_of(pairs, corefers);
    example.anaphors.push_back({m, count(example.pairs), count(example.pairs) + count(pairs), !has_antecedent});
    for (const CandidatePair& pair : pairs) {
      Label label = label_of(corefers(pair));
      if (supervision.is_partial && entity_of[pair.antecedent] == nothing) {
        // An unlabelled pronoun or noun may be a step in the same chain; an unlabelled name is someone else.
        const Profile& a = sheet.mentions[pair.antecedent];
        label = !has_antecedent                                  ? Label::right
                : a.is_proper || a.animacy == Animacy::inanimate ? Label::wrong
                                                                 : Label::unknown;
      }
      example.pairs.push_back(pair);
      example.links.push_back(label);
    }
  }
  example.pairs.shrink_to_fit();
  return example;
}

}  // namespace reconcile::ranker
