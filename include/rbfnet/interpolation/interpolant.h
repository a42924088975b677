// Scattered-data interpolation: a unit on every site, and a polynomial tail.
// The arguments and kernels are those of SciPy's RBFInterpolator.
#pragma once

#include <memory>
#include <optional>

#include "rbfnet/core/context.h"
#include "rbfnet/kernels/basis.h"

namespace rbfnet {

struct InterpolationOptions {
  Basis kernel = Basis::kThinPlateSpline;

  /// Multiplies each distance; SciPy's Gaussian is exp(-(epsilon r)^2). Only
  /// kernels with a scale of their own need it.
  std::optional<double> epsilon = {};

  Vector smoothing = {0};  ///< One for all the sites, or one for each.
  std::optional<int> degree = {};

  /// If set, each query is answered from only this many of the nearest sites.
  std::optional<Index> neighbors = {};

  /// These choose by leave-one-out error, whatever the units.
  bool auto_epsilon = false;
  bool auto_smoothing = false;

  /// The largest residual on the iterative path, as a share of the values' range.
  double tolerance = 1e-6;

  /// Whether each smoothed repeat of a site is one of the `neighbors`, as in SciPy.
  bool repeats_are_neighbors = true;
};

/// An immutable value, cheap to copy and safe to share between threads. Sites,
/// values and results have a row for each point.
class Interpolant {
 public:
  /// What a solve finds, and a saved model keeps. Empty with `neighbors`.
  struct Coefficients {
    Matrix kernel;      ///< A row for each site.
    Matrix polynomial;  ///< A row for each monomial.
    double residual = 0;
  };

  /// Solves densely, or in one to three dimensions past 2,000 sites by an iteration in linear time.
  /// @throws IllPosed, with the cause and the rows, rather than return a wrong fit.
  /// @throws InvalidData, InvalidOption, TooLarge.
  Interpolant(MatrixView sites, MatrixView values, const InterpolationOptions& options = {},
              const Context& context = Context());

  /// Restores one without solving.
  Interpolant(MatrixView sites, MatrixView values, const InterpolationOptions& options,
              const Coefficients& coefficients);

  const Matrix& sites() const;
  const Matrix& values() const;
  const InterpolationOptions& options() const;  ///< With every choice made.
  Coefficients coefficients() const;

  /// The largest that direct summation found, as a share of the values' range.
  double residual() const;

  [[nodiscard]] Matrix Evaluate(MatrixView points, const Context& context = Context()) const;

  /// For each column of values, its derivative along each axis.
  [[nodiscard]] Matrix Gradient(MatrixView points, const Context& context = Context()) const;

  /// What the other sites predict at each site. It is exact up to 5,000 sites,
  /// and beyond that comes from the nearest hundred.
  [[nodiscard]] Matrix LeaveOneOut(const Context& context = Context()) const;

  /// New values on the same sites, with no new set-up.
  [[nodiscard]] Interpolant WithValues(MatrixView values, const Context& context = Context()) const;

  /// From each point to its nearest site.
  [[nodiscard]] Vector Distances(MatrixView points, const Context& context = Context()) const;

  /// The distance beyond which a point counts as far from the data.
  [[nodiscard]] double Reach() const;

 private:
  struct Setup;
  struct State;
  explicit Interpolant(std::shared_ptr<const State> state) : state_(std::move(state)) {}
  std::shared_ptr<const State> state_;
};

}  // namespace rbfnet
