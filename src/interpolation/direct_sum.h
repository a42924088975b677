// Sums of the kernel over all pairs of points, with distances in the kernel's own unit.
#pragma once

#include "basis/facts.h"
#include "network/hidden_layer.h"

namespace rbfnet {

/// The points with a padded column for each, as the kernels want them.
Matrix Columns(MatrixView points);

/// phi between each source (a row) and each of the `targets`, which are Columns.
void KernelBlock(Basis basis, MatrixView sources, MatrixView targets, MutableView values);

/// sums += coefficients * that block: a row for each output, in both.
void AddKernelSums(Basis basis, MatrixView sources, MatrixView coefficients, MatrixView targets,
                   MutableView sums);

/// A row for each output, and a column for each of the `targets`, which are rows.
Matrix DirectSums(const Context& context, Basis basis, MatrixView sources, MatrixView coefficients,
                  MatrixView targets);

/// The derivatives of those sums: a row for each target, by output and then by coordinate.
Matrix DirectGradients(const Context& context, Basis basis, MatrixView sources,
                       MatrixView coefficients, MatrixView targets);

}  // namespace rbfnet
