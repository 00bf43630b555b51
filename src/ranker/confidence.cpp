#include "links.h"

namespace reconcile::ranker {
namespace {

/// How often the two people who were last mentioned are what an unlinked "they" means.
constexpr float group_confidence = 0.6F;

/// The mean of what the ranker's antecedents in the entity have so far, by their probabilities. Where another stage
/// made the link, that of the nearest noun.
float inherited(const std::vector<Ranking::Choice>& choices, int entity, int last_noun, const Links& links,
                const std::vector<float>& reached) {
  constexpr float fallback_weight = 0.01F;
  float total = fallback_weight;
  float sum = fallback_weight * reached[last_noun];
  for (const auto [antecedent, probability] : choices) {
    if (links.entity_of[antecedent] != entity) continue;
    total += probability;
    sum += probability * reached[antecedent];
  }
  return sum / total;
}

/// The same for each pronoun and the last noun phrase before it, whatever that is linked to.
void add_anchors(const DocumentFeatures& described, const Ranking& ranking, const std::vector<int>& members,
                 const NameCalibration& calibration, Links& links, std::vector<float>& reached) {
  int anchor = nothing;
  for (auto m = members.begin(), since = m; m != members.end(); ++m) {
    Mention& mention = links.mentions[*m];
    if (!described.mentions[*m].is_pronoun()) {
      // What came before is reached through this phrase's own link.
      for (; since != m; ++since) reached[*since] *= mention.probability.value_or(1);
      reached[anchor = *m] = 1;
    } else if (anchor != nothing) {
      reached[*m] = mention.probability.value_or(1) *
                    inherited(ranking.choices[*m], links.entity_of[*m], anchor, links, reached);
      mention.anchor = links.mentions[anchor].label;
      mention.anchor_confidence = calibration(described.facts[*m].kind, true, reached[*m]);
    }
  }
}

}  // namespace

void add_confidence(const DocumentFeatures& described, const Ranking& ranking, const Groups& groups,
                    const NameCalibration& calibration, Links& links) {
  std::vector<std::vector<int>> mentions_of(links.constraints.size());
  for (int m = 0; m < described.size(); ++m) mentions_of[links.entity_of[m]].push_back(m);
  const Document& document = described.context.document;
  std::vector<float> reached(described.size(), 1);
  Entity copied;
  for (int entity = 0; entity < count(mentions_of); ++entity) {
    const std::vector<int>& members = mentions_of[entity];
    if (members.empty()) continue;
    copied.clear();
    for (const int m : members) {
      const Mention& mention = links.mentions[m];
      copied.push_back({.range = mention.range, .type = mention.type, .label = mention.label, .known = mention.known});
    }
    const int named = members.size() == 1 ? members[0] : members[&best_name(document, copied) - copied.data()];
    const int known = known_as(copied);
    const auto words = [&](int m) {
      const TokenRange label = links.mentions[m].label;
      return std::span(document.words).subspan(label.begin, label.size());
    };
    const auto bears_name = [&](int m) {
      if (known != nothing) return links.mentions[m].known != nothing;
      return m == named || (links.mentions[m].type == MentionType::name && std::ranges::equal(words(m), words(named)));
    };
    // Up to the name, `reached` is the chance of belonging with the first mention. The name's own then ties them to it.
    bool is_past_name = false;
    int last_noun = members[0];
    for (const int m : members) {
      if (m != members[0]) {
        reached[m] = links.mentions[m].probability.value_or(1) *
                     inherited(ranking.choices[m], entity, last_noun, links, reached);
      }
      if (bears_name(m)) {
        for (auto earlier = members.begin(); !is_past_name && *earlier != m; ++earlier) reached[*earlier] *= reached[m];
        reached[m] = 1;
        is_past_name = true;
      }
      if (!described.mentions[m].is_pronoun()) last_noun = m;
    }
    for (const int m : members) {
      const float own = bears_name(m) ? 1 : calibration(described.facts[m].kind, false, reached[m]);
      links.mentions[m].confidence = own * (groups.contains(entity) ? group_confidence : 1);
    }
    add_anchors(described, ranking, members, calibration, links, reached);
  }
}

}  // namespace reconcile::ranker
