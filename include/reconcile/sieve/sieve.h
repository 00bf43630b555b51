#pragma once

#include <vector>

#include "reconcile/mentions/profile.h"

// Stanford's deterministic sieve (Lee et al. 2011, 2013).
namespace reconcile::sieve {

enum class Pass : std::uint8_t {
  speaker,
  exact_string,
  relaxed_string,
  precise_constructs,
  strict_head,
  head_and_words,
  head_and_modifiers,
  proper_head,
  relaxed_head,
  pronouns,
  recall_model
};
constexpr auto pass_names =
    names_of<Pass>("speaker", "exact_string", "relaxed_string", "precise_constructs", "strict_head", "head_and_words",
                   "head_and_modifiers", "proper_head", "relaxed_head", "pronouns", "recall_model");

/// A link that a learned model offers to the `recall_model` pass.
struct Proposal {
  int antecedent;
  int anaphor;
};

struct Settings {
  std::vector<Pass> passes;
  /// OntoNotes leaves out appositives and predicate nouns, though they help to join chains.
  bool ontonotes_conventions = true;
  /// For given mentions: an indefinite or generic phrase may be an anaphor too.
  bool trusts_mentions = false;
  int window = 1000;  ///< The most mentions to look back.
  /// The same, for the passes that go sentence by sentence. Only text with few sentence breaks has more within reach.
  int near_window = 300;
};

/// The most sentences that those passes look back.
constexpr int speaker_reach = 6;

/// The first link that a mention made.
struct Step {
  int antecedent = nothing;
  Pass pass = Pass::speaker;
};

/// Each mention's chain, or `nothing` for one that post-processing removes. `proposals` are tried in order.
/// `steps` gets one for each mention.
std::vector<int> run(const Context& context, const Profiles& mentions, const Settings& settings,
                     const std::vector<Proposal>& proposals = {}, std::vector<Step>* steps = nullptr);

}  // namespace reconcile::sieve
