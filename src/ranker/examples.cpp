#include "reconcile/ranker/examples.h"

#include <map>
#include <set>
#include <utility>

namespace reconcile::ranker {
namespace {

Label label_of(bool is_right) { return is_right ? Label::right : Label::wrong; }

/// In partly labelled text, a name that repeats a word of a labelled name is the same person.
void spread_names(const DocumentFeatures& described, std::vector<int>& entity_of) {
  const std::vector<int> labelled = entity_of;
  for (int m = 0; m < described.size(); ++m) {
    for (int other = 0; other < described.size() && labelled[m] != nothing && described.mentions[m].is_proper;
         ++other) {
      if (entity_of[other] == nothing &&
          described.mentions[other].naming->content.nests(described.mentions[m].naming->content))
        entity_of[other] = labelled[m];
    }
  }
}

void label_mentions(const DocumentFeatures& described, const Supervision& supervision,
                    const std::vector<int>& entity_of, Example& example) {
  std::set<int> referring_heads;
  if (supervision.referring != nullptr) {
    for (const TokenRange range : *supervision.referring)
      referring_heads.insert(head_key_of(described.context, range).root);
  }
  for (int m = 0; m < described.size(); ++m) {
    const bool in_chain = entity_of[m] != nothing && supervision.key[entity_of[m]].size() > 1;
    example.in_chain.push_back(supervision.is_partial ? Label::unknown : label_of(in_chain));
    example.referring.push_back(supervision.referring == nullptr
                                    ? Label::unknown
                                    : label_of(referring_heads.contains(described.mentions[m].root)));
  }
}

}  // namespace

std::vector<int> key_entities(const DocumentFeatures& described, const Entities& key) {
  std::vector<int> entity_of = entity_of_each(ranges_of(described.mentions), key);
  if (described.source != MentionSource::predicted) return entity_of;
  const std::vector<TokenRange> ours = ranges_of(described.mentions);
  std::map<HeadKey, int> entity_in;
  for (int entity = 0; entity < count(key); ++entity) {
    for (const Mention& mention : key[entity]) {
      if (mention.range.size() > 0) entity_in.emplace(head_key_of(described.context, mention.range), entity);
    }
  }
  for (int m = 0; m < described.size(); ++m) {
    const auto found = entity_in.find(head_key_of(described.context, ours[m]));
    if (entity_of[m] == nothing && found != entity_in.end()) entity_of[m] = found->second;
  }
  return entity_of;
}

bool is_linked_by_all_conventions(const DocumentFeatures& described, int mention) {
  return described.mentions[mention].is_pronoun() ||
         (!is_any(described.facts[mention].kind, indefinite, bare, verb) && is_free_standing(described, mention));
}

void Example::index(const Weights& weights) {
  for (const WordId feature : std::exchange(features, {})) rows.push_back(weights.vocabulary[feature]);
  weights.network.context.exists() ? words.index(weights.network.context.vocabulary) : void(words = {});
}

Example unlabelled_example(const DocumentFeatures& described, const MentionFeatures& features) {
  Example example{.vectors = described.vectors.of(0, described.size())};
  for (int m = 0; m < described.size(); ++m) features.append(described, m, example.features);
  for (const Passage& passage : split_into_passages(described)) example.words.add(described, passage);
  return example;
}

Example make_example(const DocumentFeatures& described, const MentionFeatures& features,
                     const Supervision& supervision) {
  Example example = unlabelled_example(described, features);
  std::vector<int> entity_of = key_entities(described, supervision.key);
  const std::vector<int> labelled = entity_of;
  if (supervision.is_partial) spread_names(described, entity_of);
  label_mentions(described, supervision, entity_of, example);

  for (int m = 0; m < described.size(); ++m) {
    if (supervision.is_partial && (labelled[m] == nothing || !is_linked_by_all_conventions(described, m))) continue;
    const int first = example.pairs.size();
    add_candidates(described, m, {}, example.pairs);
    const std::span<const int> antecedents = std::span(example.pairs.antecedents).subspan(first);
    const auto corefers = [&](int antecedent) {
      return entity_of[m] != nothing && entity_of[antecedent] == entity_of[m];
    };
    const bool has_antecedent = std::ranges::any_of(antecedents, corefers);
    const bool is_person = described.mentions[m].animacy == Animacy::animate;
    example.anaphors.push_back({m, first, example.pairs.size(), !has_antecedent});
    for (const int antecedent : antecedents) {
      Label label = label_of(corefers(antecedent));
      if (supervision.is_partial && entity_of[antecedent] == nothing) {
        // An unlabelled pronoun or noun may be a step in the same chain; an unlabelled name is someone else.
        const Profile& a = described.mentions[antecedent];
        const bool is_other = a.is_proper || (a.animacy == Animacy::inanimate && is_person);
        label = !has_antecedent ? Label::right : is_other ? Label::wrong : Label::unknown;
      }

      example.links.push_back(label);
    }
  }
  example.pairs.rows.shrink_to_fit();
  return example;
}

}  // namespace reconcile::ranker
