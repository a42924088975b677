// The linear system of an interpolant, in coordinates where the kernel is phi(distance):
//
//   (K + diag(smoothing)) c + P p = values,   P' c = 0
#pragma once

#include "basis/facts.h"
#include "interpolation/polynomial.h"

namespace rbfnet {

struct System {
  Basis basis = Basis::kThinPlateSpline;
  int degree = 1;
  Matrix sites;  ///< All distinct.
  Vector smoothing;
  Vector rounding;  ///< Of each coordinate, as the user gave it.

  Index size() const { return sites.rows(); }
  [[nodiscard]] System Take(std::span<const Index> rows) const;
  [[nodiscard]] Tail MakeTail() const { return {sites, degree, rounding}; }

  /// How far rounding moves the eigenvalues of K.
  double KernelNoise() const;
};

/// Whether a surface of this kernel has a corner at each site.
constexpr bool IsRough(Basis kernel) {
  return kernel == Basis::kLinear || kernel == Basis::kMatern12;
}

/// Whether crowded sites make its system singular to rounding.
constexpr bool IsVerySmooth(Basis kernel) { return FactsOf(kernel).derivatives == 4; }

/// c and p, with a row for each column of values.
struct Solution {
  Matrix coefficients = {};
  Matrix polynomial = {};
  double residual = 0;  ///< The largest, by direct summation, as a share of its column's Yardstick.
};

/// What a residual is judged against: the values' range, with room for their rounding.
double Yardstick(std::span<const double> values);

/// A fit whose residual is over this share is wrong.
inline constexpr double kWorstResidual = 1e-3;

/// A row for each point, by partial and then by output.
Matrix EvaluateDirectly(const Context& context, const System& system, const Tail& tail,
                        const Solution& solution, MatrixView points,
                        const Partials& partials = Partials::Value());

/// The values less the left side, by direct summation: a column for each of the given sites.
Matrix ResidualsAt(const Context& context, const System& system, const Tail& tail,
                   MatrixView values, std::span<const Index> sites, const Solution& solution);

/// A few sites at which a fit is likeliest to be wrong: in each of some groups, those of the
/// largest coefficient and of the largest of any `residuals`, and one at random.
std::vector<Index> SitesToCheck(MatrixView coefficients, MatrixView residuals, Index groups);

/// The largest of those residuals, as a share of its output's Yardstick.
double WorstResidual(MatrixView residuals, MatrixView values);

}  // namespace rbfnet
