// The polynomial tail of an interpolant.
#pragma once

#include "interpolation/partials.h"
#include "spatial/ordering.h"

namespace rbfnet {

/// All the monomials up to a degree, lowest first. A degree of -1 has none.
class Monomials {
 public:
  Monomials(Index dimensions, int degree);

  /// How many there would be, which may be too many to list.
  static double Count(Index dimensions, int degree);

  Index count() const { return std::ssize(steps_); }
  int degree() const { return degree_; }

  /// `coordinates` has a row for each axis. Writes a row for each monomial.
  void Evaluate(MatrixView coordinates, MutableView values) const;

  /// A row for each monomial, from points in rows.
  Matrix Evaluate(MatrixView points, const Partial& partial = {}) const;

 private:
  struct Step {
    Index from;  // Each is an earlier one times a coordinate.
    Index axis;
  };
  std::vector<Step> steps_;
  int degree_;
};

/// The monomials over a set of sites, with each axis scaled to [-1, 1].
class Tail {
 public:
  /// `rounding` is the uncertainty of each coordinate: no rank is believed that it could explain.
  Tail(MatrixView sites, int degree, std::span<const double> rounding);

  /// With one scale for all the axes, and without any monomial that those before it give to within
  /// `slack`.
  static Tail Within(MatrixView sites, int degree, double slack);

  Index count() const { return monomials_.count(); }
  Index rank() const { return basis_.rows(); }

  /// Orthonormal over the sites: a row for each function.
  const Matrix& basis() const { return basis_; }

  /// Takes the nearest polynomial out of each row of values at the sites, and returns their
  /// coefficients.
  Matrix Remove(MutableView values) const;

  /// From rows of coefficients on the basis to those on the monomials.
  Matrix OnMonomials(Matrix on_basis) const;

  /// `sums` has a row for each point. In it, each partial gains a column for each row of
  /// coefficients.
  void Add(MatrixView coefficients, MatrixView points, const Partials& partials,
           MutableView sums) const;

 private:
  Tail(MatrixView sites, int degree, Bounds bounds, double slack);

  double Radius(Index k) const { return bounds_.Radius(k) > 0 ? bounds_.Radius(k) : 1; }
  Matrix Scaled(MatrixView points) const;

  Monomials monomials_;
  Bounds bounds_;
  Matrix basis_;
  std::vector<Index> kept_;  // The monomials that the basis spans:
  Matrix lower_;             // they are lower * basis.
};

}  // namespace rbfnet
