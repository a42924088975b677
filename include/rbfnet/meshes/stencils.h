// Finite differences on scattered sites, or RBF-FD (Flyer, Fornberg, Bayona and Barnett 2016): the
// weights on a point's nearest sites that give a value or a derivative of their interpolant there.
#pragma once

#include <optional>

#include "rbfnet/core/context.h"
#include "rbfnet/kernels/basis.h"

namespace rbfnet {

struct StencilOptions {
  /// How many times to differentiate along each axis. If empty, it is the value.
  std::vector<int> orders = {};
  bool laplacian = false;  ///< In place of the orders.

  Index neighbors = 30;

  /// Cubic if unset, or quintic past the second derivative.
  std::optional<Basis> kernel = {};

  /// Of the polynomials that come out exactly. If unset it is the highest, up to six, that has at
  /// most half as many terms as there are neighbours.
  std::optional<int> degree = {};
  std::optional<double> epsilon = {};  ///< For a kernel with a scale of its own.
};

/// A sparse matrix of points by sites, with equally many entries in each row.
struct Stencils {
  BasicMatrix<Index> sites;  ///< Of a site that is repeated, the first.
  Matrix weights;
};

/// Sites that lie along a line or on a surface get those polynomials that they can tell apart.
/// @throws IllPosed if a derivative leads off them; InvalidData, InvalidOption, TooLarge.
[[nodiscard]] Stencils WeightMatrix(MatrixView sites, MatrixView points,
                                    const StencilOptions& options = {},
                                    const Context& context = Context());

}  // namespace rbfnet
