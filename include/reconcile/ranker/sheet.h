#pragma once

#include <array>
#include <vector>

#include "reconcile/learn/word_vectors.h"
#include "reconcile/pairwise/features.h"
#include "reconcile/ranker/spans.h"
#include "reconcile/resolver/resolver.h"

namespace reconcile::ranker {

/// The kinds of mention that behave differently, by which most features are split.
enum Kind : std::uint8_t {
  person_name,
  other_name,
  definite,
  indefinite,
  bare,
  demonstrative,
  possessed,
  verb,
  first_singular,
  first_plural,
  second,
  he_or_she,
  it,
  they,
  kinds
};

/// What the ranker adds to a profile, mostly by looking at the whole document.
struct Facts {
  Kind kind = bare;
  std::uint8_t role = 0;            ///< One of `roles`.
  Gender gender = Gender::unknown;  ///< With what other mentions of the same name show.
  WordId lemma = 0;
  int name_chain = 0;   ///< By the sieve without its pronoun pass.
  int sieve_chain = 0;  ///< By the whole sieve.
  int chain_rank = 0;   ///< How many of its sieve chain come before it.
  int next_in_chain = nothing;
  /// How often its lemma and its text come before it and after it, by order of magnitude.
  std::pair<std::uint8_t, std::uint8_t> lemma_repeats;
  std::pair<std::uint8_t, std::uint8_t> text_repeats;
  float span_probability = 1;
  std::uint8_t span_status = 0;  ///< For a supplied span, how it compares with the span that we would choose.
};
constexpr int roles = 8;

using MentionFeatures = std::array<WordId, 44>;

constexpr int pair_templates = 27;
using PairFeatures = std::array<std::uint16_t, pair_templates>;
/// Every pair feature is below this. Models store rows by these numbers, so a change of template needs a new section
/// name.
constexpr int pair_feature_rows = 6514;

struct CandidatePair {
  int antecedent;
  PairFeatures features;
};

/// A document's mentions with all that the network reads of them.
class Sheet {
 public:
  Sheet(const Context& document, const SpanChooser& chooser, const WordVectors& word_vectors,
        MentionSource mention_source);

  const Context& context;
  const MentionSource source;
  const Breadth breadth;
  Profiles mentions;
  std::vector<Facts> facts;
  Hints hints;
  /// For each mention, the vectors of its head, of its words together, and of its governor.
  Matrix vectors;

  [[nodiscard]] int size() const { return count(mentions); }
  [[nodiscard]] MentionFeatures mention_features(int mention) const;

  /// The nearest mentions, and a bounded number of far ones that share a head, a name or a speaker; nearest first.
  /// Unless `is_live` is empty, the mentions that it marks false are passed over, and so are hopeless pairs.
  void pairs(int anaphor, const std::vector<bool>& is_live, std::vector<CandidatePair>& found) const;

 private:
  void gather_own_facts();
  void gather_chain_facts(const std::vector<int>& by_name, const std::vector<int>& by_sieve);
  void count_repeats();
  void gather_vectors(const WordVectors& word_vectors);
  void index_far_antecedents();

  std::vector<int> far_antecedents_;
  std::vector<int> first_far_;
};

}  // namespace reconcile::ranker
