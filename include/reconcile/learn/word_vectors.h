#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "reconcile/core/model_file.h"
#include "reconcile/learn/feature_index.h"
#include "reconcile/learn/matrix.h"

namespace reconcile {

/// Word vectors as a file holds them.
struct VectorFile {
  std::vector<std::string> words;
  Matrix vectors;
};

/// Reads word2vec's binary or text format, or GloVe's text, keeping the first `most_words`.
VectorFile read_vector_file(const std::string& path, int most_words);

/// Projects unit-length vectors on their principal components.
void reduce_dimensions(Matrix& vectors, int dimensions);

enum class VectorLength : std::uint8_t { unit, as_given };

/// A compact table of word vectors.
class WordVectors {
 public:
  WordVectors() = default;
  explicit WordVectors(VectorFile file, VectorLength length = VectorLength::unit);

  [[nodiscard]] int dimensions() const { return table_.columns; }
  [[nodiscard]] const ByteMatrix& bytes() const { return table_; }
  /// The row of the word as written, else in lower case, else capitalised; or -1.
  [[nodiscard]] int find(std::string_view word) const;
  /// The same for many, which is quicker. Their rows are brought into the cache.
  [[nodiscard]] std::vector<int> find(std::span<const std::string_view> words) const;
  /// Does nothing for row -1.
  void add_to(float* sum, int row, float weight = 1) const {
    if (row >= 0) table_.add_row_to(sum, row, weight);
  }

  [[nodiscard]] bool is_valid() const { return table_.is_valid() && table_.rows() == index_.size(); }
  void fields(auto& archive) { archive(index_, table_); }

 private:
  FeatureIndex index_;
  ByteMatrix table_;
};

/// A model's "vectors" section. Models that hold the same table share one copy in memory.
std::shared_ptr<const WordVectors> load_vectors(const ModelFile& file);

}  // namespace reconcile
