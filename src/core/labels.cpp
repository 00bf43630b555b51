#include "reconcile/core/labels.h"

namespace reconcile {

Tag parse_tag(std::string_view name) {
  if (name == "(") return Tag::open_bracket;
  if (name == ")") return Tag::close_bracket;
  return tag_names.find(name).value_or(Tag::other);
}

Relation parse_relation(std::string_view name) {
  if (const auto known = relation_names.find(name)) return *known;
  if (is_any(name, "obl:tmod", "obl:npmod")) return Relation::obl_unmarked;
  if (is_any(name, "nmod:tmod", "nmod:npmod")) return Relation::nmod_unmarked;
  return relation_names.find(name.substr(0, name.find(':'))).value_or(Relation::dep);
}

NameType parse_name_type(std::string_view name) {
  if (name == "PER") return NameType::person;
  if (name == "ORGANIZATION") return NameType::organization;
  if (name == "LOCATION") return NameType::location;
  return name_type_names.find(name).value_or(NameType::other);
}

Phrase parse_phrase(std::string_view name) {
  if (name.empty() || name == "ROOT") return Phrase::TOP;
  return phrase_names.find(name.substr(0, name.find_first_of("-="))).value_or(Phrase::X);
}

}  // namespace reconcile
