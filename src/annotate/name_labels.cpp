#include "name_labels.h"

namespace reconcile::name_labels {
namespace {

enum Part { beginning, inside, end, whole };
constexpr int label(int type, Part part) { return 1 + 4 * (type - 1) + part; }

}  // namespace

std::vector<int> encode(const Document& document) {
  std::vector<int> labels(document.size());
  for (const auto& [range, type] : document.named_entities) {
    for (int token = range.begin; token < range.end && type != NameType::none; ++token) {
      const Part part = range.size() == 1       ? whole
                        : token == range.begin  ? beginning
                        : token == range.last() ? end
                                                : inside;
      labels[token] = label(static_cast<int>(type), part);
    }
  }
  return labels;
}

std::vector<NamedEntity> decode(const Matrix& scores, int column, TokenRange rows) {
  struct Open {
    float score = -1e9F;
    int begin = 0;
  };
  std::array<Open, types + 1> open{};
  float closed = 0;
  // For each word, the name that ends there on the best path with no name left open.
  std::vector<NamedEntity> ending(rows.size());
  for (int row = rows.begin; row < rows.end; ++row) {
    const float* of_word = scores[row] + column;
    float best = closed + of_word[0];
    NamedEntity& name = ending[row - rows.begin];
    const auto consider = [&](float score, int begin, int type) {
      if (score <= best) return;
      best = score;
      name = {{begin, row + 1}, static_cast<NameType>(type)};
    };
    for (int type = 1; type <= types; ++type) {
      consider(closed + of_word[label(type, whole)], row, type);
      if (row > rows.begin) consider(open[type].score + of_word[label(type, end)], open[type].begin, type);
      open[type].score += of_word[label(type, inside)];
      const float begun = closed + of_word[label(type, beginning)];
      if (row == rows.begin || begun > open[type].score) open[type] = {begun, row};
    }
    closed = best;
  }
  std::vector<NamedEntity> names;
  for (int row = rows.last(); row >= rows.begin; --row) {
    const NamedEntity& name = ending[row - rows.begin];
    if (name.type == NameType::none) continue;
    names.push_back(name);
    row = name.range.begin;
  }
  std::ranges::reverse(names);
  return names;
}

}  // namespace reconcile::name_labels
