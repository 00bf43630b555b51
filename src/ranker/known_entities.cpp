#include <map>

#include "reconcile/ranker/cast.h"

namespace reconcile::ranker {

void add_known_entities(const DocumentFeatures& described, const speakers::Speeches& speeches, Cast& cast) {
  const std::vector<KnownEntity>& all = described.context.document.known;
  cast.first_known = count(cast.genders);
  if (all.empty()) return;
  std::map<int, int> speaker_of;  // By turn. The narrator has the words outside any.
  for (int known = 0; known < count(all); ++known) {
    cast.genders.push_back(Gender::unknown);
    for (const int turn : all[known].turns) speaker_of[turn] = known;
    if (all[known].is_narrator) speaker_of[nothing] = known;
  }
  std::map<std::pair<int, int>, int> votes;
  std::map<int, std::pair<int, int>> winner;  // For each character, the votes and the known entity.
  for (int m = 0; m < described.size(); ++m) {
    const int known = described.mentions[m].known;
    const int character = cast.character_of[m];
    if (known == nothing || character == nothing) continue;
    winner[character] = std::max(winner[character], {++votes[{character, known}], known});
    if (all[known].pronouns == 0) cast.genders[cast.first_known + known] = cast.genders[character];
  }
  for (int m = 0; m < described.size(); ++m) {
    const Profile& mention = described.mentions[m];
    int& character = cast.character_of[m];
    int known = mention.known;
    if (known == nothing && winner.contains(character)) known = winner[character].second;
    if (mention.is(PronounGroup::i) && speeches.around(m) == nothing && speaker_of.contains(mention.voice->turn))
      known = speaker_of[mention.voice->turn];
    if (known != nothing) character = cast.first_known + known;
  }
}

}  // namespace reconcile::ranker
