#include "reconcile/learn/matrix.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstring>

#ifdef __x86_64__
#include <immintrin.h>
#endif

namespace reconcile {
namespace {

struct Product {
  float* sum;
  const float* left;
  const float* right;
  int columns;
  int depth;
  std::ptrdiff_t left_row_step;
  std::ptrdiff_t left_depth_step;
};

/// A tile of the product, 16 columns wide, held in registers.
template <int height>
[[gnu::always_inline]] inline void multiply_tile(const Product& p, int row, int column) {
  float* sum = p.sum + static_cast<std::ptrdiff_t>(row) * p.columns + column;
  Lanes low[height];
  Lanes high[height];
#pragma GCC unroll 6
  for (int i = 0; i < height; ++i) {
    low[i] = *lanes_at(sum + i * p.columns);
    high[i] = *lanes_at(sum + i * p.columns + 8);
  }
  const float* left = p.left + row * p.left_row_step;
  for (std::ptrdiff_t k = 0; k < p.depth; ++k) {
    const float* right = p.right + k * p.columns + column;
    const Lanes right_low = *lanes_at(right);
    const Lanes right_high = *lanes_at(right + 8);
#pragma GCC unroll 6
    for (int i = 0; i < height; ++i) {
      const float factor = left[i * p.left_row_step + k * p.left_depth_step];
      low[i] += factor * right_low;
      high[i] += factor * right_high;
    }
  }
#pragma GCC unroll 6
  for (int i = 0; i < height; ++i) {
    *lanes_at(sum + i * p.columns) = low[i];
    *lanes_at(sum + i * p.columns + 8) = high[i];
  }
}

#ifdef __x86_64__
constexpr int wide_panels = 4;

/// The same sums in the same order, four times as wide.
template <int height>
[[gnu::target("avx512f")]] void multiply_wide_tile(const Product& p, int row, int column) {
  constexpr int panels = wide_panels;
  float* sum = p.sum + static_cast<std::ptrdiff_t>(row) * p.columns + column;
  const auto place = [&](int tile) { return sum + tile / panels * p.columns + tile % panels * matrix_alignment; };
  __m512 totals[height * panels];
#pragma GCC unroll 24
  for (int tile = 0; tile < height * panels; ++tile) totals[tile] = _mm512_loadu_ps(place(tile));
  for (std::ptrdiff_t k = 0; k < p.depth; ++k) {
    const float* left = p.left + row * p.left_row_step + k * p.left_depth_step;
    const float* right = p.right + k * p.columns + column;
#pragma GCC unroll 24
    for (int tile = 0; tile < height * panels; ++tile) {
      totals[tile] = _mm512_fmadd_ps(_mm512_set1_ps(left[tile / panels * p.left_row_step]),
                                     _mm512_loadu_ps(right + tile % panels * matrix_alignment), totals[tile]);
    }
  }
#pragma GCC unroll 24
  for (int tile = 0; tile < height * panels; ++tile) _mm512_storeu_ps(place(tile), totals[tile]);
}

/// Returns how many columns it has done.
int multiply_wide(const Product& p, int rows) {
  constexpr std::array tiles{multiply_wide_tile<1>, multiply_wide_tile<2>, multiply_wide_tile<3>,
                             multiply_wide_tile<4>, multiply_wide_tile<5>, multiply_wide_tile<6>};
  constexpr int width = wide_panels * matrix_alignment;
  int column = 0;
  for (; column + width <= p.columns; column += width) {
    for (int row = 0; row < rows; row += 6) tiles.at(std::min(rows - row, 6) - 1)(p, row, column);
  }
  return column;
}
#endif

RECONCILE_VECTORISED void multiply(const Product p, int rows) {
  int first = 0;
#ifdef __x86_64__
  if (__builtin_cpu_supports("avx512f") != 0) first = multiply_wide(p, rows);
#endif
  int row = 0;
  for (; row + 6 <= rows; row += 6) {
    for (int column = first; column < p.columns; column += matrix_alignment) multiply_tile<6>(p, row, column);
  }
  for (; row < rows; ++row) {
    for (int column = first; column < p.columns; column += matrix_alignment) multiply_tile<1>(p, row, column);
  }
}

template <int parts>
[[gnu::always_inline]] inline void sum_columns(float* sum, std::span<const float* const> rows, int column) {
  Lanes totals[parts]{};
  for (const float* row : rows) {
#pragma GCC unroll 8
    for (int i = 0; i < parts; ++i) totals[i] += lanes_at(row + column)[i];
  }
#pragma GCC unroll 8
  for (int i = 0; i < parts; ++i) lanes_at(sum + column)[i] = totals[i];
}

/// In two sums, so that one addition need not wait for the last.
[[gnu::always_inline]] inline float inner_product(const float* left, const float* right, int size) {
  Lanes low{};
  Lanes high{};
  int i = 0;
  for (; i + matrix_alignment <= size; i += matrix_alignment) {
    low += *lanes_at(left + i) * *lanes_at(right + i);
    high += *lanes_at(left + i + 8) * *lanes_at(right + i + 8);
  }
  low += high;
  low += Lanes{low[4], low[5], low[6], low[7], low[0], low[1], low[2], low[3]};
  low += Lanes{low[2], low[3], low[0], low[1], low[6], low[7], low[4], low[5]};
  float sum = low[0] + low[1];
  for (; i < size; ++i) sum += left[i] * right[i];
  return sum;
}

RECONCILE_VECTORISED void add_bytes(float* __restrict sum, const std::int8_t* __restrict bytes, float scale, int size) {
  for (int i = 0; i < size; ++i) sum[i] += scale * static_cast<float>(bytes[i]);
}

RECONCILE_VECTORISED void sum_byte_rows(const ByteMatrix& table, std::span<const int> rows, float* sum) {
  using Integers __attribute__((vector_size(32))) = std::int32_t;
  constexpr int parts = 8;
  int column = 0;
  for (; column + 8 * parts <= table.columns; column += 8 * parts) {
    Lanes totals[parts]{};
    for (const std::ptrdiff_t row : rows) {
      if (row < 0) continue;
      const std::int8_t* b = &table.values[row * table.columns + column];
#pragma GCC unroll 8
      for (int i = 0; i < parts; ++i, b += 8) {
        // Spelt out, since a loop would be widened in three instructions for each one here.
        totals[i] += table.scales[row] *
                     __builtin_convertvector((Integers{b[0], b[1], b[2], b[3], b[4], b[5], b[6], b[7]}), Lanes);
      }
    }
#pragma GCC unroll 8
    for (int i = 0; i < parts; ++i) lanes_at(sum + column)[i] = totals[i];
  }
  if (column == table.columns) return;
  std::fill(sum + column, sum + table.columns, 0);
  for (const std::ptrdiff_t row : rows) {
    if (row >= 0)
      add_bytes(sum + column, &table.values[row * table.columns + column], table.scales[row], table.columns - column);
  }
}

RECONCILE_VECTORISED int dot_bytes(const std::int8_t* left, const std::int8_t* right, int size) {
  int sum = 0;
  for (int i = 0; i < size; ++i) sum += left[i] * right[i];
  return sum;
}

/// An integer that orders as the float does.
[[gnu::always_inline]] inline std::int32_t as_ordered(float value) {
  const auto bits = __builtin_bit_cast(std::int32_t, value);
  return bits ^ ((bits >> 31) & 0x7FFFFFFF);
}

/// Returns what one of them is worth.
RECONCILE_VECTORISED float round_to_bytes(const float* __restrict floats, int size, float largest_byte,
                                          std::int8_t* __restrict bytes) {
  // The bits of a magnitude order as its value does, and integers vectorise.
  std::int32_t largest = __builtin_bit_cast(std::int32_t, 1e-12F);
  for (int i = 0; i < size; ++i) largest = std::max(largest, __builtin_bit_cast(std::int32_t, floats[i]) & 0x7FFFFFFF);
  const float scale = __builtin_bit_cast(float, largest) / largest_byte;
  if (!std::isfinite(scale)) return scale;
  for (int i = 0; i < size; ++i)
    bytes[i] = static_cast<std::int8_t>(static_cast<int>(floats[i] / scale + 128.5F) - 128);
  return scale;
}

}  // namespace

void Matrix::reset(int row_count, int column_count) {
  rows = row_count;
  columns = column_count;
  values.assign(static_cast<std::size_t>(rows) * columns, 0);
}

void Matrix::reshape(int row_count, int column_count) {
  rows = row_count;
  columns = column_count;
  values.resize(static_cast<std::size_t>(rows) * columns);
}

void Matrix::repeat(const Matrix& row, int row_count) {
  reshape(row_count, row.columns);
  for (int i = 0; i < rows; ++i) std::memcpy((*this)[i], row[0], columns * sizeof(float));
}

void Matrix::append(const Matrix& later) {
  if (rows == 0) columns = later.columns;
  rows += later.rows;
  values.insert(values.end(), later.values.begin(), later.values.end());
}

void Matrix::randomise(Random& random, float deviation) {
  for (float& value : values) value = (2 * random.uniform() - 1) * std::sqrt(3.0F) * deviation;
}

Matrix Matrix::transposed() const {
  Matrix result(columns, rows);
  for (int block = 0; block < rows; block += matrix_alignment) {
    for (int column = 0; column < columns; ++column) {
      for (int row = block; row < std::min(rows, block + matrix_alignment); ++row)
        result[column][row] = (*this)[row][column];
    }
  }
  return result;
}

void multiply_add(Matrix& sum, const Matrix& left, const Matrix& right) {
  multiply({sum[0], left[0], right[0], right.columns, left.columns, left.columns, 1}, left.rows);
}

void multiply_add_transposed(Matrix& sum, const Matrix& left, const Matrix& right) {
  // In slices that stay in the cache.
  constexpr int slice = 64;
  for (int row = 0; row < left.rows; row += slice) {
    multiply({sum[0], left[row], right[row], right.columns, std::min(slice, left.rows - row), 1, left.columns},
             left.columns);
  }
}

void add_rows(Matrix& sum, const Matrix& matrix) {
  for (int row = 0; row < matrix.rows; ++row) add_scaled(sum[0], matrix[row], 1, matrix.columns);
}

RECONCILE_VECTORISED void add_scaled(float* __restrict sum, const float* __restrict addend, float scale, int size) {
  for (int i = 0; i < size; ++i) sum[i] += scale * addend[i];
}

RECONCILE_VECTORISED void sum_rows(float* sum, std::span<const float* const> rows, int size) {
  int column = 0;
  for (; column + 64 <= size; column += 64) sum_columns<8>(sum, rows, column);
  for (; column < size; column += matrix_alignment) sum_columns<2>(sum, rows, column);
}

RECONCILE_VECTORISED void dots(const float* rows, int row_count, const float* vector, int size, float* products) {
  for (int row = 0; row < row_count; ++row) products[row] = inner_product(rows + row * size, vector, size);
}

RECONCILE_VECTORISED float dot(const float* left, const float* right, int size) {
  return inner_product(left, right, size);
}

RECONCILE_VECTORISED void multiply_vector(const float* vector, const Matrix& matrix, float* products) {
  for (int column = 0; column < matrix.columns; column += matrix_alignment) {
    // In several sums, so that one addition need not wait for the last.
    constexpr int chains = 4;
    float totals[chains][matrix_alignment]{};
    for (int row = 0; row < matrix.rows; row += chains) {
#pragma GCC unroll 4
      for (int chain = 0; chain < chains; ++chain) {
        const float* weights = matrix[row + chain] + column;
#pragma GCC unroll 1
        for (int i = 0; i < matrix_alignment; ++i) totals[chain][i] += vector[row + chain] * weights[i];
      }
    }
    for (int i = 0; i < matrix_alignment; ++i)
      products[column + i] = totals[0][i] + totals[1][i] + totals[2][i] + totals[3][i];
  }
}

RECONCILE_VECTORISED int best_of(const float* scores, int size) {
  // The maximum of integers vectorises, so each score becomes one, with its place in the low bits.
  std::int64_t best = INT64_MIN;
  for (int i = 0; i < size; ++i) best = std::max(best, std::int64_t{as_ordered(scores[i])} << 32 | (INT32_MAX - i));
  return INT32_MAX - static_cast<std::int32_t>(best);
}

void softmax(float* scores, int size) {
  // Smaller terms are rounded to zero, since denormal numbers are slow.
  constexpr float negligible = -25;
  const float highest = *std::max_element(scores, scores + size);
  float total = 0;
  for (int i = 0; i < size; ++i)
    total += scores[i] = scores[i] - highest < negligible ? 0 : std::exp(scores[i] - highest);
  for (int i = 0; i < size; ++i) scores[i] /= total;
}

ByteMatrix::ByteMatrix(const Matrix& matrix, float largest)
    : columns(matrix.columns), scales(matrix.rows), values(matrix.values.size()) {
  for (int row = 0; row < matrix.rows; ++row) set_row(row, matrix[row], largest);
}

void ByteMatrix::set_row(int row, const float* floats, float largest) {
  scales[row] = round_to_bytes(floats, columns, largest, values.data() + static_cast<std::size_t>(row) * columns);
}

float ByteMatrix::dot_rows(int row, const ByteMatrix& other, int other_row) const {
  const auto width = static_cast<std::size_t>(columns);
  return static_cast<float>(dot_bytes(&values[row * width], &other.values[other_row * width], columns)) * scales[row] *
         other.scales[other_row];
}

Matrix ByteMatrix::expanded() const {
  Matrix matrix(rows(), columns);
  for (int row = 0; row < rows(); ++row) add_row_to(matrix[row], row);
  return matrix;
}

void ByteMatrix::sum_rows(std::span<const int> picked, Matrix& sums) const {
  constexpr std::size_t ahead = 24;
  const std::size_t each = picked.size() / std::max(sums.rows, 1);
  std::size_t fetched = 0;
  for (int row = 0; row < sums.rows; ++row) {
    while (fetched < std::min(picked.size(), (row + 1) * each + ahead)) prefetch(picked[fetched++]);
    sum_byte_rows(*this, picked.subspan(row * each, each), sums[row]);
  }
}

void ByteMatrix::add_row_to(float* sum, int row, float weight) const {
  add_bytes(sum, values.data() + static_cast<std::size_t>(row) * columns, weight * scales[row], columns);
}

}  // namespace reconcile
