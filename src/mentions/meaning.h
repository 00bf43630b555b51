#pragma once

#include "reconcile/core/word_map.h"
#include "reconcile/mentions/profile.h"

namespace reconcile {

/// Looks up each distinct head of a document once.
class MeaningCache {
 public:
  explicit MeaningCache(const Context& context) : context_(context) {}
  const Meaning& of(const Profile& mention);

 private:
  [[nodiscard]] const Meaning& look_up(const Profile& mention) const;

  const Context& context_;
  WordMap<const Meaning*> known_;
};

/// Sets gender, number and animacy, once the rest of the profile is known.
void describe_agreement(const Context& context, Profile& mention);

}  // namespace reconcile
