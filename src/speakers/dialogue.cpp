#include "reconcile/speakers/dialogue.h"

#include <bit>

#include "reconcile/mentions/relations.h"

namespace reconcile::speakers {
namespace {

constexpr int most_candidates = 10;
constexpr int longest_pause = 600;
constexpr int narration_reach = 80;

enum TagKind : std::uint8_t { untagged, by_pronoun, by_narrator, by_name, by_description };

int scale(int value, int most) {
  return std::min(static_cast<int>(std::bit_width(static_cast<unsigned>(std::max(value, 0)))), most);
}

template <class... Values>
std::uint32_t feature_id(WordId name, Values... values) {
  ((name = mix(name, static_cast<WordId>(values))), ...);
  return static_cast<std::uint32_t>(name % feature_buckets);
}

bool is_he_or_she(const Profile& mention) { return is_any(mention.pronoun.group, PronounGroup::he, PronounGroup::she); }

int role_class(const Profile& mention) {
  return mention.is_subject() ? 0 : mention.role == Relation::nmod_poss ? 1 : is_object(mention.role) ? 2 : 3;
}

/// Returns whether it was new.
template <class Value>
bool add_once(std::vector<Value>& values, Value value) {
  const bool is_new = std::ranges::find(values, value) == values.end();
  if (is_new) values.push_back(value);
  return is_new;
}

}  // namespace

std::vector<Person> describe_people(const Speeches& speeches, const Linking& linking) {
  const int size = count(speeches.mentions);
  std::vector<Person> people;
  // With room for the entities that later stages split off, since growing would hold a book's list twice.
  people.reserve(size + size / 16);
  people.resize(size == 0 ? 0 : std::max(size, std::ranges::max(linking.entity_of) + 1));
  for (int m = 0; m < size; ++m) {
    const Profile& mention = speeches.mentions[m];
    Person& person = people[linking.entity_of[m]];
    ++person.mentions;
    person.as_person += mention.animacy == Animacy::animate || mention.naming->person.title.is_title();
    person.names += mention.is_proper;
    person.nouns += !mention.is_pronoun();
    person.plurals += mention.number == Number::plural;
    person.narrates += mention.is(PronounGroup::i) && speeches.around(m) == nothing;
    const int weight = mention.naming->person.title.gender != Gender::unknown ? 3 : 1;
    person.masculine += mention.gender == Gender::masculine ? weight : 0;
    person.feminine += mention.gender == Gender::feminine ? weight : 0;
  }
  for (const Speech& speech : speeches.all) {
    if (speech.tag != nothing) ++people[linking.entity_of[speech.tag]].tags;
    for (const int m : speech.vocatives) ++people[linking.entity_of[m]].as_person;
  }
  return people;
}

/// Gathers each candidate's features, once each.
class Dialogue::Features {
 public:
  Features(Step& step, WordId family) : step_(step), family_(family) {
    constexpr int usual_features = 16;
    step.of_candidate.resize(step.candidates.size());
    for (FeatureIds& features : step.of_candidate) features.reserve(usual_features);
  }

  [[nodiscard]] const std::vector<int>& candidates() const { return step_.candidates; }

  template <class... Values>
  void add(int entity, WordId name, Values... values) {
    const auto found = std::ranges::find(step_.candidates, entity);
    if (found == step_.candidates.end()) return;
    FeatureIds& features = step_.of_candidate[found - step_.candidates.begin()];
    const std::uint32_t id = feature_id(name, family_, values...);
    add_once(features, id);
  }

 private:
  Step& step_;
  WordId family_;
};

Dialogue::Dialogue(const Speeches& speeches, const Linking& linking, const std::vector<Person>& people, int parent)
    : speeches_(speeches),
      context_(speeches.context),
      mentions_(speeches.mentions),
      linking_(linking),
      people_(people),
      turns_(speeches.speeches_in(parent)) {
  for (const int m : speeches.mentions_in(parent)) {
    const Person& person = people[entity(m)];
    if (3 * person.as_person >= person.mentions || person.tags > 0) narrated_.push_back(m);
  }
  std::ranges::stable_sort(narrated_, {}, [&](int m) { return mentions_[m].root; });
  for (int turn = 0; turn < size(); ++turn) {
    const auto after =
        std::ranges::lower_bound(narrated_, speech(turn).range.end, {}, [&](int m) { return mentions_[m].root; });
    first_narrated_.push_back(static_cast<int>(after - narrated_.begin()));
    conversation_of_.push_back(turn == 0 ? 0 : conversation_of_.back() + (words_before(turn) > longest_pause ? 1 : 0));
  }
}

std::vector<TokenRange> Dialogue::conversations() const {
  std::vector<TokenRange> runs;
  for (int turn = 0; turn < size(); ++turn) {
    if (conversation_of_[turn] == count(runs)) runs.push_back({turn, turn});
    ++runs.back().end;
  }
  return runs;
}

int Dialogue::words_before(int turn) const {
  return turn == 0 || turn == size() ? 2 * longest_pause : speech(turn).range.begin - speech(turn - 1).range.end;
}

/// 0 within a sentence, 1 within a paragraph, 2 in the next one, and then ever more narration.
int Dialogue::gap_before(int turn) const {
  if (words_before(turn) > longest_pause) return 6;
  const int paragraphs = speeches_.paragraphs_between(speech(turn - 1), speech(turn));
  if (paragraphs == 0)
    return context_.sentence_of[speech(turn - 1).range.last()] == context_.sentence_of[speech(turn).range.begin] ? 0
                                                                                                                 : 1;
  return paragraphs == 1 ? 2 : words_before(turn) < 50 ? 3 : words_before(turn) < 200 ? 4 : 5;
}

int Dialogue::tag_kind(int turn) const {
  if (speech(turn).tag == nothing) return untagged;
  const Profile& tag = mentions_[speech(turn).tag];
  return tag.is(PronounGroup::i) ? by_narrator
         : tag.is_pronoun()      ? by_pronoun
         : tag.is_proper         ? by_name
                                 : by_description;
}

/// Negative for an earlier turn.
int Dialogue::paragraphs_apart(int turn, int other) const {
  return other < turn ? -speeches_.paragraphs_between(speech(other), speech(turn))
                      : speeches_.paragraphs_between(speech(turn), speech(other));
}

std::vector<int> Dialogue::neighbours(int turn, int reach) const {
  std::vector<int> found;
  found.reserve(2 * static_cast<std::size_t>(reach));
  for (int distance = 1; distance <= reach; ++distance) {
    for (const int other : {turn - distance, turn + distance}) {
      if (other >= 0 && other < size() && conversation_of_[other] == conversation_of_[turn]) found.push_back(other);
    }
  }
  return found;
}

std::vector<int> Dialogue::candidates(int turn) const {
  // Each source offers people at a cost that grows with the distance, and the cheapest are kept.
  std::vector<std::pair<int, int>> offers;
  const auto offer = [&](int cost, int person) {
    const auto known = std::ranges::find(offers, person, &std::pair<int, int>::second);
    if (known == offers.end()) {
      offers.emplace_back(cost, person);
    } else {
      known->first = std::min(known->first, cost);
    }
  };
  const auto offer_turn = [&](int other) {
    const int cost = 2 * std::abs(other - turn);
    if (speech(other).tag != nothing) offer(cost + (tag_kind(other) == by_pronoun ? 2 : 0), entity(speech(other).tag));
    if (speech(other).hearer != nothing && people_[entity(speech(other).hearer)].as_person > 0)
      offer(2 * cost + 1, entity(speech(other).hearer));
    for (const int m : speech(other).vocatives) offer(cost + (mentions_[m].is_proper ? 2 : 30), entity(m));
  };
  offer_turn(turn);
  std::ranges::for_each(neighbours(turn, 24), offer_turn);
  const int next = first_narrated_[turn];
  for (int i = std::max(0, next - narration_reach); i < std::min(count(narrated_), next + 10); ++i) {
    const Person& person = people_[entity(narrated_[i])];
    const int cost = i < next ? next - i : 3 * (i - next + 1);
    const bool is_unlikely =
        2 * person.plurals > person.mentions || (person.names + person.narrates + person.tags == 0);
    offer(is_unlikely ? 8 + 3 * cost : 1 + cost / 2, entity(narrated_[i]));
  }
  std::sort(offers.begin(), offers.end());
  std::vector<int> chosen;
  for (int i = 0; i < std::min(count(offers), most_candidates); ++i) chosen.push_back(offers[i].second);
  chosen.push_back(nothing);
  return chosen;
}

void Dialogue::add_own_tag(int turn, Features& features) const {
  const Speech& own = speech(turn);
  const int kind = tag_kind(turn);
  if (own.hearer != nothing)
    features.add(entity(own.hearer), "hearer"_w, mentions_[own.hearer].type(), mentions_[own.hearer].pronoun.form);
  for (const int m : own.vocatives) {
    features.add(entity(m), "vocative"_w);
    features.add(entity(m), "vocative"_w, mentions_[m].is_proper, mentions_[m].role == Relation::vocative,
                 own.range.size() < 7);
  }
  for (const int m : speeches_.mentions_in(turns_[turn])) {
    if (!speeches_.is_party(m) && std::ranges::count(own.vocatives, m) == 0)
      features.add(entity(m), "spoken of"_w, mentions_[m].type());
  }
  if (kind == untagged) return;
  const Profile& tag = mentions_[own.tag];
  features.add(entity(own.tag), "tag"_w);
  features.add(entity(own.tag), "tag"_w, kind);
  features.add(entity(own.tag), "tag"_w, own.place, speeches_.is_reporting(own.verb));
  if (kind != by_pronoun) return;
  features.add(entity(own.tag), "linked"_w, static_cast<int>(5 * linking_.probability[own.tag]),
               people_[entity(own.tag)].nouns > 0);
  for (const int person : features.candidates()) {
    if (person == nothing) continue;
    const Gender gender = people_[person].gender();
    features.add(person, "gender"_w, is_he_or_she(tag), gender == Gender::unknown, gender == tag.gender,
                 people_[person].narrates > 0);
  }
}

void Dialogue::add_narration(int turn, Features& features) const {
  const Speech& own = speech(turn);
  const int kind = tag_kind(turn);
  const int next = first_narrated_[turn];
  for (const int side : {-1, 1}) {
    const int edge = side < 0 ? own.range.begin : own.range.last();
    const int other_turn = turn + side;
    std::vector<int> seen;
    std::vector<int> subjects;
    int fitting = 0;
    for (int i = side < 0 ? next - 1 : next; i >= 0 && i < count(narrated_) && std::abs(i - next) < (side < 0 ? 30 : 8);
         i += side) {
      const int m = narrated_[i];
      const Profile& mention = mentions_[m];
      if (m == own.tag) continue;
      const int paragraphs = std::abs(mention.paragraph - context_.paragraph_of[edge]);
      const bool is_beyond_turn =
          other_turn >= 0 && other_turn < size() && side * (mention.root - speech(other_turn).range.begin) > 0;
      const bool shares_with_turn =
          paragraphs > 0 && other_turn >= 0 && other_turn < size() &&
          mention.paragraph ==
              context_.paragraph_of[side < 0 ? speech(other_turn).range.last() : speech(other_turn).range.begin];
      const WordId where = mix(mix(side, std::min(paragraphs, 3)), mix(is_beyond_turn, shares_with_turn));
      if (add_once(seen, entity(m))) {
        features.add(entity(m), "nearest"_w, where, std::min(count(seen), 4), kind);
        if (kind == by_pronoun && people_[entity(m)].gender() == mentions_[own.tag].gender)
          features.add(entity(m), "nearest of its gender"_w, where, std::min(++fitting, 3));
      }
      if (mention.is_subject() && add_once(subjects, entity(m)))
        features.add(entity(m), "subject"_w, where, std::min(count(subjects), 3), kind == untagged);
      if (paragraphs > 1) continue;
      const int sentences = std::min(std::abs(mention.sentence - context_.sentence_of[edge]), 3);
      const bool opens_paragraph = mention.range.begin == context_.document.paragraphs[mention.paragraph].begin;
      features.add(entity(m), "near"_w, where, sentences, role_class(mention), kind == untagged);
      if (!mention.is_subject() || mention.governor == nothing) continue;
      features.add(entity(m), "acts"_w, where, opens_paragraph, mention.is_pronoun(),
                   speeches_.is_reporting(mention.governor), kind == untagged);
      if (!is_beyond_turn && sentences < 2)
        features.add(entity(m), "verb"_w, side, paragraphs, context_.lemmas[mention.governor]);
    }
  }
}

void Dialogue::add_neighbours(int turn, Features& features) const {
  constexpr int near = 4;
  const int kind = tag_kind(turn);
  for (const int other : neighbours(turn, near)) {
    const int apart = std::clamp(paragraphs_apart(turn, other), -near, near);
    const int steps = std::min(std::abs(other - turn), 3);
    for (const int m : speech(other).vocatives) {
      features.add(entity(m), "called"_w, apart, mentions_[m].is_proper);
      features.add(entity(m), "called"_w, apart, steps, mentions_[m].is_proper, kind);
      for (const int person : std::abs(apart) < 2 ? features.candidates() : std::vector<int>()) {
        if (person != nothing)
          features.add(person, "called as"_w, apart, mentions_[m].gender, people_[person].gender());
      }
    }
    if (speech(other).hearer != nothing) features.add(entity(speech(other).hearer), "told"_w, apart);
    if (speech(other).tag != nothing)
      features.add(entity(speech(other).tag), "tagged"_w, apart, steps, tag_kind(other) == by_pronoun, kind);
    for (const int m : speeches_.mentions_in(turns_[other])) {
      if (!speeches_.is_party(m) && std::ranges::count(speech(other).vocatives, m) == 0)
        features.add(entity(m), "talked of"_w, std::clamp(apart, -2, 2), mentions_[m].type());
    }
  }
  for (const int m : speech(turn).vocatives) {
    for (const int person : features.candidates()) {
      if (person != nothing)
        features.add(person, "calls"_w, mentions_[m].gender, mentions_[m].is_proper, people_[person].gender());
    }
  }
}

void Dialogue::add_people(int turn, Features& features) const {
  std::vector<int> tags;
  std::vector<int> calls;
  for (const int other : neighbours(turn, 12)) {
    tags.push_back(entity(speech(other).tag));
    const auto first_call = std::ssize(calls);
    for (const int m : speech(other).vocatives) {
      if (std::find(calls.begin() + first_call, calls.end(), entity(m)) == calls.end()) calls.push_back(entity(m));
    }
  }
  const int kind = tag_kind(turn);
  for (const int candidate : features.candidates()) {
    if (candidate == nothing) {
      features.add(nothing, "nobody"_w, kind, std::min(count(features.candidates()), 4));
      continue;
    }
    const Person& person = people_[candidate];
    const auto tagged = static_cast<int>(std::ranges::count(tags, candidate));
    const auto called = static_cast<int>(std::ranges::count(calls, candidate));
    const int sort = person.narrates > 0 ? 0 : person.names > 0 ? 1 : person.nouns > 0 ? 2 : 3;
    features.add(candidate, "sort"_w, sort, 2 * person.plurals > person.mentions, kind);
    features.add(candidate, "present"_w, scale(tagged, 3), scale(called, 2), sort);
    features.add(candidate, "known"_w, scale(person.tags, 6), kind == untagged);
  }
}

void Dialogue::add_moves(int turn, Step& step) const {
  const Speech& own = speech(turn);
  const int gap = gap_before(turn);
  const int kind = tag_kind(turn);
  const bool opens_paragraph =
      own.range.begin == context_.document.paragraphs[context_.paragraph_of[own.range.begin]].begin;
  for (int move = 0; move < moves; ++move) {
    FeatureIds& ids = step.of_move[move];
    ids = {feature_id("move"_w, move, gap), feature_id("move"_w, move, gap, kind, opens_paragraph),
           feature_id("move words"_w, move, gap, scale(words_before(turn), 8))};
    if (gap == 6) continue;
    const Speech& last = speech(turn - 1);
    ids.push_back(feature_id("move stop"_w, move, gap, context_.word(last.range.last() - 1)));
    ids.push_back(feature_id("move tags"_w, move, gap, kind, tag_kind(turn - 1)));
    ids.push_back(feature_id("move opener"_w, move, std::min(gap, 3), context_.word(own.range.begin + 1)));
    ids.push_back(feature_id("move calls"_w, move, gap, own.vocatives.empty(), last.vocatives.empty()));
    if (kind == untagged) continue;
    ids.push_back(feature_id("move verb"_w, move, std::min(gap, 3), context_.lemmas[own.verb]));
    if (last.tag != nothing && kind == by_pronoun)
      ids.push_back(
          feature_id("move pronouns"_w, move, gap, mentions_[own.tag].head_word == mentions_[last.tag].head_word));
  }
}

bool Dialogue::contradicts_tag(int turn, int person) const {
  // A tag between two parts of a sentence is for both.
  const Speech& tagged = speech(speech(turn).tag == nothing && gap_before(turn) == 0 ? turn - 1 : turn);
  const int tag = tagged.tag;
  return person != nothing && tag != nothing && tagged.place != TagPlace::before && person != entity(tag) &&
         genders_clash(people_[person].gender(), mentions_[tag].gender);
}

Step Dialogue::speaker_step(int turn) const {
  Step step{candidates(turn)};
  Features features(step, "speaker"_w);
  add_own_tag(turn, features);
  add_narration(turn, features);
  add_neighbours(turn, features);
  add_people(turn, features);
  add_moves(turn, step);
  return step;
}

Step Dialogue::addressee_step(int turn, const std::vector<int>& speakers) const {
  Step step{candidates(turn)};
  if (speakers[turn] != nothing) std::erase(step.candidates, speakers[turn]);
  Features features(step, "addressee"_w);
  const Speech& own = speech(turn);
  const bool calls_by_name = std::ranges::any_of(own.vocatives, [&](int m) { return mentions_[m].is_proper; });
  std::array<std::vector<int>, 2> others;
  for (const int other : neighbours(turn, 12)) {
    const int side = other < turn ? 0 : 1;
    const int apart = std::abs(paragraphs_apart(turn, other));
    if (speakers[other] == speakers[turn]) {
      for (const int m : speech(other).vocatives)
        features.add(entity(m), "also called"_w, side, scale(apart, 3), mentions_[m].is_proper);
      if (speech(other).hearer != nothing)
        features.add(entity(speech(other).hearer), "also told"_w, side, scale(apart, 3));
    } else if (speakers[other] != nothing && add_once(others[side], speakers[other])) {
      features.add(speakers[other], "speaks"_w, side, std::min(count(others[side]), 3), calls_by_name);
      features.add(speakers[other], "speaks"_w, side, std::min(count(others[side]), 3), scale(apart, 4),
                   gap_before(turn + side));
      if (count(others[side]) == 1)
        features.add(speakers[other], "asks"_w, side, context_.word(own.range.last() - 1),
                     context_.word(speech(other).range.last() - 1));
    }
  }
  add_own_tag(turn, features);
  add_narration(turn, features);
  add_people(turn, features);
  return step;
}

}  // namespace reconcile::speakers
