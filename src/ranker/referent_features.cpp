#include "referent_features.h"

#include <numeric>

#include "bins.h"

namespace reconcile::ranker {
namespace {

/// Pronouns and descriptions have weights of their own.
template <class... Values>
std::uint32_t referent_feature(const Profile& mention, WordId name, Values... values) {
  ((name = mix(name, static_cast<WordId>(values))), ...);
  return static_cast<std::uint32_t>(mix(name, mention.is_pronoun() ? 1 : 0) % ReferentModel::buckets);
}

}  // namespace

enum class Known : std::uint8_t { by_pronouns, by_description, by_a_name_or_two, by_name };

/// One referent of one mention, and its features so far.
class ReferentFeatures::Option {
 public:
  Option(const ReferentFeatures& owner, int number, const Referent& meant, FeatureIds& features)
      : m(number),
        mention(owner.mentions_[m]),
        referent(meant),
        person(owner.links_.people[meant.entity]),
        history(owner.histories_[meant.entity]),
        speech(owner.speeches_.around(m)),
        in_speech(speech != nothing),
        likelihood(static_cast<int>(
            std::ranges::count_if(std::array{0.02F, 0.2F, 0.6F}, [&](float step) { return meant.share >= step; }))),
        mentions_(owner.mentions_),
        features_(features) {
    const int names = meant.entity < count(owner.names_) ? owner.names_[meant.entity] : 0;
    if (person.nouns > 0)
      known = names == 0 ? Known::by_description : names < 3 ? Known::by_a_name_or_two : Known::by_name;
    features.reserve(most_features);
  }

  template <class... Values>
  void add(WordId name, Values... values) {
    features_.push_back(referent_feature(mention, name, values...));
  }
  [[nodiscard]] bool is_named() const { return known > Known::by_description; }
  [[nodiscard]] int words_since(int earlier) const {
    return earlier == nothing ? 15 : by_magnitude((mention.range.begin - mentions_[earlier].range.begin) / 4, 9);
  }
  [[nodiscard]] int sentences_since(int earlier) const {
    return earlier == nothing ? 9 : by_magnitude(mention.sentence - mentions_[earlier].sentence, 4);
  }

  int m;
  const Profile& mention;
  const Referent& referent;
  const speakers::Person& person;
  const History& history;
  int speech;
  bool in_speech;
  int likelihood;  ///< The share in four steps.
  Known known = Known::by_pronouns;

 private:
  static constexpr int most_features = 32;

  const Profiles& mentions_;
  FeatureIds& features_;
};

ReferentFeatures::ReferentFeatures(const DocumentFeatures& described, const speakers::Speeches& speeches,
                                   const Links& links, Histories& histories)
    : described_(described),
      mentions_(described.mentions),
      speeches_(speeches),
      links_(links),
      histories_(histories),
      first_entity_(links.entity_of),
      names_(described.size()),
      tagged_by_(described.size()) {
  for (int m = 0; m < described.size(); ++m) {
    if (mentions_[m].is_proper && mentions_[m].determiner != Determiner::the) ++names_[links.entity_of[m]];
  }
  for (int s = 0; s < count(links.parties); ++s) {
    if (speeches.all[s].tag != nothing) tagged_by_[speeches.all[s].tag] = &links.parties[s];
  }
}

float ReferentFeatures::chance_of_party(int m, int entity) const {
  const int s = speeches_.around(m);
  if (s == nothing || links_.parties.empty()) return 0;
  const speakers::Attribution& found = links_.parties[s];
  return found.speaker == entity     ? found.speaker_probability
         : found.addressee == entity ? found.addressee_probability
                                     : 0;
}

std::vector<FeatureIds> ReferentFeatures::describe(int m, const std::vector<Referent>& referents,
                                                   float unlinked) const {
  const Profile& mention = mentions_[m];
  float total = unlinked / 4;
  History sums{.recent = 0.05F, .lasting = 0.1F, .talked_of = 0.1F};
  for (const Referent& each : referents) {
    History& history = histories_[each.entity];
    history.fade_to(mention.range.begin);
    total += each.share;
    if (links_.people[each.entity].nouns == 0) continue;
    sums.recent += history.recent;
    sums.lasting += history.lasting;
    sums.talked_of += history.talked_of;
  }
  std::vector<FeatureIds> options(referents.size() + 1);
  for (int i = 0; i < count(referents); ++i) {
    Option option(*this, m, referents[i], options[i]);
    add_shares(option, i, total);
    add_salience(option, sums);
    if (option.history.last_noun != nothing) add_last_noun(option);
  }
  options.back() = {
      referent_feature(mention, "none"_w, by_odds(unlinked, 0.7F)),
      referent_feature(mention, "none left"_w, by_odds(total, 1), speeches_.around(m) != nothing),
      referent_feature(mention, "none in"_w, mention.head_word, links_.mentions[m].probability.has_value())};
  return options;
}

/// What the ranker and the speaker model make of it.
void ReferentFeatures::add_shares(Option& o, int rank, float total) const {
  const auto& [entity, share, on_nouns, trusted, as_predicate] = o.referent;
  o.add("share"_w, by_odds(share, 0.7F));
  o.add("share of those left"_w, by_odds(share / std::max(total, 1e-3F), 1));
  o.add("trusted"_w, by_odds(trusted, 0.7F), o.known == Known::by_pronouns);
  o.add("on nouns"_w, by_odds(on_nouns, 1.5F), o.likelihood);
  o.add("rank"_w, std::min(rank, 3), entity == first_entity_[o.m]);
  o.add("sort"_w, o.known, o.likelihood, o.in_speech);
  o.add("size"_w, o.known, by_magnitude(o.person.mentions, 6), by_magnitude(o.person.nouns, 3));
  o.add("predicate"_w, by_odds(as_predicate, 2));
  o.add("party"_w, static_cast<int>(std::ceil(5 * chance_of_party(o.m, entity))));
  if (const speakers::Attribution* speech = tagged_by_[o.m])
    o.add("speaker"_w, speech->speaker == entity ? by_odds(speech->speaker_probability, 1) : 99);
}

/// How often, how lately and how it has been mentioned.
void ReferentFeatures::add_salience(Option& o, const History& sums) const {
  const History& history = o.history;
  o.add("recent"_w, by_odds(history.recent / sums.recent, 1), o.is_named());
  o.add("lasting"_w, by_odds(history.lasting / sums.lasting, 1), o.is_named(), o.in_speech);
  o.add("talked of"_w, by_odds(history.talked_of / sums.talked_of, 1), o.in_speech);
  o.add("last"_w, o.sentences_since(history.last), o.likelihood);
  o.add("last noun"_w, o.words_since(history.last_noun), o.known);
  o.add("last noun and share"_w, o.words_since(history.last_noun), o.likelihood);
  o.add("last name"_w, o.words_since(history.last_name), o.in_speech);
  o.add("last subject"_w, o.sentences_since(history.last_subject), o.mention.is_subject(), o.mention.pronoun.form);
  if (const int pronoun = third_person_index(o.mention); pronoun != nothing) {
    const int same = history.pronouns[pronoun];
    o.add("pronouns"_w, by_magnitude(same, 4),
          std::accumulate(history.pronouns.begin(), history.pronouns.end(), 0) > same, o.known);
  } else {
    const int times = histories_.times_called(o.referent.entity, o.mention.head_word);
    o.add("called so"_w, by_magnitude(times, 3), o.known, o.words_since(history.last_noun) / 2);
    o.add("head"_w, o.mention.head_word, o.is_named());
  }
  if (history.last == nothing) return;
  const int other = speeches_.around(history.last);
  o.add("place"_w, o.in_speech, other != nothing, other == o.speech, mentions_[history.last].is_pronoun(),
        o.likelihood);
  o.add("role"_w, described_.facts[history.last].role, described_.facts[o.m].role, o.sentences_since(history.last) > 0);
}

void ReferentFeatures::add_last_noun(Option& o) const {
  const int last = o.history.last_noun;
  const Profile& first = mentions_[o.history.first_noun];
  const Profile& noun = mentions_[last];
  const int speech = speeches_.around(last);
  o.add("first noun"_w, described_.facts[o.history.first_noun].kind, first.animacy, first.number, o.known);
  o.add("noun"_w, described_.facts[last].kind, described_.facts[last].role, o.person.nouns > 1);
  o.add("agrees"_w, described_.facts[last].gender, o.mention.gender, noun.is_proper,
        o.history.pronouns[std::max(third_person_index(o.mention), 0)] > 0);
  o.add("meaning"_w, noun.meaning->first_class, noun.name_type, noun.number);
  o.add("is called"_w, speech != nothing && std::ranges::count(speeches_.all[speech].vocatives, last) > 0, o.known,
        speech == o.speech);
  if (!o.mention.is_pronoun()) o.add("titled"_w, o.mention.head_word, first.naming->person.title.kind);
}

}  // namespace reconcile::ranker
