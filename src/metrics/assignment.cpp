#include "reconcile/metrics/assignment.h"

#include <limits>
#include <queue>
#include <tuple>
#include <utility>

#include "reconcile/core/document.h"

namespace reconcile {
namespace {

constexpr double unreached = std::numeric_limits<double>::infinity();

/// The Hungarian method by shortest augmenting paths. Each row has a spare column of weight 0, for staying unmatched.
class Matcher {
 public:
  Matcher(const std::vector<std::vector<WeightedEdge>>& rows, int columns)
      : rows_(rows), first_spare_(columns), columns_(columns + rows.size()), chosen_(rows.size()) {}

  std::vector<WeightedEdge> solve() {
    for (int row = 0; row < count(rows_); ++row) add_row(row);
    for (WeightedEdge& edge : chosen_) {
      if (edge.column >= first_spare_) edge = {};
    }
    return std::move(chosen_);
  }

 private:
  struct Column {
    int row = nothing;
    double price = 0;
    double distance = unreached;
    bool settled = false;
    int from_row = nothing;
    double from_weight = 0;
  };

  void reach_from(int row, double base) {
    const auto reach = [&](WeightedEdge edge) {
      Column& column = columns_[edge.column];
      const double distance = base - edge.weight + column.price;
      if (column.settled || distance >= column.distance) return;
      if (column.distance == unreached) touched_.push_back(edge.column);
      column.distance = distance;
      column.from_row = row;
      column.from_weight = edge.weight;
      // Among equally near columns a free one comes first, or many alike chains would each search them all.
      queue_.emplace(distance, column.row != nothing, edge.column);
    };
    for (const WeightedEdge& edge : rows_[row]) reach(edge);
    reach({first_spare_ + row, 0});
  }

  int nearest_free_column(int row) {
    reach_from(row, 0);
    while (true) {
      const int index = std::get<2>(queue_.top());
      queue_.pop();
      Column& column = columns_[index];
      if (column.settled) continue;
      column.settled = true;
      if (column.row == nothing) return index;
      reach_from(column.row, column.distance + chosen_[column.row].weight - column.price);
    }
  }

  void add_row(int row) {
    int index = nearest_free_column(row);
    const double length = columns_[index].distance;
    while (index != nothing) {
      Column& column = columns_[index];
      column.row = column.from_row;
      index = std::exchange(chosen_[column.row], {index, column.from_weight}).column;
    }
    for (const int touched : touched_) {
      Column& column = columns_[touched];
      column = {.row = column.row, .price = column.price + (column.settled ? length - column.distance : 0)};
    }
    touched_.clear();
    queue_ = {};
  }

  const std::vector<std::vector<WeightedEdge>>& rows_;
  int first_spare_;
  std::vector<Column> columns_;
  std::vector<WeightedEdge> chosen_;
  std::vector<int> touched_;
  using Reached = std::tuple<double, bool, int>;
  std::priority_queue<Reached, std::vector<Reached>, std::greater<>> queue_;
};

}  // namespace

std::vector<WeightedEdge> best_assignment(const std::vector<std::vector<WeightedEdge>>& rows, int columns) {
  return Matcher(rows, columns).solve();
}

}  // namespace reconcile
