#include "identity.h"

namespace reconcile::ranker {
namespace {

/// Allows initials and short forms, as "J." and "Chris" are of "John" and "Christopher".
bool may_be_one_name(std::string_view left, std::string_view right) {
  if (left.size() > right.size()) std::swap(left, right);
  if (left.ends_with('.')) left.remove_suffix(1);
  return word_id(left) == word_id(right.substr(0, left.size()));
}

bool differ(std::string_view left, std::string_view right) {
  return !left.empty() && !right.empty() && !may_be_one_name(left, right);
}

}  // namespace

Identity::Identity(const Context& context, const Profile& mention) {
  if (mention.name_type == NameType::person) read_name(context, mention);
  // A lone name may be a surname, and a noun's first sense may mislead, so neither settles gender.
  const bool is_gendered_noun =
      !mention.is_proper && context.classes[mention.head].has(WordClass::male_noun, WordClass::female_noun);
  const bool gender_is_sure = mention.is_pronoun() || is_gendered_noun || !surname_.empty();
  if (gender_is_sure && mention.gender == Gender::masculine) traits_ |= male;
  if (gender_is_sure && mention.gender == Gender::feminine) traits_ |= female;
  if (mention.is(PronounGroup::it)) traits_ |= thing;
  if (is_any(mention.pronoun.group, PronounGroup::he, PronounGroup::she, PronounGroup::i)) traits_ |= one_person;
  if (mention.is_coordination || mention.is(PronounGroup::we) ||
      (context.tag(mention.head) == Tag::NNS && !mention.is_proper))
    traits_ |= several;
  if (mention.is(PronounGroup::they)) traits_ |= called_they;
}

void Identity::read_name(const Context& context, const Profile& mention) {
  std::vector<std::string_view> names;
  bool has_title = false;
  for (int token = mention.label.begin; token < mention.label.end; ++token) {
    const WordId word = context.word(token);
    if (context.classes[token].is_title() && names.empty()) {
      // "Sir" and "Aunt" go with a first name.
      has_title = context.classes[token].has(WordClass::courtesy_title) || word == "miss"_w;
      traits_ |= is_any(word, "mrs."_w, "mrs"_w) ? married : word == "miss"_w ? unmarried : 0U;
    } else if (is_proper_noun(context.tag(token)) && !context.classes[token].has(WordClass::name_suffix)) {
      names.push_back(context.document.form(token));
    }
  }
  if (names.size() == 1) (has_title ? surname_ : lone_name_) = names[0];
  if (names.size() < 2) return;
  first_name_ = names.front();
  surname_ = names.back();
  middle_names_.assign(names.begin() + 1, names.end() - 1);
}

bool Identity::answers_to(std::string_view name) const {
  const auto fits = [&](std::string_view own) { return !own.empty() && may_be_one_name(own, name); };
  return fits(first_name_) || fits(surname_) || fits(lone_name_) || std::ranges::any_of(middle_names_, fits);
}

bool Identity::has_other_name_than(const Identity& other) const {
  const auto is_foreign = [&](std::string_view own, std::string_view theirs) {
    return differ(own, theirs) && !other.answers_to(own) && !answers_to(theirs);
  };
  if (is_foreign(first_name_, other.first_name_) || is_foreign(surname_, other.surname_)) return true;
  const bool other_is_known = !other.first_name_.empty() || !other.lone_name_.empty();
  return !lone_name_.empty() && first_name_.empty() && other_is_known && !other.answers_to(lone_name_) &&
         (other.lone_name_.empty() || !answers_to(other.lone_name_));
}

bool Identity::conflicts_with(const Identity& other) const {
  const auto opposed = [&](unsigned left, unsigned right) {
    return ((traits_ & left) != 0 && (other.traits_ & right) != 0) ||
           ((traits_ & right) != 0 && (other.traits_ & left) != 0);
  };
  return opposed(male, female) || opposed(married, unmarried) || opposed(one_person, thing | several | called_they) ||
         has_other_name_than(other) || other.has_other_name_than(*this);
}

void Identity::absorb(const Identity& other) {
  traits_ |= other.traits_;
  if (first_name_.empty()) first_name_ = other.first_name_;
  if (surname_.empty()) surname_ = other.surname_;
  if (lone_name_.empty()) lone_name_ = other.lone_name_;
  if (middle_names_.empty()) middle_names_ = other.middle_names_;
}

}  // namespace reconcile::ranker
