// A few nodes in a cube that can stand in, from afar, for any sources within it.
#pragma once

#include <memory>

#include "rbfnet/core/context.h"
#include "rbfnet/kernels/basis.h"

namespace rbfnet {

inline constexpr int kMaxAccuracy = 3;

/// A Chebyshev grid, thinned by pivoted QR against the kernel at points outside.
struct Skeleton {
  Index order = 0;  ///< Polynomials along each axis.
  Matrix nodes;     ///< In the cube [-1, 1].

  /// From sources' Chebyshev moments to equivalent weights at the nodes. Its
  /// transpose takes values at the nodes to Chebyshev coefficients.
  Matrix from_moments;

  /// For a cube of this `radius`. Each step of `accuracy` gains about two digits.
  static std::shared_ptr<const Skeleton> For(const Context& context, Basis basis, Index dimensions,
                                             double radius, int accuracy);
};

/// The tensor products of Chebyshev polynomials at points in a cube, kept as two factors.
class ChebyshevBasis {
 public:
  ChebyshevBasis(MatrixView points, std::span<const double> center, double radius, Index order);

  /// moments += the sum over the points of each weight times its polynomials.
  void AddMoments(std::span<const double> weights, std::span<double> moments) &&;

  /// values += the series with these coefficients, at each point.
  void AddValues(std::span<const double> coefficients, std::span<double> values) const;

 private:
  Matrix first_;  // Along the first axis: a row for each polynomial, and a padded column for each
                  // point.
  Matrix rest_;   // Their products along the others.
};

}  // namespace rbfnet
