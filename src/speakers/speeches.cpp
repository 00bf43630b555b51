#include "reconcile/speakers/speeches.h"

// Tags are found by the order of the words first, since parsers stumble on "said Ann".
namespace reconcile::speakers {
namespace {

constexpr int longest_tag_subject = 12;
constexpr int tag_reach = 40;

bool ends_sentence(WordId word) { return is_any(word, "."_w, "?"_w, "!"_w); }

}  // namespace

Speeches::Speeches(const Context& document, const Profiles& profiles, std::vector<Speech> spans)
    : context(document),
      mentions(profiles),
      all(std::move(spans)),
      speech_of_token_(index_by_token(all, document.document.size())),
      mention_of_token_(document.document.size(), nothing),
      mentions_in_(all.size() + 1),
      speeches_in_(all.size() + 1) {
  for (int m = 0; m < count(mentions); ++m) {
    const Profile& mention = mentions[m];
    mentions_in_[around(m) + 1].push_back(m);
    if (is_verb(context.tag(mention.head)) || (mention_of_token_[mention.root] != nothing && mention.is_coordination))
      continue;
    mention_of_token_[mention.root] = m;
    for (int token = mention.naming->person.words.begin; token < mention.naming->person.words.end; ++token) {
      if (mention.range.contains(token)) mention_of_token_[token] = m;
    }
  }
  for (int s = 0; s < count(all); ++s) {
    Speech& speech = all[s];
    speeches_in_[speech.parent + 1].push_back(s);
    Speech introduced = speech;
    find_tag_before(introduced);
    // After a comma any verb may make a tag, but in `Tom said, "Go," so I went` the reporting one does.
    if (!find_tag_after(speech) ||
        (introduced.tag != nothing && is_reporting(introduced.verb) && !is_reporting(speech.verb)))
      speech = introduced;
    if (speech.tag != nothing) find_hearer(speech);
    for (const int m : mentions_in(s)) {
      if (is_vocative(mentions[m], speech)) speech.vocatives.push_back(m);
    }
  }
}

/// The mention that the words from here on name, past any article, adjective, title or possessor.
int Speeches::mention_at(int token, int parent) const {
  for (int at = token; at < std::min(context.document.size(), token + longest_tag_subject); ++at) {
    const Tag tag = context.tag(at);
    if (speech_of_token_[at] != parent || (is_punctuation(tag) && tag != Tag::HYPH) ||
        is_any(tag, Tag::IN, Tag::TO, Tag::CC, Tag::VBD, Tag::VBZ))
      break;
    const int m = mention_of_token_[at];
    const bool modifies =
        tag == Tag::PRPS || context.tag(at + 1) == Tag::POS ||
        (is_noun(tag) && is_proper_noun(context.tag(at + 1)) && mention_of_token_[at + 1] != nothing) ||
        (m != nothing && context.tag(mentions[m].range.last()) == Tag::POS);
    if (m != nothing && !modifies) return m;
  }
  return nothing;
}

int Speeches::subject_of(int verb, int parent) const {
  const Tree& tree = context.tree;
  // "She turned and said", and "she turned, saying".
  for (int steps = 0; verb != nothing && steps < 4; ++steps, verb = tree.head(verb)) {
    const int subject = tree.subject(verb);
    if (subject != nothing && speech_of_token_[subject] == parent && !is_wh_word(context.tag(subject)))
      return mention_of_token_[subject];
    if (is_any(tree.relation(verb), Relation::acl, Relation::acl_relcl) && tree.head(verb) != nothing)
      return mention_of_token_[tree.head(verb)];
  }
  return nothing;
}

bool Speeches::find_tag_after(Speech& speech) const {
  const Document& document = context.document;
  const int end = document.paragraphs[context.paragraph_of[speech.range.last()]].end;
  int token = speech.range.end;
  while (token < end && is_any(context.word(token), ","_w, "--"_w, "—"_w, "-"_w)) ++token;
  if (token >= end || speech_of_token_[token] != speech.parent) return false;
  const WordId stop = context.word(speech.range.last() - 1);
  const bool sentence_goes_on = stop == ","_w || token > speech.range.end || !is_capitalised(document.form(token));
  if (stop == "."_w && !sentence_goes_on) return false;
  const auto settle = [&](TagPlace place, int subject, int verb) {
    if (subject == nothing) return false;
    speech.place = place;
    speech.tag = subject;
    speech.verb = verb;
    return true;
  };
  const auto past_adverbs = [&](int at) {
    while (at < end && is_adverb(context.tag(at))) ++at;
    return at;
  };
  const int first = past_adverbs(token);
  const bool may_be_verb = first < end && !is_capitalised(document.form(first)) &&
                           (is_verb(context.tag(first)) || document.form(first).ends_with("ed"));
  if (may_be_verb) {
    const int next = past_adverbs(first + 1);
    // "Went on Ann" and "put in Ann" have a particle, where "said in a whisper" has no subject.
    const bool has_particle = is_any(context.word(next), "on"_w, "in"_w, "out"_w) && !is_reporting(first);
    return settle(TagPlace::inverted, mention_at(next + (has_particle ? 1 : 0), speech.parent), first);
  }
  const int subject = mention_at(first, speech.parent);
  for (int verb = first + 1; verb < std::min(end, first + 2 * longest_tag_subject) && subject != nothing; ++verb) {
    if (speech_of_token_[verb] != speech.parent || ends_sentence(context.word(verb))) break;
    if (!is_verb(context.tag(verb)) || mentions[subject].range.contains(verb)) continue;
    const int main =
        is_any(context.tree.relation(verb), Relation::aux, Relation::aux_pass) ? context.tree.head(verb) : verb;
    return (sentence_goes_on || is_reporting(main)) && settle(TagPlace::after, subject, main);
  }
  return false;
}

void Speeches::find_tag_before(Speech& speech) const {
  const int before = speech.range.begin - 1;
  if (before < 0 || speech_of_token_[before] != speech.parent || ends_sentence(context.word(before))) return;
  const bool is_introduced = is_any(context.word(before), ","_w, ":"_w, "--"_w, "—"_w);
  if (context.paragraph_of[before] != context.paragraph_of[before + 1] && !is_introduced) return;
  int nearest_verb = nothing;
  int token = before;
  const int first = std::max(speech.parent == nothing ? 0 : all[speech.parent].range.begin, before - tag_reach);
  for (; token >= first && !ends_sentence(context.word(token)); --token) {
    if (const int earlier = speech_of_token_[token]; earlier != speech.parent) {
      // What stands between two parts of one sentence is the first part's tag.
      if (earlier == nothing || all[earlier].verb > token || !ends_sentence(context.word(token - 1))) return;
      break;
    }
    if (speech.verb == nothing && is_reporting(token)) speech.verb = token;
    if (nearest_verb == nothing &&
        (is_any(context.tag(token), Tag::VBD, Tag::VBZ) || (token == before - 1 && context.tag(token) == Tag::VBN)))
      nearest_verb = token;
    if (token > 0 && context.paragraph_of[token - 1] != context.paragraph_of[token]) break;
  }
  if (speech.verb == nothing) speech.verb = nearest_verb;
  if (speech.verb != nothing) speech.tag = subject_of(speech.verb, speech.parent);
  if (speech.tag == nothing && is_reporting(speech.verb)) speech.tag = mention_at(speech.verb + 1, speech.parent);
  if (speech.tag == nothing && speech.verb > 0 && speech_of_token_[speech.verb - 1] == speech.parent)
    speech.tag = mention_of_token_[speech.verb - 1];
  if (speech.tag != nothing) speech.place = TagPlace::before;
}

void Speeches::find_hearer(Speech& speech) const {
  const int start = speech.place == TagPlace::inverted ? mentions[speech.tag].head + 1 : speech.verb + 1;
  if (speech.place != TagPlace::inverted &&
      is_any(context.lemmas[speech.verb], "tell"_w, "ask"_w, "warn"_w, "remind"_w, "assure"_w))
    speech.hearer = mention_at(start, speech.parent);
  for (int token = start; token < std::min(context.document.size(), start + longest_tag_subject); ++token) {
    if (speech.hearer != nothing || speech_of_token_[token] != speech.parent || ends_sentence(context.word(token)))
      break;
    if (is_any(context.word(token), "to"_w, "at"_w, "addressing"_w, "towards"_w, "toward"_w))
      speech.hearer = mention_at(token + 1, speech.parent);
  }
}

bool Speeches::is_vocative(const Profile& mention, const Speech& speech) const {
  constexpr int longest = 6;
  const bool may_be_person = mention.naming->person || mention.animacy == Animacy::animate;
  if (mention.is_pronoun() || mention.is_coordination || !may_be_person) return false;
  TokenRange range = mention.naming->person ? mention.naming->person.words : TokenRange{mention.head, mention.head + 1};
  const auto is_lead_in = [&](int token) {
    return context.classes[token].is_title() || is_adjective(context.tag(token)) ||
           is_any(context.word(token), "my"_w, "dear"_w, "oh"_w, "o"_w, "hello"_w, "hi"_w);
  };
  while (range.begin > speech.range.begin + 1 && range.size() < longest && is_lead_in(range.begin - 1)) --range.begin;
  if (is_any(context.word(range.end), "dear"_w, "darling"_w)) ++range.end;
  const auto is_break = [&](int token) {
    return is_punctuation(context.tag(token)) && context.tag(token) != Tag::HYPH;
  };
  if (!is_break(range.begin - 1) || !is_break(range.end)) return false;
  // "Ann, Tom and Sue" is a list, and "Ann, who left" is spoken of.
  const bool is_listed = is_proper_noun(context.tag(range.begin - 2)) && mention.role != Relation::vocative;
  return !is_listed && !is_any(context.word(range.end + 1), "who"_w, "whom"_w, "whose"_w);
}

}  // namespace reconcile::speakers
