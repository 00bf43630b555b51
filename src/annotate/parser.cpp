#include "parser.h"

#include <bit>

namespace reconcile::parser {
namespace {

enum Move { shift, left_arc, right_arc };
constexpr int places = SyntaxNetwork::parser_places;
constexpr float impossible = -1e9F;

/// The root stands after the last word, and takes the one word left on the stack.
class State {
 public:
  explicit State(int size) : size_(size), arcs_(size), children_(size + 1) {}

  [[nodiscard]] bool is_done() const { return next_ == size_ && stack_.empty(); }
  [[nodiscard]] int stacked(int depth) const {
    return depth < count(stack_) ? stack_[count(stack_) - 1 - depth] : nothing;
  }
  [[nodiscard]] int queued(int ahead) const { return next_ + ahead < size_ ? next_ + ahead : nothing; }
  [[nodiscard]] std::array<int, places> words() const {
    return {stacked(0), stacked(1), stacked(2), queued(0), queued(1)};
  }
  [[nodiscard]] int head_for(Move move) const { return move == left_arc ? queued(0) : stacked(1); }

  [[nodiscard]] bool allows(Move move) const {
    if (move == shift) return next_ < size_;
    return move == right_arc ? stack_.size() > 1 : stack_.size() == 1 || (!stack_.empty() && next_ < size_);
  }

  [[nodiscard]] std::array<int, child_places + 1> feature_rows() const {
    const auto of = [&](int word) -> const Children& { return children_[word == nothing ? size_ : word]; };
    std::array<int, child_places + 1> rows{of(stacked(0)).left,  of(stacked(0)).right, of(stacked(1)).left,
                                           of(stacked(1)).right, of(queued(0)).left,   of(stacked(0)).inner_left};
    for (int i = 0; i < child_places; ++i) rows[i] += places + i * (relations + 1);
    const unsigned distance = stack_.size() > 1 ? stacked(0) - stacked(1) : 0;
    rows.back() =
        places + child_places * (relations + 1) + std::min(static_cast<int>(std::bit_width(distance)), distances - 1);
    return rows;
  }

  /// How many gold arcs a move would put out of reach.
  [[nodiscard]] int cost(Move move, std::span<const Dependency> gold) const {
    const auto head_of = [&](int word) { return gold[word].head == nothing ? size_ : gold[word].head; };
    int lost = 0;
    if (move == shift) {
      for (const int word : stack_)
        lost += (head_of(word) == next_ ? 1 : 0) + (head_of(next_) == word && word != stacked(0) ? 1 : 0);
      return lost;
    }
    const int top = stacked(0);
    for (int word = next_; word < size_; ++word) lost += head_of(word) == top ? 1 : 0;
    const bool loses_head =
        move == left_arc ? head_of(top) > next_ || head_of(top) == stacked(1) : head_of(top) >= next_;
    return lost + (loses_head ? 1 : 0);
  }

  void apply(Move move, int relation) {
    if (move == shift) return stack_.push_back(next_++);
    const int head = head_for(move);
    arcs_[stacked(0)] = {head, head == nothing ? Relation::root : static_cast<Relation>(relation)};
    stack_.pop_back();
    if (head == nothing) return;
    Children& children = children_[head];
    if (move == left_arc) children.inner_left = children.left;
    (move == left_arc ? children.left : children.right) = relation;
  }

  std::vector<Dependency> take_arcs() { return std::move(arcs_); }

 private:
  /// The relations of a word's outermost children so far.
  struct Children {
    int left = relations;
    int inner_left = relations;
    int right = relations;
  };

  int size_;
  int next_ = 0;
  std::vector<int> stack_;
  std::vector<Dependency> arcs_;
  std::vector<Children> children_;
};

/// Visits the rows whose sum is the hidden layer, in the weights or in their gradients.
template <class Scores, class Network, class Visit>
void for_each_input(const State& state, Scores& scores, int first_row, Network& network, Visit visit) {
  const std::array<int, places> words = state.words();
  for (int place = 0; place < places; ++place) {
    visit(words[place] == nothing
              ? network.parser_features[place]
              : scores[first_row + words[place]] + SyntaxNetwork::first_parser_column + place * network.hidden());
  }
  for (const int row : state.feature_rows()) visit(network.parser_features[row]);
}

void compute_hidden(const SyntaxNetwork& network, const Matrix& scores, int first_row, const State& state,
                    std::vector<float>& hidden) {
  std::array<const float*, places + child_places + 1> inputs{};
  int used = 0;
  for_each_input(state, scores, first_row, network, [&](const float* row) { inputs[used++] = row; });
  hidden.resize(network.hidden());
  sum_rows(hidden.data(), inputs, count(hidden));
  for (float& unit : hidden) unit = std::max(unit, 0.0F);
}

template <int size>
std::array<float, size> outputs(const SyntaxNetwork& network, const std::vector<float>& hidden, int first) {
  std::array<float, size> scores{};
  dots(network.parser_outputs[first], size, hidden.data(), count(hidden), scores.data());
  return scores;
}

std::array<float, moves> move_scores(const SyntaxNetwork& network, const std::vector<float>& hidden,
                                     const State& state) {
  std::array<float, moves> scores = outputs<moves>(network, hidden, 0);
  for (const Move move : {shift, left_arc, right_arc}) {
    if (!state.allows(move)) scores[move] = impossible;
  }
  return scores;
}

int first_relation_row(Move move) { return moves + (move == left_arc ? 0 : relations); }

std::array<float, relations> relation_scores(const SyntaxNetwork& network, const std::vector<float>& hidden,
                                             Move move) {
  std::array<float, relations> scores = outputs<relations>(network, hidden, first_relation_row(move));
  scores[static_cast<int>(Relation::root)] = impossible;
  return scores;
}

template <class Scores>
int best_of(const Scores& scores) {
  return reconcile::best_of(scores.data(), count(scores));
}

int best_relation(const SyntaxNetwork& network, const std::vector<float>& hidden, Move move) {
  const Matrix& packed = network.packed_relations[move == left_arc ? 0 : 1];
  if (packed.rows == 0) return best_of(relation_scores(network, hidden, move));
  std::array<float, round_up(relations, matrix_alignment)> scores{};
  multiply_vector(hidden.data(), packed, scores.data());
  scores[static_cast<int>(Relation::root)] = impossible;
  return reconcile::best_of(scores.data(), relations);
}

}  // namespace

std::vector<Dependency> parse(const SyntaxNetwork& network, const Matrix& scores, TokenRange rows) {
  State state(rows.size());
  std::vector<float> hidden;
  while (!state.is_done()) {
    if (state.stacked(0) == nothing) {
      state.apply(shift, 0);
      continue;
    }
    compute_hidden(network, scores, rows.begin, state, hidden);
    auto move = static_cast<Move>(best_of(move_scores(network, hidden, state)));
    // Only weights that are not numbers could prefer a forbidden move.
    if (!state.allows(move)) move = state.allows(left_arc) ? left_arc : right_arc;
    state.apply(move, move == shift ? 0 : best_relation(network, hidden, move));
  }
  return state.take_arcs();
}

void learn(const SyntaxNetwork& network, const Matrix& scores, TokenRange rows, const Example& lesson) {
  const int size = network.hidden();
  State state(rows.size());
  std::vector<float> hidden;
  std::vector<float> of_hidden;
  const auto back = [&](int output, float error) {
    if (std::abs(error) < 1e-4F) return;
    add_scaled(lesson.gradient.parser_outputs[output], hidden.data(), error, size);
    add_scaled(of_hidden.data(), network.parser_outputs[output], error, size);
  };
  while (!state.is_done()) {
    if (state.stacked(0) == nothing) {
      state.apply(shift, 0);
      continue;
    }
    compute_hidden(network, scores, rows.begin, state, hidden);
    const int mask = lesson.dropout.draw(lesson.random);
    lesson.dropout.apply(hidden.data(), size, mask);
    of_hidden.assign(size, 0);

    std::array<float, moves> predicted = move_scores(network, hidden, state);
    std::array<float, moves> correct = predicted;
    std::array<int, moves> costs{};
    for (const Move move : {shift, left_arc, right_arc})
      costs[move] = state.allows(move) ? state.cost(move, lesson.gold) : rows.size() + 1;
    for (int move = 0; move < moves; ++move) {
      if (costs[move] > std::ranges::min(costs)) correct[move] = impossible;
    }
    softmax(predicted.data(), moves);
    softmax(correct.data(), moves);
    for (int move = 0; move < moves; ++move) back(move, predicted[move] - correct[move]);

    const auto move = static_cast<Move>(best_of(lesson.random.chance(lesson.exploration) ? predicted : correct));
    int relation = 0;
    if (move != shift && state.head_for(move) != nothing) {
      std::array<float, relations> labels = relation_scores(network, hidden, move);
      relation = best_of(labels);
      if (const Dependency gold = lesson.gold[state.stacked(0)]; gold.head == state.head_for(move)) {
        softmax(labels.data(), relations);
        labels[static_cast<int>(gold.relation)] -= 1;
        for (int i = 0; i < relations; ++i) back(first_relation_row(move) + i, labels[i]);
      }
    }
    for (int unit = 0; unit < size; ++unit) of_hidden[unit] = hidden[unit] > 0 ? of_hidden[unit] : 0;
    lesson.dropout.apply(of_hidden.data(), size, mask);
    for_each_input(state, lesson.score_gradient, rows.begin, lesson.gradient,
                   [&](float* row) { add_scaled(row, of_hidden.data(), 1, size); });
    state.apply(move, relation);
  }
}

}  // namespace reconcile::parser
