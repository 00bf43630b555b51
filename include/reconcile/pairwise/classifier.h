#pragma once

#include <memory>
#include <span>
#include <vector>

#include "reconcile/core/bytes.h"
#include "reconcile/core/options.h"
#include "reconcile/pairwise/row.h"

namespace reconcile {

/// Which pair a row describes.
struct PairId {
  std::string_view document;
  std::array<std::size_t, 4> offsets{};  ///< The start and end of the antecedent and of the anaphor, in code points.
};
constexpr std::array<std::string_view, 5> pair_id_columns{"document", "antecedent_start", "antecedent_end",
                                                          "anaphor_start", "anaphor_end"};

/// Judges whether a pair of mentions corefers.
class Classifier {
 public:
  virtual ~Classifier() = default;

  /// `options` is the config's "classifier".
  virtual void read_training_settings(const Options& /*options*/) {}
  /// `documents` holds each document's labelled rows.
  virtual void train(const std::vector<std::vector<Row>>& documents) = 0;
  /// From 0 to 1.
  [[nodiscard]] virtual float confidence(const Row& row, const PairId& id) const = 0;
  /// One for each column of a row, or none if the classifier has learnt elsewhere.
  [[nodiscard]] virtual std::span<const float> column_weights() const = 0;

  virtual void fields(ByteWriter& archive) = 0;
  virtual void fields(ByteReader& archive) = 0;
};

struct ClassifierKind {
  std::string_view name;
  std::unique_ptr<Classifier> (*make)(const Options& section);
};

std::span<const ClassifierKind> classifiers();

}  // namespace reconcile
