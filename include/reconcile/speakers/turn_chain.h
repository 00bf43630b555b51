#pragma once

#include <array>
#include <span>
#include <vector>

#include "reconcile/learn/linear_model.h"

// A conditional random field over a conversation. Its state is who speaks and who last spoke before them, so what is
// known of any speech bears on all the others.
namespace reconcile::speakers {

/// How a speaker follows from the speech before.
enum class Move : std::uint8_t { goes_on, answers, joins_two, joins_one };
constexpr int moves = 4;

struct Step {
  std::vector<int> candidates;  ///< Entities, and last `nothing` for someone else.
  std::vector<FeatureIds> of_candidate;
  std::array<FeatureIds, moves> of_move;
  int right = -1;  ///< In training, the right candidate if it is known.
};

struct Beliefs {
  std::vector<float> of_candidate;
  std::array<float, moves> of_move{};
};

/// The probability of each candidate and move at each step. With `obeys_labels`, given the right candidates.
std::vector<Beliefs> infer(const LinearModel& model, std::span<const Step> steps, bool obeys_labels = false);

/// Maximises the likelihood of the labels that there are.
void train_chain(LinearModel& model, std::vector<const std::vector<Step>*> conversations,
                 const LinearSettings& settings, std::uint64_t seed);

}  // namespace reconcile::speakers
