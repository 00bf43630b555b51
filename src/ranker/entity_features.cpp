#include "entity_features.h"

#include "bins.h"
#include "entity_history.h"
#include "reconcile/mentions/relations.h"
#include "reconcile/ranker/entity_model.h"

namespace reconcile::ranker {

enum class Family : std::uint8_t { name, description, other_noun, speech_pronoun, he_or_she, it, they };

namespace {

/// How many of an entity's last nouns are compared with a mention.
constexpr int nouns_compared = 12;

Family family_of(Kind kind) {
  if (is_any(kind, person_name, other_name)) return Family::name;
  if (is_any(kind, definite, demonstrative, possessed)) return Family::description;
  if (is_any(kind, first_singular, first_plural, second)) return Family::speech_pronoun;
  return kind == he_or_she ? Family::he_or_she
         : kind == it      ? Family::it
         : kind == they    ? Family::they
                           : Family::other_noun;
}

template <class... Values>
std::uint32_t entity_feature(WordId name, Values... values) {
  ((name = mix(name, static_cast<WordId>(values))), ...);
  return static_cast<std::uint32_t>(name % EntityModel::buckets);
}

bool is_one_being(const Profile& mention) {
  return !mention.is_pronoun() && !mention.is_coordination && mention.animacy == Animacy::animate;
}

}  // namespace

/// One option of one mention, and its features so far.
class EntityFeatures::Described {
 public:
  Described(const EntityFeatures& owner, int number, const EntityOption& chosen, FeatureIds& features)
      : m(number),
        mention(owner.mentions_[m]),
        option(chosen),
        memory(owner.memories_[chosen.entity]),
        family(family_of(owner.facts_[m].kind)),
        is_likely(chosen.share > 0.3F),
        features_(features) {}

  /// Once for all nouns or all pronouns, and again for the mention's own family, which has fewer examples.
  template <class... Values>
  void add(WordId name, Values... values) {
    const std::uint32_t shared = entity_feature(name, mention.is_pronoun(), values...);
    features_.push_back(shared);
    features_.push_back(entity_feature(shared, family));
  }

  int m;
  const Profile& mention;
  const EntityOption& option;
  const Memory& memory;
  Family family;
  bool is_likely;

 private:
  FeatureIds& features_;
};

EntityFeatures::EntityFeatures(const DocumentFeatures& described, const Ranking& ranking, const Links& links)
    : described_(described),
      mentions_(described.mentions),
      facts_(described.facts),
      ranking_(ranking),
      links_(links),
      memories_(described.size()),
      previous_(described.size(), nothing),
      previous_noun_(described.size(), nothing),
      trust_(described.size(), 1) {
  count_meetings();
}

/// A writer seldom calls one person "the miller" and "the king" in a sentence, unless to say that they are one.
void EntityFeatures::count_meetings() {
  constexpr int reach = 12;
  for (int m = 0; m < described_.size(); ++m) {
    const Profile& later = mentions_[m];
    for (int a = m - 1; a >= std::max(0, m - reach) && is_one_being(later); --a) {
      const Profile& earlier = mentions_[a];
      if (earlier.sentence != later.sentence) break;
      if (!is_one_being(earlier) || earlier.voice->speech != later.voice->speech ||
          facts_[a].lemma == facts_[m].lemma || !is_free_standing(described_, a) || !is_free_standing(described_, m))
        continue;
      ++meetings_[facts_[a].lemma ^ facts_[m].lemma];
    }
  }
}

int EntityFeatures::meetings(int a, int m) const { return meetings_.value_or(facts_[a].lemma ^ facts_[m].lemma, 0); }

void EntityFeatures::notice(int m) {
  const Profile& mention = mentions_[m];
  Memory& memory = memories_[links_.entity_of[m]];
  previous_[m] = std::exchange(memory.last, m);
  ++memory.mentions;
  if (mention.is_pronoun()) {
    if (const int pronoun = third_person_index(mention); pronoun != nothing) ++memory.pronouns[pronoun];
    float total = 0.01F;
    float trusted = total;
    for (const auto [antecedent, probability] : ranking_.choices[m]) {
      if (links_.entity_of[antecedent] != links_.entity_of[m]) continue;
      total += probability;
      trusted += probability * trust_[antecedent];
    }
    trust_[m] = links_.mentions[m].probability.value_or(1) * trusted / total;
    return;
  }
  previous_noun_[m] = std::exchange(memory.last_noun, m);
  if (++memory.nouns == 1) memory.first_noun = m;
  memory.names += mention.is_proper ? 1 : 0;
  if (memory.usual_lead == 0) memory.usual_noun = m;
  memory.usual_lead += facts_[memory.usual_noun].lemma == facts_[m].lemma ? 1 : -1;
  if (!is_free_standing(described_, m)) return;
  last_with_text_[mention.text_to_head] = m;
  last_with_lemma_[facts_[m].lemma] = m;
}

int EntityFeatures::last_bearer(int m) const {
  if (mentions_[m].is_pronoun()) return nothing;
  const int last = last_with_text_.value_or(mentions_[m].text_to_head, nothing);
  return last == nothing || mentions_[last].range.nests(mentions_[m].range) ? nothing : links_.entity_of[last];
}

int EntityFeatures::owner_of(int m) const {
  const Profile& owned = mentions_[m];
  const int possessor = described_.context.tree.child(owned.root, Relation::nmod_poss);
  for (int inner = m + 1; possessor != nothing && inner < std::min(described_.size(), m + 4); ++inner) {
    if (mentions_[inner].root == possessor && owned.range.contains(mentions_[inner].range)) return inner;
  }
  return nothing;
}

/// For a mention that is not linked yet.
int EntityFeatures::likely_entity(int later) const {
  const auto best = std::ranges::max_element(ranking_.choices[later], {}, &Ranking::Choice::probability);
  return best == ranking_.choices[later].end() || best->probability < 0.2F ? nothing
                                                                           : links_.entity_of[best->antecedent];
}

void EntityFeatures::describe(int m, const std::vector<EntityOption>& options, float unlinked, float refused,
                              std::vector<FeatureIds>& features) const {
  features.resize(options.size() + 1);
  for (int i = 0; i < count(options); ++i) {
    features[i].clear();
    Described option(*this, m, options[i], features[i]);
    option.add("rank"_w, std::min(i, 2), option.is_likely);
    add_support(option);
    add_place(option);
    add_agreement(option);
    if (!mentions_[m].is_pronoun() && option.memory.nouns > 0) add_nouns(option);
    add_owners(option);
  }
  const MentionFacts& facts = facts_[m];
  const Family family = family_of(facts.kind);
  features.back() = {entity_feature("new"_w, facts.kind), entity_feature("new odds"_w, family, by_odds(unlinked, 1.5F)),
                     entity_feature("refused"_w, family, by_odds(refused, 2)),
                     entity_feature("repeats"_w, family, facts.text_repeats.first > 0, facts.text_repeats.second,
                                    mentions_[m].animacy == Animacy::animate)};
}

/// Which of the entity's mentions the ranker's probability lies on.
void EntityFeatures::add_support(Described& o) const {
  float on_nouns = 0;
  float trusted = 0;
  float on_last = 0;
  for (const auto [antecedent, probability] : ranking_.choices[o.m]) {
    if (links_.entity_of[antecedent] != o.option.entity) continue;
    on_nouns += mentions_[antecedent].is_pronoun() ? 0 : probability;
    on_last += antecedent == o.memory.last ? probability : 0;
    trusted += probability * trust_[antecedent];
  }
  const auto part = [&](float amount) {
    return static_cast<int>(3.99F * amount / std::max(o.option.share, amount + 1e-6F));
  };
  o.add("share"_w, by_odds(o.option.share, 1.5F));
  o.add("on nouns"_w, part(on_nouns), o.memory.nouns > 0);
  o.add("on last"_w, part(on_last), o.memory.mentions > 1);
  o.add("trusted"_w, part(trusted), o.is_likely);
  o.add("size"_w, by_magnitude(o.memory.mentions, 6), o.is_likely);
  o.add("nouns"_w, by_magnitude(o.memory.nouns, 4), o.memory.names > 0);
}

/// Where it was last seen, and how that binds the mention.
void EntityFeatures::add_place(Described& o) const {
  const Context& context = described_.context;
  const auto sentences_since = [&](int earlier) {
    return earlier == nothing ? 9 : by_magnitude(o.mention.sentence - mentions_[earlier].sentence, 5);
  };
  const Profile& last = mentions_[o.memory.last];
  o.add("last"_w, sentences_since(o.memory.last), o.memory.mentions > 2);
  o.add("last noun"_w, sentences_since(o.memory.last_noun), last.is_pronoun());
  o.add("last role"_w, facts_[o.memory.last].role, o.mention.is_subject(), last.sentence == o.mention.sentence);
  o.add("voice"_w, o.mention.voice->is_quoted(), last.voice->is_quoted(),
        last.voice->speech == o.mention.voice->speech);
  bool is_coargument = false;
  bool is_inside = false;
  bool has_noun = false;
  int steps = 0;
  for (int a = o.memory.last; a != nothing && mentions_[a].sentence == o.mention.sentence && steps++ < nouns_compared;
       a = previous_[a]) {
    is_coargument = is_coargument || are_coarguments(context, mentions_[a], o.mention);
    is_inside = is_inside || mentions_[a].range.contains(o.mention.range);
    has_noun = has_noun || !mentions_[a].is_pronoun();
  }
  if (steps > 0) o.add("in sentence"_w, is_coargument, is_inside, has_noun, o.mention.pronoun.form);
}

void EntityFeatures::add_agreement(Described& o) const {
  if (o.option.conflict != Conflict::none) o.add("conflict"_w, o.option.conflict);
  const std::array<int, 4>& uses = o.memory.pronouns;
  const int all = uses[0] + uses[1] + uses[2] + uses[3];
  if (const int pronoun = third_person_index(o.mention); pronoun != nothing) {
    o.add("pronouns"_w, by_magnitude(uses[pronoun], 3), by_magnitude(all - uses[pronoun], 2), o.memory.nouns > 0);
  } else {
    o.add("called"_w, uses[0] + uses[1] > 0, uses[2] > 0, uses[3] > 0, o.mention.animacy, o.mention.number);
  }
  if (o.memory.nouns == 0) return;
  const int usual = o.memory.usual_noun;
  const Profile& noun = mentions_[usual];
  o.add("agrees"_w, number_agreement(noun, o.mention), animacy_agreement(noun, o.mention),
        genders_clash(facts_[usual].gender, facts_[o.m].gender));
  o.add("first noun"_w, facts_[o.memory.first_noun].kind, o.memory.nouns > 1);
  if (o.mention.is_pronoun()) o.add("meaning"_w, noun.meaning->first_class, noun.name_type, o.memory.mentions > 1);
}

/// Its names and descriptions, against the mention's own words.
void EntityFeatures::add_nouns(Described& o) const {
  const Profile& mention = o.mention;
  int seen = 0;
  int same_head = 0;
  int same_text = 0;
  int met = 0;
  bool shares_word = false;
  bool has_all_words = false;
  bool has_rival = false;
  for (int a = o.memory.last_noun; a != nothing && seen < nouns_compared; a = previous_noun_[a], ++seen) {
    const Profile& noun = mentions_[a];
    const bool is_same = facts_[a].lemma == facts_[o.m].lemma;
    same_head += is_same ? 1 : 0;
    same_text += noun.text_to_head == mention.text_to_head ? 1 : 0;
    shares_word = shares_word || noun.content.intersects(mention.content);
    has_all_words = has_all_words || noun.content.includes(mention.content);
    has_rival = has_rival ||
                (is_same && !noun.modifiers.includes(mention.modifiers) && !mention.modifiers.includes(noun.modifiers));
    if (!is_same && is_one_being(mention)) met = std::max(met, meetings(a, o.m));
  }
  const bool is_being = mention.animacy == Animacy::animate;
  const int agreeing = (3 * same_head + seen - 1) / seen;
  const int last_head = last_with_lemma_.value_or(facts_[o.m].lemma, nothing);
  const int bearer = last_bearer(o.m);
  const auto whose = [&](int entity) { return entity == nothing ? 0 : entity == o.option.entity ? 1 : 2; };
  o.add("heads"_w, agreeing, by_magnitude(seen, 3), is_being);
  o.add("words"_w, same_text > 0, same_head > 0, shares_word, has_all_words, has_rival, mention.modifiers.empty());
  o.add("bearer"_w, whose(bearer), whose(last_head == nothing ? nothing : links_.entity_of[last_head]), is_being,
        o.is_likely);
  if (whose(bearer) == 2) o.add("rival bearer"_w, by_magnitude(memories_[bearer].nouns, 3), same_text > 0, is_being);
  if (is_being) o.add("met"_w, by_magnitude(met, 3), same_head > 0);
  o.add("names"_w, by_magnitude(o.memory.names, 2), o.memory.nouns > o.memory.names, shares_word, is_being);
  if (same_head > 0) return;
  const int usual = o.memory.usual_noun;
  const float cosine = described_.vectors.cosine(usual, MentionVectors::Part::head, o.m, MentionVectors::Part::head);
  o.add("new head"_w, static_cast<int>(5 * cosine), mentions_[usual].is_proper, is_being);
  // A head that the text goes on using, as it does the entity's own, is likely someone else's.
  o.add("both last"_w, facts_[o.m].lemma_repeats.second, facts_[o.memory.last_noun].lemma_repeats.second > 0,
        by_magnitude(o.memory.usual_lead, 2), is_being);
}

/// "His father" is not he, nor another's father.
void EntityFeatures::add_owners(Described& o) const {
  const int owner = owner_of(o.m);
  if (owner == nothing) return;
  const int owning = likely_entity(owner);
  const int earlier = o.memory.last_noun == nothing ? nothing : owner_of(o.memory.last_noun);
  const bool compares = earlier != nothing && earlier < o.m && owning != nothing;
  o.add("owner"_w, owning == o.option.entity, compares, compares && links_.entity_of[earlier] == owning,
        o.mention.animacy == Animacy::animate);
}

}  // namespace reconcile::ranker
