#include "entity_constraints.h"

namespace reconcile::ranker {
namespace {

bool differ(std::string_view left, std::string_view right) {
  return !left.empty() && !right.empty() && !may_be_one_name(left, right);
}

}  // namespace

EntityConstraints::EntityConstraints(const Context& context, const Profile& mention)
    : context_(&context), has_noun_(!mention.is_pronoun()), marks_(mention.naming->person.marks) {
  if (mention.is_pronoun() && mention.pronoun.person() == 3) called_ = bit_of(mention.pronoun.group);
  if (!mention.is_pronoun() && !mention.is_coordination) read_distinction(context, mention);
  if (mention.name_type == NameType::person && mention.naming->person) take_name(mention.naming->person);
  // A lone surname may be spelt like a first name, and a noun's first sense may mislead, so neither settles gender.
  const bool is_gendered_noun =
      !mention.is_proper && context.classes[mention.head].has(WordClass::male_noun, WordClass::female_noun);
  const bool gender_is_sure = mention.is_pronoun() || is_gendered_noun || surname_ != nothing || mention.is_first_name;
  if (gender_is_sure && mention.gender == Gender::masculine) traits_ |= male;
  if (gender_is_sure && mention.gender == Gender::feminine) traits_ |= female;
  if (mention.voice->turn != nothing && mention.is(PronounGroup::i)) speaker_ = mention.voice->id;
  if (mention.voice->turn != nothing && mention.is(PronounGroup::you)) addressed_by_ = {mention.voice->id};
  if (mention.is(PronounGroup::it)) traits_ |= thing;
  if (!mention.is_proper && is_any(mention.meaning->first_class, NounClass::artifact, NounClass::location))
    traits_ |= lifeless;
  if (is_any(mention.pronoun.group, PronounGroup::he, PronounGroup::she, PronounGroup::i)) traits_ |= one_person;
  if (mention.is_coordination || mention.is(PronounGroup::we) ||
      (context.tag(mention.head) == Tag::NNS && !mention.is_proper))
    traits_ |= several;
  if (mention.is(PronounGroup::they)) traits_ |= called_they;
  const bool may_be_person = mention.name_type == NameType::person ||
                             (mention.range.size() == 1 && mention.name_type != NameType::organization);
  if (may_be_person && context.tag(mention.head) == Tag::NNP && !mention.is_coordination &&
      is_any(context.lexicon.gender_of_name(context.word(mention.root)), Gender::masculine, Gender::feminine))
    traits_ |= not_they;
}

void EntityConstraints::read_distinction(const Context& context, const Profile& mention) {
  const int before = mention.head - 1;
  const int after = mention.head + 1;
  if (mention.range.contains(after) && context.tag(after) == Tag::CD && context.tree.head(after) == mention.root) {
    distinction_ = {mention.head_word, context.word(after), "number"_w};
  } else if (mention.range.contains(before) && is_adjective(context.tag(before))) {
    const WordClasses classes = context.classes[before];
    distinction_ = {mention.head_word, context.word(before),
                    classes.has(WordClass::colour)    ? "colour"_w
                    : classes.has(WordClass::ordinal) ? "ordinal"_w
                                                      : 0};
  }
}

bool EntityConstraints::contrasts_with(const EntityConstraints& other) const {
  const Distinction& own = distinction_;
  const Distinction& theirs = other.distinction_;
  if (own.head == 0 || own.head != theirs.head || own.word == theirs.word) return false;
  return (own.series != 0 && own.series == theirs.series) || context_->lexicon.are_antonyms(own.word, theirs.word);
}

void EntityConstraints::take_name(const PersonName& name) {
  (name.words.size() > 1 || name.title.precedes_surname ? surname_ : lone_name_) = name.words.last();
  if (name.first != 0) first_name_ = name.words.begin;
  if (name.words.size() > 2) middle_names_ = {name.words.begin + 1, name.words.last()};
}

bool EntityConstraints::is_other_party_than(const EntityConstraints& other) const {
  return speaker_ != 0 &&
         (!is_any(other.speaker_, WordId{0}, speaker_) || std::ranges::count(other.addressed_by_, speaker_) > 0);
}

bool EntityConstraints::answers_to(std::string_view name) const {
  const auto fits = [&](int own) { return own != nothing && may_be_one_name(form(own), name); };
  for (int token = middle_names_.begin; token < middle_names_.end; ++token) {
    if (fits(token)) return true;
  }
  return fits(first_name_) || fits(surname_) || fits(lone_name_);
}

bool EntityConstraints::has_other_name_than(const EntityConstraints& other) const {
  if (!has_name() || !other.has_name()) return false;
  const auto is_foreign = [&](int own, int theirs) {
    return differ(form(own), form(theirs)) && !other.answers_to(form(own)) && !answers_to(form(theirs));
  };
  if (is_foreign(first_name_, other.first_name_) || is_foreign(surname_, other.surname_)) return true;
  // "Anna" and "Dr. Berg" may be one, but until a full name says so a merge is more often wrong than right.
  const auto is_shared = [&](int name) {
    return name != nothing && other.answers_to(form(name)) && answers_to(form(name));
  };
  return std::ranges::none_of(
      std::array{first_name_, surname_, lone_name_, other.first_name_, other.surname_, other.lone_name_}, is_shared);
}

Conflict EntityConstraints::conflict_with(const EntityConstraints& other) const {
  const auto opposed = [&](unsigned left, unsigned right) {
    return ((traits_ & left) != 0 && (other.traits_ & right) != 0) ||
           ((traits_ & right) != 0 && (other.traits_ & left) != 0);
  };
  const auto certain_if = [](bool holds) { return holds ? Conflict::certain : Conflict::none; };
  if (is_known_ && other.is_known_) return certain_if(character_ != other.character_);
  for (const auto& [known, rest] : {std::pair(this, &other), std::pair(&other, this)}) {
    if (known->pronouns_ == 0 || rest->called_ == 0) continue;
    if ((rest->called_ & ~known->pronouns_) != 0) return Conflict::certain;
    if (!rest->has_noun_ && rest->character_ == nothing) return Conflict::none;
  }
  if (declared_ != nothing && other.declared_ != nothing) return certain_if(declared_ != other.declared_);
  if (character_ != nothing && other.character_ != nothing) return certain_if(character_ != other.character_);
  if (opposed(male, female) || marks_.exclude(other.marks_) || is_other_party_than(other) ||
      other.is_other_party_than(*this))
    return Conflict::certain;
  if (has_other_name_than(other) || other.has_other_name_than(*this)) return Conflict::name;
  if (contrasts_with(other)) return Conflict::contrast;
  if (opposed(cast, lifeless)) return Conflict::lifeless;
  if (opposed(not_they | thing, called_they)) return Conflict::they;
  return opposed(one_person, thing | several | called_they) ? Conflict::number : Conflict::none;
}

void EntityConstraints::cast_as(int character, Gender gender) {
  character_ = character;
  distinction_ = {};
  marks_ = {};
  traits_ &= one_person;
  traits_ |= not_they | cast;
  if (gender != Gender::unknown) traits_ |= one_person | (gender == Gender::masculine ? male : female);
}

void EntityConstraints::know_as(int character, Gender gender, const KnownEntity& known) {
  if (known.type == NameType::person && (traits_ & several) == 0) cast_as(character, gender);
  character_ = character;
  pronouns_ = known.pronouns;
  is_known_ = true;
}

void EntityConstraints::absorb(const EntityConstraints& other) {
  if (other.is_known_) std::tie(is_known_, character_, pronouns_) = std::tuple(true, other.character_, other.pronouns_);
  if (context_ == nullptr) context_ = other.context_;
  called_ |= other.called_;
  has_noun_ = has_noun_ || other.has_noun_;
  if (character_ == nothing) character_ = other.character_;
  if (declared_ == nothing) declared_ = other.declared_;
  traits_ |= other.traits_;
  marks_.absorb(other.marks_);
  if (speaker_ == 0) speaker_ = other.speaker_;
  for (const WordId speaker : other.addressed_by_) {
    if (std::ranges::count(addressed_by_, speaker) == 0) addressed_by_.push_back(speaker);
  }
  if (distinction_.head == 0) distinction_ = other.distinction_;
  if (first_name_ == nothing) first_name_ = other.first_name_;
  if (surname_ == nothing) surname_ = other.surname_;
  if (lone_name_ == nothing) lone_name_ = other.lone_name_;
  if (middle_names_.size() == 0) middle_names_ = other.middle_names_;
}

}  // namespace reconcile::ranker
