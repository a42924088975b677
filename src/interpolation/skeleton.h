// A few nodes in a cube that can stand in, from afar, for any sources within it.
#pragma once

#include <memory>

#include "interpolation/partials.h"
#include "rbfnet/core/context.h"

namespace rbfnet {

inline constexpr int kMaxAccuracy = 3;

/// A Chebyshev grid, thinned by pivoted QR against the kernel at points outside.
struct Skeleton {
  Index order = 0;  ///< Polynomials along each axis.
  Matrix nodes;     ///< In the cube [-1, 1].

  /// From sources' Chebyshev moments to equivalent weights at the nodes. Its
  /// transpose takes values at the nodes to Chebyshev coefficients.
  Matrix from_moments;

  /// The most nodes that one can have.
  static Index NodeCount(Index dimensions, int accuracy);

  /// For a cube of this `radius`. Each step of `accuracy` gains about two digits.
  static std::shared_ptr<const Skeleton> For(const Context& context, Basis basis, Index dimensions,
                                             double radius, int accuracy);
};

/// The tensor products of Chebyshev polynomials at points in a cube, or their derivatives, kept as
/// their factors.
class ChebyshevBasis {
 public:
  ChebyshevBasis(MatrixView points, std::span<const double> center, double radius, Index order,
                 const Partial& partial = {});

  /// moments += the sum over the points of each weight times its polynomials.
  void AddMoments(std::span<const double> weights, std::span<double> moments) const;

  /// values += the series with these coefficients, at each point.
  void AddValues(std::span<const double> coefficients, std::span<double> values) const;

 private:
  // A row for each polynomial along an axis, and a padded column for each point. An axis that is
  // missing has one row of ones.
  Matrix first_;
  Matrix second_;
  Matrix third_;
};

}  // namespace rbfnet
