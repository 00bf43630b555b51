#pragma once

#include <array>
#include <vector>

#include "reconcile/ranker/mention_vectors.h"
#include "reconcile/ranker/spans.h"
#include "reconcile/resolver/resolver.h"
#include "reconcile/rules/rule_resolver.h"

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
  they
};

enum class Role : std::uint8_t { main_subject, other_subject, object, oblique, possessor, complement, modifier, other };

/// What the ranker adds to a profile, mostly by looking at the whole document.
struct MentionFacts {
  Kind kind = bare;
  Role role = Role::other;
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
/// A document's mentions with all that the network reads of them.
class DocumentFeatures {
 public:
  DocumentFeatures(const Context& document, const SpanChooser& chooser, const WordVectors& table,
                   MentionSource mention_source);

  const Context& context;
  const WordVectors& word_vectors;
  const MentionSource source;
  const Breadth breadth;
  Profiles mentions;
  std::vector<MentionFacts> facts;
  RuleDecisions decisions;
  MentionVectors vectors;
  std::vector<int> vector_rows;  ///< Of each word in `word_vectors`.

  [[nodiscard]] int size() const { return count(mentions); }

  /// The earlier mentions, however far back, that share a head, a name or a speaker with this one. They are few.
  [[nodiscard]] std::span<const int> far_antecedents(int anaphor) const {
    return std::span(far_antecedents_).subspan(first_far_[anaphor], first_far_[anaphor + 1] - first_far_[anaphor]);
  }

  /// Frees what decoding does not read: the far antecedents, the rules' decisions and all vectors but the heads'.
  void drop_ranking_inputs();

 private:
  void gather_own_facts();
  void gather_chain_facts(const std::vector<int>& by_name, const std::vector<int>& by_sieve);
  void count_repeats();
  void gather_vectors();
  void index_far_antecedents();

  std::vector<int> far_antecedents_;
  std::vector<int> first_far_;
};

/// OntoNotes leaves unlinked a name that is a predicate, an appositive or a part of a longer name.
bool is_free_standing(const DocumentFeatures& described, int mention);

}  // namespace reconcile::ranker
