#pragma once

#include <cmath>
#include <deque>

#include "links.h"
#include "reconcile/core/word_map.h"

namespace reconcile::ranker {

/// What a reader remembers of an entity at some point of the text.
struct History {
  int last = nothing;  ///< Mentions.
  int last_noun = nothing;
  int last_name = nothing;
  int first_noun = nothing;
  int last_subject = nothing;
  int token = 0;  ///< Where the saliences were last worked out.
  /// Each mention adds one, which fades: within a few sentences, within a scene, and within a scene for speech alone.
  float recent = 0;
  float lasting = 0;
  float talked_of = 0;
  std::array<int, 4> pronouns{};  ///< Its uses of he, she, it and they.

  void fade_to(int place) {
    if (place <= token) return;
    const auto words = static_cast<float>(place - std::exchange(token, place));
    const float slowly = std::exp(-words / 500);
    recent *= std::exp(-words / 50);
    lasting *= slowly;
    talked_of *= std::sqrt(slowly) * slowly;
  }
};

/// 0 to 3 for he, she, it and they; else `nothing`.
inline int third_person_index(const Profile& mention) {
  constexpr std::array groups{PronounGroup::he, PronounGroup::she, PronounGroup::it, PronounGroup::they};
  const auto* found = std::ranges::find(groups, mention.pronoun.group);
  return found == groups.end() ? nothing : static_cast<int>(found - groups.begin());
}

class Histories {
 public:
  History& operator[](int entity) {
    if (entity >= count(all_)) all_.resize(entity + 1);
    return all_[entity];
  }

  void notice(int m, const Profile& mention, int entity, bool is_in_speech, bool is_person) {
    History& history = (*this)[entity];
    history.fade_to(mention.range.begin);
    const bool is_party = is_in_speech && mention.is_speech_pronoun();
    history.recent += is_party ? 0 : 1;
    history.lasting += is_party ? 0.25F : 1;
    history.talked_of += is_in_speech && !is_party ? 1 : 0;
    if (!is_party) history.last = m;
    if (!is_party && mention.is_subject()) history.last_subject = m;
    if (const int pronoun = third_person_index(mention); pronoun != nothing) ++history.pronouns[pronoun];
    if (!mention.is_pronoun()) {
      history.last_noun = m;
      if (history.first_noun == nothing) history.first_noun = m;
      if (mention.is_proper) history.last_name = m;
      if (is_person) ++heads_[mix(mention.head_word, entity)];
    }
    if (!is_person || is_party) return;
    std::erase(people_, entity);
    if (count(people_) == remembered) people_.erase(people_.begin());
    people_.push_back(entity);
  }

  /// The people mentioned last.
  [[nodiscard]] const std::vector<int>& people() const { return people_; }
  [[nodiscard]] int times_called(int entity, WordId head) const { return heads_.value_or(mix(head, entity), 0); }

 private:
  static constexpr int remembered = 24;

  std::deque<History> all_;
  std::vector<int> people_;
  WordMap<int> heads_;
};

}  // namespace reconcile::ranker
