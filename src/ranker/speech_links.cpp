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
          if (same_speech > threshold) links.move(m, entity, same_speech);
        } else if (entity != nothing) {
          links.move(m, entity, probability);
        } else {
          entity = m;
          if (party == nothing) party = m;
        }
        has_earlier = true;
      }
    }
  }
}

}  // namespace reconcile::ranker
