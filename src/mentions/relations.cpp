#include "reconcile/mentions/relations.h"

namespace reconcile {
namespace {

bool is_subject_of_copula(const Context& context, const Profile& subject, const Profile& predicate) {
  if (!subject.is_subject() || subject.governor == nothing) return false;
  if (subject.governor != context.tree.first_conjunct(predicate.root)) return false;
  const auto negates = [&](int child) { return is_any(context.word(child), "not"_w, "n't"_w, "never"_w, "no"_w); };
  const int preposition = context.tree.child(subject.governor, Relation::case_marker);
  return context.tree.has_child(subject.governor, Relation::cop) &&
         (preposition == nothing || preposition > subject.governor) &&
         std::ranges::none_of(context.tree.children(subject.governor), negates);
}

bool is_person_alias(const Profile& name, const Profile& other) {
  if (name.name_type != NameType::person || name.head_word != other.head_word) return false;
  const bool first_names_fit = name.naming->person.first == other.naming->person.first ||
                               is_any(WordId{0}, name.naming->person.first, other.naming->person.first);
  const bool last_names_fit =
      !name.naming->person || !other.naming->person || name.naming->person.last == other.naming->person.last;
  return !other.is_coordination && !genders_clash(name.gender, other.gender) && first_names_fit && last_names_fit;
}

}  // namespace

bool in_apposition(const Context& context, const Profile& a, const Profile& m) {
  if (a.sentence != m.sentence) return false;
  const SemanticType first = a.meaning->type;
  const SemanticType second = m.meaning->type;
  const bool in_brackets = m.range.begin == a.range.end + 1 && context.word(a.range.end) == "("_w &&
                           context.word(m.range.end) == ")"_w && second != SemanticType::location;
  if (!in_brackets && !(m.role == Relation::appos && m.governor == a.root)) return false;
  if (is_place(a.name_type) && is_place(m.name_type)) return false;
  if ((first == SemanticType::date) != (second == SemanticType::date)) return false;
  return !a.is_coordination || m.number == Number::plural;
}

bool in_predication(const Context& context, const Profile& a, const Profile& m) {
  return a.sentence == m.sentence && (is_subject_of_copula(context, a, m) || is_subject_of_copula(context, m, a));
}

bool are_coarguments(const Context& context, const Profile& a, const Profile& m) {
  if (a.sentence != m.sentence || a.governor == nothing || a.governor != m.governor || a.root == m.root) return false;
  const auto is_argument = [](Relation role) { return is_subject(role) || is_object(role); };
  return is_argument(a.role) && is_argument(m.role) && a.role != m.role && is_verb(context.tag(a.governor));
}

bool is_acronym(const Profile& a, const Profile& m) {
  const auto spells = [](const Profile& letters, const Profile& words) {
    return letters.naming->capitals != 0 &&
           is_any(letters.naming->capitals, words.naming->initials, words.naming->short_initials);
  };
  return spells(a, m) || spells(m, a);
}

bool is_alias(const Profile& a, const Profile& m) {
  if (a.is_pronoun() || m.is_pronoun() || a.range.overlaps(m.range) || are_namesakes(a, m)) return false;
  if (a.naming->text != 0 && a.naming->text == m.naming->text) return !genders_clash(a.gender, m.gender);
  const bool both_organizations = a.name_type == NameType::organization && m.name_type == NameType::organization;
  return is_person_alias(a, m) || is_person_alias(m, a) || is_acronym(a, m) ||
         (both_organizations && !a.naming->content.empty() && a.naming->content == m.naming->content);
}

bool is_demonym(const Profile& a, const Profile& m) {
  const auto share = [](std::span<const Synset> left, std::span<const Synset> right) {
    return !left.empty() && std::ranges::find_first_of(left, right) != left.end();
  };
  // WordNet lists a state's abbreviations among its names.
  const bool is_one_place =
      is_place(a.name_type) && is_place(m.name_type) && a.text != m.text && share(a.naming->senses, m.naming->senses);
  return is_one_place || share(a.naming->homelands, m.naming->senses) || share(m.naming->homelands, a.naming->senses);
}

bool is_relative_pronoun_of(const Context& context, const Profile& a, const Profile& m) {
  return m.range.size() == 1 && is_wh_word(context.tag(m.head)) && m.governor != nothing &&
         context.tree.relation(m.governor) == Relation::acl_relcl && context.tree.head(m.governor) == a.root;
}

bool is_kind_of(const Lexicon& lexicon, Synset synset, const Meaning& general) {
  constexpr int most_steps = 12;
  for (int step = 0; step < most_steps && synset != nothing; ++step, synset = lexicon.hypernym[synset]) {
    if (general.sense_set.contains(synset)) return true;
  }
  return false;
}

bool names_speaker(const Context& context, const Profile& mention, const Profile& spoken) {
  if (spoken.voice->turn == nothing) return spoken.voice->speaker == mention.root && !mention.is_coordination;
  return mention.is_proper && !mention.is_coordination && mention.animacy != Animacy::inanimate &&
         std::ranges::count(context.speaker_words(spoken.voice->turn), mention.head_word) > 0;
}

int sense_distance(const Meaning& a, const Meaning& m) {
  if (a.path.empty() || m.path.empty()) return nothing;
  const auto shared = static_cast<int>(std::ranges::mismatch(a.path, m.path).in1 - a.path.begin());
  return count(a.path) + count(m.path) - 2 * shared;
}

bool is_pleonastic(const Context& context, const Profile& mention) {
  if (mention.head_word != "it"_w || mention.governor == nothing) return false;
  if (mention.role == Relation::expl) return true;
  if (!mention.is_subject()) return false;
  const Tree& tree = context.tree;
  const int predicate = mention.governor;
  const auto has_clause = [&](int head) { return tree.has_child(head, Relation::ccomp, Relation::csubj); };
  if (is_any(context.lemmas[predicate], "seem"_w, "appear"_w, "mean"_w, "follow"_w, "turn"_w))
    return has_clause(predicate);
  const int complement = context.lemmas[predicate] == "become"_w ? tree.child(predicate, Relation::xcomp) : nothing;
  if (complement != nothing) return has_clause(complement) || has_clause(predicate);
  if (!tree.has_child(predicate, Relation::cop, Relation::aux_pass)) return false;
  return has_clause(predicate) || (is_adjective(context.tag(predicate)) && tree.has_child(predicate, Relation::xcomp));
}

}  // namespace reconcile
