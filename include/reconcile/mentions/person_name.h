#pragma once

#include <string_view>

#include "reconcile/core/document.h"
#include "reconcile/lexicon/titles.h"

// The one reading of a person's name, and the one answer to whether two may be the same person's.
namespace reconcile {

class Context;
struct Profile;

/// What sets apart two bearers of one name.
struct NameMarks {
  WordId military_rank = 0;
  WordId generation = 0;
  AffixKind married_or_not = AffixKind::none;

  /// Captain Hall is not Colonel Hall, Mrs. Hall is not Miss Hall, and Sr. is not Jr.
  [[nodiscard]] bool exclude(const NameMarks& other) const;
  void absorb(const NameMarks& other);
};

struct PersonName {
  TokenRange words;  ///< Without titles or suffix. Empty if there is no name.
  NameAffix title;   ///< The nearest, with the gender of any.
  NameMarks marks;
  WordId first = 0;  ///< 0 unless there are two names.
  WordId last = 0;
  bool is_whole = false;  ///< Not a piece of a longer name, nor a family's.

  explicit operator bool() const { return words.size() > 0; }
  [[nodiscard]] WordId id() const { return mix(mix(title.id, first), mix(last, marks.generation)); }
};

/// Reads the words, since name finders often cut a title off. It may be the name of a firm or a place.
PersonName read_name(const Context& context, const Profile& mention);
/// The name that a word is part of.
PersonName name_around(const Context& context, int token);

/// Whether `short_name` is a part of `name`, give or take a pet ending: "Eliza" and "Lizzy" are of "Elizabeth". Both
/// are in lower case.
bool is_pet_form(std::string_view short_name, std::string_view name);
/// The same, an initial or a pet form.
bool may_be_one_name(std::string_view left, std::string_view right);

}  // namespace reconcile
