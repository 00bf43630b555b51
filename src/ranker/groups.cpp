#include "links.h"

namespace reconcile::ranker {
namespace {

// About how often such groups are right, by a model's reading of a sample of novels and articles.
constexpr float clear_confidence = 0.7F;
constexpr float doubtful_confidence = 0.3F;

/// The people who are mentioned in the sentence of a "they" before it and, if they are too few, in the one before.
std::vector<int> people_before(int they, const DocumentFeatures& described, const speakers::Speeches& speeches,
                               const Links& links) {
  constexpr int reach = 30;
  const Profile& pronoun = described.mentions[they];
  std::vector<int> people;
  for (int m = they - 1; m >= std::max(0, they - reach); --m) {
    const Profile& mention = described.mentions[m];
    const int sentences_back = pronoun.sentence - mention.sentence;
    if (sentences_back > (count(people) >= 2 && described.mentions[m + 1].sentence > mention.sentence ? 0 : 2)) break;
    const int entity = links.entity_of[m];
    const speakers::Person& person = links.people[entity];
    const bool is_one_person = mention.number == Number::singular && 2 * person.as_person > person.mentions &&
                               person.nouns > 0 && !mention.is_speech_pronoun();
    // Other people, who are several already, may be meant as well.
    if (mention.number == Number::plural && mention.animacy == Animacy::animate && !mention.is_pronoun()) return {};
    const bool takes_part = is_free_standing(described, m) && !mention.range.contains(pronoun.range) &&
                            (person.names > 0 || person.mentions > 1) && speeches.around(m) == speeches.around(they);
    if (is_one_person && takes_part && std::ranges::count(people, entity) == 0) people.insert(people.begin(), entity);
  }
  return people;
}

/// Whether both have names, and the passage has nobody else and nothing plural that "they" could take in or mean.
bool is_clear(int they, const std::vector<int>& people, const DocumentFeatures& described, const Links& links) {
  constexpr int reach = 30;
  const Profile& pronoun = described.mentions[they];
  for (int m = they - 1; m >= std::max(0, they - reach); --m) {
    const Profile& mention = described.mentions[m];
    if (std::ranges::count(people, links.entity_of[m]) > 0) continue;
    const bool is_near = mention.sentence + 1 >= pronoun.sentence;
    if (mention.name_type == NameType::person ||
        (is_near && mention.number == Number::plural && !is_temporal(mention.name_type)))
      return false;
  }
  return std::ranges::all_of(people, [&](int person) { return links.people[person].names > 0; });
}

}  // namespace

Groups find_groups(const DocumentFeatures& described, const speakers::Speeches& speeches, Links& links) {
  links.people = speakers::describe_people(speeches, links.linking());
  links.people.resize(links.constraints.size());
  Groups groups;
  std::vector<bool> has_begun(links.constraints.size());
  for (int m = 0; m < described.size(); ++m) {
    const int entity = links.entity_of[m];
    if (has_begun[entity]) continue;
    has_begun[entity] = true;
    const bool is_hearsay = described.context.word(described.mentions[m].root + 1) == "say"_w;
    if (described.facts[m].kind != they || links.people[entity].nouns > 0 || is_hearsay) continue;
    const std::vector<int> people = people_before(m, described, speeches, links);
    if (people.size() != 2) continue;
    groups[entity] = {people, is_clear(m, people, described, links) ? clear_confidence : doubtful_confidence};
  }
  return groups;
}

}  // namespace reconcile::ranker
