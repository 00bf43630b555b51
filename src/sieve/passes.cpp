#include "passes.h"

#include "reconcile/mentions/relations.h"

namespace reconcile::sieve {
namespace {

using enum PronounGroup;

bool speaker_match(const Candidate& c) {
  const Profile& a = c.a;
  const Profile& m = c.m;
  if (m.pronoun.form == PronounForm::reflexive && a.is_subject() && a.governor == m.governor && a.governor != nothing &&
      !a.range.nests(m.range)) {
    return c.clusters_agree();
  }
  if (a.is_speech_pronoun() && m.is_speech_pronoun()) {
    const bool one_voice = a.voice->id == m.voice->id;
    if (a.is(you) && m.is(you)) return one_voice && a.voice->addressee == m.voice->addressee;
    if (a.pronoun.group == m.pronoun.group) return one_voice;
    const bool is_reply = m.voice->speech == a.voice->speech + 1 && a.voice->is_quoted() && !one_voice;
    return is_reply && ((a.is(you) && m.is(i)) || (a.is(i) && m.is(you)));
  }
  return speaks(c.context, a, m) || speaks(c.context, m, a);
}

bool are_nouns(const Candidate& c) { return !c.a.is_pronoun() && !c.m.is_pronoun() && !c.m.is_stop_word; }

bool precise_construct(const Candidate& c) {
  const Profile& a = c.a;
  const Profile& m = c.m;
  if (a.sentence == m.sentence) {
    const bool may_appose = !(a.is_proper && m.is_proper) && !is_place(m.name_type);
    if (((may_appose && in_apposition(c.context, a, m)) || in_predication(c.context, a, m)) && c.clusters_agree())
      return true;
    if (is_role_of(m, a) || is_role_of(a, m) || is_relative_pronoun_of(c.context, a, m)) return true;
  }
  return a.is_proper && m.is_proper && !a.range.nests(m.range) && (is_acronym(a, m) || is_demonym(a, m));
}

/// The passes that compare heads look at the anaphor's entity through its most telling mention.
const Profile& anaphor_of(const Candidate& c) { return c.mentions[c.m_cluster.representative]; }

bool same_head(const Candidate& c) { return are_nouns(c) && c.a.head_word == anaphor_of(c).head_word; }

bool words_included(const Candidate& c) {
  return std::ranges::all_of(c.m_cluster.words, [&](WordId word) {
    return word == anaphor_of(c).head_word || std::ranges::binary_search(c.a_cluster.words, word) ||
           classes_of(word).is_title();
  });
}

template <class Test>
bool has_word_beyond(const Context& context, const Profile& mention, const Profile& other, Test test) {
  for (int token = mention.range.begin; token < mention.range.end; ++token) {
    if (token != mention.head && test(token) && !other.content.contains(context.word(token))) return true;
  }
  return false;
}

bool modifiers_compatible(const Candidate& c) {
  const Context& context = c.context;
  const auto is_modifier = [&](int token) {
    const Tag tag = context.tag(token);
    return (is_noun(tag) || is_adjective(tag) || is_verb(tag) || tag == Tag::CD) && !context.classes[token].is_title();
  };
  const auto is_compass = [&](int token) { return context.classes[token].has(WordClass::compass); };
  return !has_word_beyond(context, anaphor_of(c), c.a, is_modifier) &&
         !has_word_beyond(context, c.a, anaphor_of(c), is_compass);
}

bool proper_head_match(const Candidate& c) {
  const Context& context = c.context;
  const Profile& a = c.a;
  const Profile& m = anaphor_of(c);
  const auto ends_in_proper_head = [&](const Profile& x) {
    const Tag next = context.tag(x.head + 1);
    return is_proper_noun(context.tag(x.head)) &&
           (x.head == x.range.last() || is_any(next, Tag::comma, Tag::POS) || is_wh_word(next));
  };
  if (!same_head(c) || !ends_in_proper_head(a) || !ends_in_proper_head(m) || !c.clusters_agree()) return false;
  const auto has_own_name = [&](const Profile& x, const Profile& other) {
    return has_word_beyond(context, x, other, [&](int token) {
      return (token < x.head && is_proper_noun(context.tag(token)) && !context.classes[token].is_title()) ||
             is_place(context.name_type(token));
    });
  };
  const auto is_compass = [&](int token) { return context.classes[token].has(WordClass::compass); };
  return !(has_own_name(a, m) && has_own_name(m, a)) && !has_word_beyond(context, a, m, is_compass) &&
         !has_word_beyond(context, m, a, is_compass) &&
         !has_word_beyond(context, m, a, [&](int token) { return context.tag(token) == Tag::CD; });
}

bool relaxed_head_match(const Candidate& c) {
  const Profile& m = anaphor_of(c);
  return m.is_name && c.a.name_type == m.name_type &&
         (c.a.naming->content.contains(m.head_word) || m.naming->content.contains(c.a.head_word)) &&
         c.clusters_agree() && words_included(c);
}

bool persons_clash(const Profile& a, const Profile& m) {
  if (a.voice->id != m.voice->id) {
    // Across speakers, only the speaker pass knows who "I" and "you" are.
    return (a.is_speech_pronoun() || m.is_speech_pronoun()) && !(a.is(we) && m.is(we));
  }
  if (!a.is_pronoun()) return m.is_speech_pronoun();
  return a.pronoun.group != m.pronoun.group;
}

bool pronoun_match(const Candidate& c) {
  if (!c.m.is_pronoun() || (std::abs(c.m.sentence - c.a.sentence) > pronoun_reach && !c.m.is(i) && !c.m.is(you)))
    return false;
  if (!c.clusters_agree() || persons_clash(c.a, c.m)) return false;
  return c.a.is_pronoun() ||
         (!c.a.is_embedded && !is_temporal(c.a.name_type) && c.a.meaning->type != SemanticType::date);
}

}  // namespace

bool is_role_of(const Profile& role, const Profile& person) {
  return person.name_type == NameType::person && !role.is_pronoun() && !role.is_name &&
         role.range.begin == person.range.begin && role.range.end == person.name.begin &&
         role.animacy == Animacy::animate;
}

bool discourse_forbids(const Context& context, const Profile& a, const Profile& m) {
  const auto is_own_speaker = [&](const Profile& speaker, const Profile& spoken) {
    return spoken.voice->speaker == speaker.root && !spoken.is(i);
  };
  if (is_own_speaker(a, m) || is_own_speaker(m, a)) return true;
  const bool is_reply = a.voice->is_quoted() && m.voice->speech == a.voice->speech + 1 && a.voice->id != m.voice->id;
  if (is_reply && a.is_speech_pronoun() && a.pronoun.group == m.pronoun.group) return true;
  return m.pronoun.form != PronounForm::reflexive && are_coarguments(context, a, m);
}

bool accepts(Pass pass, const Candidate& c) {
  switch (pass) {
    case Pass::speaker:
      return speaker_match(c);
    case Pass::exact_string:
      return c.a.text == c.m.text && are_nouns(c);
    case Pass::relaxed_string:
      return c.a.text_to_head == c.m.text_to_head && are_nouns(c) && !c.a.is_coordination && !c.m.is_coordination;
    case Pass::precise_constructs:
      return precise_construct(c);
    case Pass::strict_head:
      return same_head(c) && words_included(c) && modifiers_compatible(c);
    case Pass::head_and_words:
      return same_head(c) && words_included(c);
    case Pass::head_and_modifiers:
      return same_head(c) && modifiers_compatible(c);
    case Pass::proper_head:
      return proper_head_match(c);
    case Pass::relaxed_head:
      return relaxed_head_match(c);
    case Pass::pronouns:
      return pronoun_match(c);
    case Pass::recall_model:
      break;
  }
  return false;
}

}  // namespace reconcile::sieve
