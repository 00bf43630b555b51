#pragma once

#include <functional>
#include <memory>

#include "reconcile/core/manifest.h"
#include "reconcile/speakers/dialogue.h"

namespace reconcile::speakers {

/// Entities, or `nothing`.
struct Attribution {
  int speaker = nothing;
  int addressee = nothing;
  float speaker_probability = 0;
  float addressee_probability = 0;
};

/// Who says and hears each speech, and which names are short for which. The default and the accurate model share it.
struct SpeakerModel {
  LinearModel weights{feature_buckets};
  std::vector<std::uint32_t> nicknames;  ///< Sorted keys of a name with one of its nicknames.

  static FeatureSets feature_sets() { return {{"speaker", {.version = feature_version}}}; }
  static const SpeakerModel& built_in();

  static std::uint32_t nickname_key(WordId name, WordId nickname) {
    return static_cast<std::uint32_t>(mix(name, nickname));
  }
  [[nodiscard]] bool is_nickname(WordId name, WordId nickname) const {
    return std::ranges::binary_search(nicknames, nickname_key(name, nickname));
  }

  /// One for each speech. The "I" and "you" of each are linked in `linking` as it goes, so that the tags of the
  /// speeches within it have their people.
  [[nodiscard]] std::vector<Attribution> attribute(const Speeches& speeches, Linking linking) const;
  /// One for each turn, with no addressees yet.
  [[nodiscard]] std::vector<Attribution> find_speakers(const Dialogue& dialogue) const;

  [[nodiscard]] bool is_valid() const { return weights.weights.size() == feature_buckets; }
  void fields(auto& archive) { archive(weights, nicknames); }
};

/// Finished entities as mentions to attribute speeches among.
struct LinkedMentions {
  LinkedMentions(const Context& context, const Entities& entities);

  Profiles mentions;
  Linking linking;
};

/// The quotations of a text whose entities another resolver has found. Their people are places in `entities`.
std::vector<Utterance> attribute_among(const Context& context, const Entities& entities);

}  // namespace reconcile::speakers
