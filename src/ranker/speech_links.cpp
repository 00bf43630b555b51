#include "links.h"

namespace reconcile::ranker {

void link_parties(const speakers::Speeches& speeches, double threshold, Links& links) {
  // Whoever the speaker is, the "I"s of one speech are one.
  constexpr float same_speech = 0.98F;
  for (int s = 0; s < count(links.parties); ++s) {
    speakers::Attribution& found = links.parties[s];
    for (const PronounGroup group : {PronounGroup::i, PronounGroup::you}) {
      int& party = group == PronounGroup::i ? found.speaker : found.addressee;
      const float probability = group == PronounGroup::i ? found.speaker_probability : found.addressee_probability;
      int entity = probability > threshold ? party : nothing;
      bool has_earlier = false;
      for (const int m : speeches.mentions_in(s)) {
        if (!speeches.mentions[m].is(group)) continue;
        if (has_earlier) {
          if (same_speech > threshold) links.move(m, entity, same_speech, Cause::speaker);
        } else if (entity != nothing) {
          links.move(m, entity, probability, Cause::speaker);
        } else {
          entity = m;
          if (party == nothing) party = m;
        }
        has_earlier = true;
      }
    }
  }
}

void link_statements(const speakers::Speeches& speeches, double threshold, Links& links) {
  constexpr float own_statement = 0.85F;
  for (int s = 0; s < count(speeches.all) && own_statement > threshold; ++s) {
    const int tag = speeches.all[s].tag;
    if (tag == nothing) continue;
    const Profile& speaker = speeches.mentions[tag];
    if (!speaker.is(PronounGroup::it) && speaker.meaning->type != SemanticType::organization) continue;
    const std::vector<int>& spoken = speeches.mentions_in(s);
    // The name finder takes some people for firms, but a firm never says "I".
    if (std::ranges::any_of(spoken, [&](int m) { return speeches.mentions[m].is(PronounGroup::i); }) ||
        links.people[links.entity_of[tag]].gender() != Gender::unknown)
      continue;
    for (const int m : spoken) {
      if (speeches.mentions[m].is(PronounGroup::we))
        links.move(m, links.entity_of[tag], own_statement, Cause::statement);
    }
  }
}

}  // namespace reconcile::ranker
