#include "principal_components.h"

#include <Eigen/Eigenvalues>

namespace reconcile {

Matrix principal_components(const Matrix& scatter, int components) {
  Eigen::MatrixXf symmetric(scatter.rows, scatter.rows);
  std::ranges::copy(scatter.values, symmetric.data());
  const Eigen::SelfAdjointEigenSolver<Eigen::MatrixXf> solver(symmetric);
  Matrix axes(components, scatter.rows);
  std::copy_n(&solver.eigenvectors()(0, scatter.rows - components), axes.values.size(), axes[0]);
  return axes;
}

}  // namespace reconcile
