#pragma once

#include <vector>

#include "reconcile/mentions/profile.h"

namespace reconcile::speakers {

/// Where a speech's tag stands: `"Go," said Ann`, `"Go," Ann said` or `Ann said, "Go."`.
enum class TagPlace : std::uint8_t { none, inverted, after, before };

/// Quoted words that someone says, and what the text round them shows. People are numbers of mentions.
struct Speech {
  TokenRange range;      ///< With its marks, and all its paragraphs.
  int parent = nothing;  ///< The speech that it is quoted in.
  TagPlace place = TagPlace::none;
  int tag = nothing;     ///< The subject of its tag.
  int verb = nothing;    ///< A token.
  int hearer = nothing;  ///< As in "she told Ann".
  std::vector<int> vocatives;
};

/// In text order, outer before inner. Titles and scare quotes are left out.
std::vector<Speech> find_speech_spans(const Context& context);

/// A document's speeches with their tags and vocatives.
class Speeches {
 public:
  Speeches(const Context& document, const Profiles& profiles, std::vector<Speech> spans);

  const Context& context;
  const Profiles& mentions;
  std::vector<Speech> all;

  /// The innermost speech that a mention is in, or `nothing`.
  [[nodiscard]] int around(int mention) const { return speech_of_token_[mentions[mention].root]; }
  /// Those directly in a speech or, for `nothing`, in the narration.
  [[nodiscard]] const std::vector<int>& mentions_in(int speech) const { return mentions_in_[speech + 1]; }
  [[nodiscard]] const std::vector<int>& speeches_in(int speech) const { return speeches_in_[speech + 1]; }
  /// Whether it is an "I" or a "you" of a speech, which the speakers settle.
  [[nodiscard]] bool is_party(int mention) const {
    return around(mention) != nothing && is_any(mentions[mention].pronoun.group, PronounGroup::i, PronounGroup::you);
  }
  [[nodiscard]] bool is_reporting(int token) const;
  /// From the end of one speech to the start of a later one.
  [[nodiscard]] int paragraphs_between(const Speech& earlier, const Speech& later) const {
    return context.paragraph_of[later.range.begin] - context.paragraph_of[earlier.range.last()];
  }

 private:
  [[nodiscard]] int mention_at(int token, int parent) const;
  [[nodiscard]] int subject_of(int verb, int parent) const;
  bool find_tag_after(Speech& speech) const;
  void find_tag_before(Speech& speech) const;
  void find_hearer(Speech& speech) const;
  [[nodiscard]] bool is_vocative(const Profile& mention, const Speech& speech) const;

  std::vector<int> speech_of_token_;
  std::vector<int> mention_of_token_;  ///< The innermost whose head or name it is.
  std::vector<std::vector<int>> mentions_in_;
  std::vector<std::vector<int>> speeches_in_;
};

}  // namespace reconcile::speakers
