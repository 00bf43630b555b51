#include "meaning.h"

namespace reconcile {
namespace {

using enum NounClass;

struct TypeMeaning {
  WordId word;
  SemanticType type;
  NounClass first_class;
  NounClasses more = 0;
};

std::optional<TypeMeaning> meaning_of_type(NameType type) {
  if (type == NameType::person) return {{"person"_w, SemanticType::person, person}};
  if (type == NameType::organization) return {{"organization"_w, SemanticType::organization, organization}};
  if (is_place(type)) return {{"location"_w, SemanticType::location, location}};
  if (is_temporal(type)) return {{"date"_w, SemanticType::date, date, class_set(time, time_period)}};
  if (type == NameType::money) return {{"money"_w, SemanticType::money, money, class_set(quantity, sum)}};
  if (is_any(type, NameType::percent, NameType::quantity)) return {{"quantity"_w, SemanticType::number, quantity}};
  return std::nullopt;
}

Meaning meaning_of_pronoun(Pronoun pronoun) {
  if (pronoun.group == PronounGroup::it) {
    return {.classes = class_set(organization, group, location, time, time_period, date, day, money, measure, quantity,
                                 sum, statistic, event, act, phenomenon, artifact, commodity, property, relation,
                                 psychological_feature, cognitive_state, transferred_property, animal),
            .first_class = organization};
  }
  const bool may_be_many = pronoun.number() != Number::singular;
  return {.classes = may_be_many ? class_set(person, organization, group) : class_set(person), .first_class = person};
}

Gender gender_of_word(const Context& context, int token, WordClass male_class, WordClass female_class) {
  if (context.classes[token].has(male_class)) return Gender::masculine;
  return context.classes[token].has(female_class) ? Gender::feminine : Gender::unknown;
}

Gender gender_of_name(const Context& context, const Profile& mention) {
  // A list goes by its first member.
  const PersonName name = mention.is_coordination ? name_around(context, mention.root) : mention.naming->person;
  // Where the parse makes a title the head, the resolvers know the mention only as that title.
  if (!name || (mention.head < name.words.begin && mention.name_type != NameType::person)) return Gender::unknown;
  if (name.words.begin > mention.range.begin) {
    // In lower case it is no part of the name, as in "aunt Hall", but it still shows the gender.
    const Gender before = affix_of(context.word(name.words.begin - 1)).gender;
    if (before != Gender::unknown) return before;
  }
  if (name.title.is_title() && name.words.begin > mention.range.begin) {
    // After a title such as "Dr.", a lone name is a surname.
    if (name.title.gender != Gender::unknown || name.first == 0) return name.title.gender;
  }
  // The first word of "the Marshall Plan" is not its head, as that of a person's name is.
  if (mention.name_type != NameType::person && name.words.begin != mention.root) return Gender::unknown;
  const Gender named = context.lexicon.gender_of_name(context.word(name.words.begin));
  return named == Gender::unknown && name.words.size() > 2
             ? context.lexicon.gender_of_name(context.word(name.words.last() - 1))
             : named;
}

Gender gender_of_noun(const Context& context, const Profile& mention) {
  const Gender listed = gender_of_word(context, mention.head, WordClass::male_noun, WordClass::female_noun);
  if (listed != Gender::unknown) return listed;
  const std::string_view head = context.document.form(mention.head);
  const NounClasses classes = mention.meaning->first_sense_classes;
  if (head.ends_with("woman") || head.ends_with("women") || (classes & class_set(female)) != 0) return Gender::feminine;
  return (classes & class_set(male)) != 0 ? Gender::masculine : Gender::unknown;
}

Number number_of(const Context& context, const Profile& mention) {
  if (mention.is_embedded) return Number::unknown;
  if (mention.is_coordination) return Number::plural;
  if (is_any(mention.name_type, NameType::date, NameType::money, NameType::percent, NameType::person,
             NameType::organization)) {
    return Number::singular;
  }
  const Tag tag = context.tag(mention.head);
  // "Most of the votes" has the number of the votes.
  const int whole = context.tree.child(mention.root, Relation::nmod);
  const bool is_share = is_any(mention.head_word, "most"_w, "some"_w, "all"_w, "half"_w, "many"_w, "several"_w, "few"_w,
                               "rest"_w, "lot"_w, "%"_w, "percent"_w);
  if (is_share && whole != nothing && is_noun(context.tag(whole)))
    return is_plural_noun(context.tag(whole)) ? Number::plural : Number::singular;
  if (is_noun(tag)) return is_plural_noun(tag) ? Number::plural : Number::singular;
  if (is_any(mention.head_word, "one"_w, "this"_w, "that"_w)) return Number::singular;
  return tag == Tag::CD || is_any(mention.head_word, "these"_w, "those"_w, "both"_w) ? Number::plural : Number::unknown;
}

}  // namespace

const Meaning& MeaningCache::of(const Profile& mention) {
  // The key holds all that `look_up` reads: "he" heads "he and I" too, which is no pronoun.
  const WordId key = meaning_of_type(mention.name_type) && !mention.is_pronoun()
                         ? static_cast<WordId>(mention.name_type)
                         : mix(mix(mention.head_word, static_cast<WordId>(context_.tag(mention.head))),
                               static_cast<WordId>(mention.pronoun.group));
  const Meaning*& known = known_[key];
  if (known == nullptr) known = &look_up(mention);
  return *known;
}

const Meaning& MeaningCache::look_up(const Profile& mention) const {
  const Lexicon& lexicon = context_.lexicon;
  if (mention.is_pronoun()) return *context_.keep(meaning_of_pronoun(mention.pronoun));
  if (const std::optional<TypeMeaning> typed = meaning_of_type(mention.name_type)) {
    Meaning meaning = meaning_of_senses(lexicon, lexicon.senses[typed->word]);
    meaning.classes = meaning.first_sense_classes = class_set(typed->first_class) | typed->more;
    meaning.first_class = typed->first_class;
    meaning.type = typed->type;
    return *context_.keep(meaning);
  }
  const Tag tag = context_.tag(mention.head);
  if (!is_noun(tag)) return meaning_of_senses(lexicon, {});
  return meaning_of_senses(lexicon, lexicon.senses_of(context_.document.form(mention.head), is_plural_noun(tag)));
}

void describe_agreement(const Context& context, Profile& mention) {
  if (mention.is_pronoun()) {
    mention.gender = mention.pronoun.gender();
    mention.number = mention.pronoun.number();
    mention.animacy = mention.pronoun.animacy();
    return;
  }
  mention.number = number_of(context, mention);
  const Meaning& meaning = *mention.meaning;
  const bool is_untyped_name = mention.name_type == NameType::none && is_proper_noun(context.tag(mention.head));
  const Gender named =
      mention.name_type == NameType::person || is_untyped_name ? gender_of_name(context, mention) : Gender::unknown;
  const bool is_person_noun =
      !mention.is_name && (context.classes[mention.head].is_title() ||
                           context.classes[mention.head].has(WordClass::male_noun, WordClass::female_noun) ||
                           is_any(mention.head_word, "people"_w, "someone"_w, "somebody"_w));
  if (named != Gender::unknown || is_person_noun || is_any(meaning.first_class, person, male, female) ||
      mention.name_type == NameType::norp) {
    const Gender gender = named != Gender::unknown ? named : gender_of_noun(context, mention);
    mention.gender = gender == Gender::unknown || mention.is_coordination ? Gender::either : gender;
    mention.animacy = Animacy::animate;
  } else if (meaning.classes != 0 || mention.name_type != NameType::none) {
    mention.gender = Gender::neuter;
    mention.animacy = Animacy::inanimate;
  }
}

}  // namespace reconcile
