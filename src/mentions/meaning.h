#pragma once

#include <unordered_map>

#include "reconcile/mentions/profile.h"

namespace reconcile {

/// Looks up each distinct head of a document once.
class MeaningCache {
 public:
  explicit MeaningCache(const Context& context) : context_(context) {}
  const Meaning& of(const Profile& mention);

 private:
  [[nodiscard]] Meaning look_up(const Profile& mention) const;
  [[nodiscard]] Meaning from_senses(std::span<const Synset> senses) const;

  const Context& context_;
  std::unordered_map<WordId, const Meaning*> known_;
};

/// Sets gender, number and animacy, once the rest of the profile is known.
void describe_agreement(const Context& context, Profile& mention);

}  // namespace reconcile
