#pragma once

#include "reconcile/core/word_map.h"
#include "reconcile/mentions/profile.h"

namespace reconcile {

struct SharedMeanings {
  std::mutex mutex;
  WordMap<const Meaning*> known;
};

/// Looks up each distinct head of a document once. Each thread has its own, and asks `shared` for what it lacks.
class MeaningCache {
 public:
  MeaningCache(const Context& context, SharedMeanings& shared) : context_(context), shared_(shared) {}
  const Meaning& of(const Profile& mention);

 private:
  [[nodiscard]] Meaning look_up(const Profile& mention);
  [[nodiscard]] Meaning from_senses(std::span<const Synset> senses);

  const Context& context_;
  SharedMeanings& shared_;
  WordMap<const Meaning*> known_;
  std::vector<Synset> path_;
  std::vector<Synset> ancestors_;
  std::vector<Synset> branches_;
};

/// Sets gender, number and animacy, once the rest of the profile is known.
void describe_agreement(const Context& context, Profile& mention);

}  // namespace reconcile
