#include "reconcile/learn/word_vectors.h"

#include <Eigen/Eigenvalues>
#include <mutex>

#include "reconcile/core/text.h"

namespace reconcile {
namespace {

using Dense = Eigen::Matrix<float, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor>;

Eigen::Map<Dense> view(Matrix& matrix) { return {matrix.values.data(), matrix.rows, matrix.columns}; }

void normalise_rows(Matrix& matrix) {
  for (int row = 0; row < matrix.rows; ++row) view(matrix).row(row).normalize();
}

}  // namespace

void reduce_dimensions(Matrix& vectors, int dimensions) {
  if (dimensions >= vectors.columns) return;
  normalise_rows(vectors);
  Eigen::Map<Dense> original = view(vectors);
  original.rowwise() -= original.colwise().mean().eval();
  const Eigen::SelfAdjointEigenSolver<Dense> solver(Dense(original.transpose() * original));
  Matrix reduced(vectors.rows, dimensions);
  view(reduced).noalias() = original * solver.eigenvectors().rightCols(dimensions);
  vectors = std::move(reduced);
}

WordVectors::WordVectors(VectorFile file) {
  std::vector<WordId> ids(file.words.size());
  std::ranges::transform(file.words, ids.begin(), hash_bytes);
  index_ = FeatureIndex(ids);
  normalise_rows(file.vectors);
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

int WordVectors::find(std::string_view word) const {
  if (const int row = index_[hash_bytes(word)]; row >= 0) return row;
  std::string other = lower_case(word);
  if (const int row = index_[hash_bytes(other)]; row >= 0 || other.empty()) return row;
  if (other[0] >= 'a' && other[0] <= 'z') other[0] = static_cast<char>(other[0] - 'a' + 'A');
  return index_[hash_bytes(other)];
}

}  // namespace reconcile
