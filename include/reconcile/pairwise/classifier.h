#pragma once

#include <memory>
#include <span>
#include <vector>

#include "reconcile/core/bytes.h"
#include "reconcile/core/options.h"
#include "reconcile/pairwise/row.h"

namespace reconcile {

/// Judges whether a pair of mentions corefers.
class Classifier {
 public:
  virtual ~Classifier() = default;

  /// `options` is the config's "classifier".
  virtual void read_training_settings(const Options& /*options*/) {}
  /// `documents` holds each document's labelled rows.
  virtual void train(const std::vector<std::vector<Row>>& documents) = 0;
  /// Above 0 and at most 1.
  [[nodiscard]] virtual float confidence(const Row& row) const = 0;

  virtual void fields(ByteWriter& archive) = 0;
  virtual void fields(ByteReader& archive) = 0;
};

struct ClassifierKind {
  std::string_view name;
  std::unique_ptr<Classifier> (*make)();
};

std::span<const ClassifierKind> classifiers();

}  // namespace reconcile
