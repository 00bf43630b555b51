#include "reconcile/speakers/turn_chain.h"

#include <numeric>
#include <unordered_map>

#include "reconcile/core/document.h"
#include "reconcile/core/log.h"
#include "reconcile/core/random.h"

namespace reconcile::speakers {
namespace {

/// The ways into one step. A state is `speaker * size + other`, where the last candidate stands for nobody known.
class Lattice {
 public:
  Lattice(const LinearModel& model, const Step* before, const Step& step, bool obeys_labels)
      : size_(count(step.candidates)) {
    for (const int entity : before == nullptr ? std::vector{nothing} : before->candidates)
      carried_.push_back(static_cast<int>(
          std::min<std::ptrdiff_t>(std::ranges::find(step.candidates, entity) - step.candidates.begin(), size_ - 1)));
    for (int i = 0; i < size_; ++i) {
      const bool is_barred = obeys_labels && step.right != nothing && step.right != i;
      of_candidate_.push_back(is_barred ? 0 : std::exp(static_cast<double>(model.score(step.of_candidate[i]))));
    }
    for (int move = 0; move < moves; ++move)
      of_move_[move] = std::exp(static_cast<double>(model.score(step.of_move[move])));
  }

  [[nodiscard]] int states() const { return size_ * size_; }

  /// Calls `visit(from, to, speaker, move, weight)`, for each state before that has any real chance.
  void for_each_edge(const std::vector<double>& chances, auto visit) const {
    constexpr double negligible = 1e-7;
    const int nobody = size_ - 1;
    for (int from = 0; from < count(carried_) * count(carried_); ++from) {
      if (chances[from] < negligible) continue;
      const int last = carried_[from / count(carried_)];
      const int other = carried_[from % count(carried_)];
      for (int speaker = 0; speaker < size_; ++speaker) {
        const Move move = speaker != nobody && speaker == last    ? Move::goes_on
                          : speaker != nobody && speaker == other ? Move::answers
                          : other != nobody                       ? Move::joins_two
                                                                  : Move::joins_one;
        const int index = static_cast<int>(move);
        visit(from, speaker * size_ + (move == Move::goes_on ? other : last), speaker, index,
              of_candidate_[speaker] * of_move_[index]);
      }
    }
  }

 private:
  int size_;
  std::vector<int> carried_;  ///< Each candidate of the step before, as one of this step.
  std::vector<double> of_candidate_;
  std::array<double, moves> of_move_{};
};

double normalise(std::vector<double>& values) {
  const double total = std::accumulate(values.begin(), values.end(), 1e-300);
  for (double& value : values) value /= total;
  return total;
}

}  // namespace

std::vector<Beliefs> infer(const LinearModel& model, std::span<const Step> steps, bool obeys_labels) {
  std::vector<Lattice> lattices;
  std::vector<std::vector<double>> forward{{1}};
  std::vector<double> totals;
  for (int t = 0; t < count(steps); ++t) {
    const Lattice& lattice = lattices.emplace_back(model, t == 0 ? nullptr : &steps[t - 1], steps[t], obeys_labels);
    std::vector<double> reached(lattice.states());
    lattice.for_each_edge(forward[t],
                          [&](int from, int to, int, int, double weight) { reached[to] += forward[t][from] * weight; });
    totals.push_back(normalise(reached));
    forward.push_back(std::move(reached));
  }
  std::vector<Beliefs> beliefs(steps.size());
  std::vector<double> backward(forward.back().size(), 1);
  for (int t = count(steps) - 1; t >= 0; --t) {
    beliefs[t].of_candidate.resize(steps[t].candidates.size());
    std::vector<double> earlier(forward[t].size());
    for (double& value : backward) value /= totals[t];
    lattices[t].for_each_edge(forward[t], [&](int from, int to, int speaker, int move, double weight) {
      const double onward = weight * backward[to];
      earlier[from] += onward;
      beliefs[t].of_candidate[speaker] += static_cast<float>(forward[t][from] * onward);
      beliefs[t].of_move[move] += static_cast<float>(forward[t][from] * onward);
    });
    backward = std::move(earlier);
  }
  return beliefs;
}

void train_chain(LinearModel& model, std::vector<const std::vector<Step>*> conversations,
                 const LinearSettings& settings, std::uint64_t seed) {
  constexpr float negligible = 1e-4F;
  Random random(seed);
  std::vector<float> squares(model.weights.size(), 1);
  for (int epoch = 0; epoch < settings.epochs; ++epoch) {
    random.shuffle(conversations);
    for (const std::vector<Step>* steps : conversations) {
      const std::vector<Beliefs> free = infer(model, *steps);
      const std::vector<Beliefs> labelled = infer(model, *steps, true);
      std::unordered_map<std::uint32_t, float> gradient;
      const auto add = [&](const FeatureIds& features, float error) {
        for (int i = 0; i < count(features) && std::abs(error) > negligible; ++i) gradient[features[i]] += error;
      };
      for (int t = 0; t < count(*steps); ++t) {
        const Step& step = (*steps)[t];
        for (int i = 0; i < count(step.candidates); ++i)
          add(step.of_candidate[i], free[t].of_candidate[i] - labelled[t].of_candidate[i]);
        for (int i = 0; i < moves; ++i) add(step.of_move[i], free[t].of_move[i] - labelled[t].of_move[i]);
      }
      for (const auto& [feature, slope] : gradient)
        adagrad_step(model.weights[feature], squares[feature], slope + settings.l2 * model.weights[feature],
                     settings.rate);
    }
    log::progress("speakers", epoch + 1, settings.epochs);
  }
}

}  // namespace reconcile::speakers
