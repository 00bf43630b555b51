#include "reconcile/learn/word_vectors.h"

#include <cmath>
#include <mutex>

#include "principal_components.h"
#include "reconcile/core/text.h"

namespace reconcile {
namespace {

void normalise_rows(Matrix& matrix) {
  for (int row = 0; row < matrix.rows; ++row) {
    const float length = std::sqrt(dot(matrix[row], matrix[row], matrix.columns));
    for (int i = 0; i < matrix.columns && length > 0; ++i) matrix[row][i] /= length;
  }
}

}  // namespace

void reduce_dimensions(Matrix& vectors, int dimensions) {
  if (dimensions >= vectors.columns) return;
  normalise_rows(vectors);
  Matrix sum(1, vectors.columns);
  add_rows(sum, vectors);
  Matrix scatter(vectors.columns, vectors.columns);
  for (int row = 0; row < vectors.rows; ++row) {
    add_scaled(vectors[row], sum[0], -1 / static_cast<float>(vectors.rows), vectors.columns);
    for (int i = 0; i < scatter.rows; ++i) add_scaled(scatter[i], vectors[row], vectors[row][i], scatter.columns);
  }
  const Matrix axes = principal_components(scatter, dimensions);
  Matrix reduced(vectors.rows, dimensions);
  for (int row = 0; row < vectors.rows; ++row) dots(axes[0], dimensions, vectors[row], vectors.columns, reduced[row]);
  vectors = std::move(reduced);
}

WordVectors::WordVectors(VectorFile file, VectorLength length) {
  std::vector<WordId> ids(file.words.size());
  std::ranges::transform(file.words, ids.begin(), hash_bytes);
  index_ = FeatureIndex(ids);
  if (length == VectorLength::unit) normalise_rows(file.vectors);
  table_ = ByteMatrix(file.vectors);
}

std::shared_ptr<const WordVectors> load_vectors(const ModelFile& file) {
  static std::mutex mutex;
  static std::map<WordId, std::weak_ptr<const WordVectors>> loaded;
  const std::lock_guard lock(mutex);
  std::weak_ptr<const WordVectors>& known = loaded[file.fingerprint("vectors")];
  std::shared_ptr<const WordVectors> vectors = known.lock();
  if (!vectors) known = vectors = std::make_shared<const WordVectors>(file.get<WordVectors>("vectors"));
  return vectors;
}

std::vector<int> WordVectors::find(std::span<const std::string_view> words) const {
  std::vector<WordId> ids(words.size());
  std::ranges::transform(words, ids.begin(), hash_bytes);
  std::vector<int> rows = index_.numbers_of(ids);
  for (std::size_t i = 0; i < words.size(); ++i) {
    if (rows[i] < 0) rows[i] = find(words[i]);
    table_.prefetch(rows[i]);
  }
  return rows;
}

int WordVectors::find(std::string_view word) const {
  if (const int row = index_[hash_bytes(word)]; row >= 0) return row;
  std::string other = lower_case(word);
  if (const int row = index_[hash_bytes(other)]; row >= 0 || other.empty()) return row;
  if (other[0] >= 'a' && other[0] <= 'z') other[0] = static_cast<char>(other[0] - 'a' + 'A');
  return index_[hash_bytes(other)];
}

}  // namespace reconcile
