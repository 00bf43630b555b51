#pragma once

#include <boost/align/aligned_allocator.hpp>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "reconcile/core/random.h"

// Compiles a hot loop for each generation of x86-64 and picks one at run time, which Eigen cannot do.
// Clang wants the attribute on declarations too, and so gets the portable loop.
#if !defined(__x86_64__) || !defined(__GLIBC__) || defined(__clang__)
#define RECONCILE_VECTORISED
#elif __GNUC__ >= 12
#define RECONCILE_VECTORISED __attribute__((target_clones("arch=x86-64-v4", "arch=x86-64-v3", "default")))
#else
#define RECONCILE_VECTORISED __attribute__((target_clones("avx2", "default")))
#endif

namespace reconcile {

/// Eight floats at any address, as one vector. The alignment belongs to this name, so `auto` may lose it.
using Lanes __attribute__((vector_size(32), aligned(4), may_alias)) = float;
static_assert(alignof(Lanes) == alignof(float));

inline Lanes* lanes_at(float* values) { return reinterpret_cast<Lanes*>(values); }
inline const Lanes* lanes_at(const float* values) { return reinterpret_cast<const Lanes*>(values); }

/// Starts on a cache line, since a vector load that straddles two costs twice as much.
template <class T>
using AlignedVector = std::vector<T, boost::alignment::aligned_allocator<T, 64>>;

/// Row-major. `matrix[i]` points at a row.
struct Matrix {
  int rows = 0;
  int columns = 0;
  AlignedVector<float> values;

  Matrix() = default;
  Matrix(int row_count, int column_count) { reset(row_count, column_count); }

  /// Resizes, and fills with zeros.
  void reset(int row_count, int column_count);
  /// Resizes, for a caller who will write every value.
  void reshape(int row_count, int column_count);
  /// Resizes, and makes every row a copy of `row`'s one row.
  void repeat(const Matrix& row, int row_count);
  /// Adds the rows of another at the end.
  void append(const Matrix& later);
  /// Fills with uniform noise of this standard deviation.
  void randomise(Random& random, float deviation);
  [[nodiscard]] Matrix transposed() const;

  float* operator[](int row) { return values.data() + static_cast<std::size_t>(row) * columns; }
  const float* operator[](int row) const { return values.data() + static_cast<std::size_t>(row) * columns; }

  [[nodiscard]] bool has_shape(int row_count, int column_count) const {
    return rows == row_count && columns == column_count && values.size() == static_cast<std::size_t>(rows) * columns;
  }
  void fields(auto& archive) { archive(rows, columns, values); }
};

/// The columns of a product must be a multiple of this.
constexpr int matrix_alignment = 16;

constexpr int round_up(int value, int multiple) { return (value + multiple - 1) / multiple * multiple; }

/// sum += left * right
void multiply_add(Matrix& sum, const Matrix& left, const Matrix& right);
/// sum += transpose(left) * right
void multiply_add_transposed(Matrix& sum, const Matrix& left, const Matrix& right);
/// Adds all of `matrix`'s rows to `sum`'s one row.
void add_rows(Matrix& sum, const Matrix& matrix);

void add_scaled(float* sum, const float* addend, float scale, int size);
/// Sets `sum` to the sum of the rows, whose size is a multiple of `matrix_alignment`.
void sum_rows(float* sum, std::span<const float* const> rows, int size);
/// The products of `vector` with so many rows that follow one another.
void dots(const float* rows, int row_count, const float* vector, int size, float* products);
/// products = vector * matrix, whose sides are multiples of `matrix_alignment`.
void multiply_vector(const float* vector, const Matrix& matrix, float* products);
float dot(const float* left, const float* right, int size);

/// The place of the first of the highest.
int best_of(const float* scores, int size);

/// Turns scores into probabilities in place.
void softmax(float* scores, int size);

/// Rows in one byte a value, each with its own scale: a quarter of the size, for tables that are only looked up.
struct ByteMatrix {
  int columns = 0;
  std::vector<float> scales;
  std::vector<std::int8_t> values;

  ByteMatrix() = default;
  explicit ByteMatrix(const Matrix& matrix, float largest = INT8_MAX);
  [[nodiscard]] Matrix expanded() const;

  [[nodiscard]] int rows() const { return static_cast<int>(scales.size()); }
  void add_row_to(float* sum, int row, float weight = 1) const;
  /// Sets each row of `sums` from its equal share of `picked`, passing over any of -1.
  void sum_rows(std::span<const int> picked, Matrix& sums) const;
  /// Starts bringing a row into the cache, unless it is -1. GCC would drop a call to it, as having no effect.
  [[gnu::always_inline]] void prefetch(int row) const {
    if (row < 0) return;
    const std::int8_t* bytes = values.data() + static_cast<std::size_t>(row) * columns;
    __builtin_prefetch(&scales[row]);
    __builtin_prefetch(bytes);
    __builtin_prefetch(bytes + columns / 2);
    __builtin_prefetch(bytes + columns - 1);
  }
  void set_row(int row, const float* floats, float largest = INT8_MAX);
  [[nodiscard]] float dot_rows(int row, const ByteMatrix& other, int other_row) const;

  [[nodiscard]] bool is_valid() const { return columns >= 0 && values.size() == scales.size() * columns; }
  void fields(auto& archive) { archive(columns, scales, values); }
};

}  // namespace reconcile
