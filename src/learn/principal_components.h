#pragma once

#include "reconcile/learn/matrix.h"

namespace reconcile {

/// The eigenvectors of a symmetric matrix that have the largest eigenvalues, one a row, the largest last.
Matrix principal_components(const Matrix& scatter, int components);

}  // namespace reconcile
