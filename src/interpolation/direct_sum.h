// Sums of the kernel over all pairs of points, with distances in the kernel's own unit.
#pragma once

#include "basis/facts.h"
#include "interpolation/partials.h"
#include "network/hidden_layer.h"

namespace rbfnet {

/// Of one evaluation in a sum, beside that of r or r^3, which takes about a nanosecond.
constexpr double CostOfPair(Basis basis) {
  return basis == Basis::kLinear || basis == Basis::kCubic ? 1 : 2.2;
}

/// The points with a padded column for each, as the kernels want them.
Matrix Columns(MatrixView points);

/// phi between each source (a row) and each of the `targets`, which are Columns.
void KernelBlock(Basis basis, MatrixView sources, MatrixView targets, MutableView values);

/// sums += coefficients * that block, or its `partials`. Both have a row for each output, and the
/// sums have those for each partial in turn.
void AddKernelSums(Basis basis, const Partials& partials, MatrixView sources,
                   MatrixView coefficients, MatrixView targets, MutableView sums);

/// Each of two sets of points gains the other's sums, from one evaluation of the kernel. The first
/// has a row for each point, and the second is Columns, with its coefficients padded by zeros.
void AddMutualSums(Basis basis, MatrixView rows, MatrixView row_coefficients, MutableView row_sums,
                   MatrixView columns, MatrixView column_coefficients, MutableView column_sums);

/// The sums with a row for each of the `targets`, which are rows too.
Matrix DirectSums(const Context& context, Basis basis, const Partials& partials, MatrixView sources,
                  MatrixView coefficients, MatrixView targets);

}  // namespace rbfnet
