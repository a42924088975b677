// Scattered-data interpolation: a unit on every site, and a polynomial tail.
// The arguments, kernels and defaults are those of SciPy's RBFInterpolator.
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

  /// These choose by held-out error, whatever the units, for each column of values. Automatic
  /// smoothing also sets bad points aside.
  bool auto_epsilon = false;
  bool auto_smoothing = false;
  bool auto_kernel = false;
  bool auto_anisotropy = false;

  /// The largest residual on the iterative path, as a share of the values' range.
  double tolerance = 1e-6;

  /// Whether each smoothed repeat of a site is one of the `neighbors`, as in SciPy.
  bool repeats_are_neighbors = true;

  /// Unless empty, distances are taken after this square map, or one row of factors on the axes.
  Matrix anisotropy = {};

  /// Unless empty, each site's standard error, in any unit. Its smoothing is multiplied by the
  /// square of that over the median one.
  Vector errors = {};

  /// Whether the first two coordinates are longitude and latitude, in degrees. Distances are then
  /// in kilometres, and the anisotropy acts on those.
  bool lonlat = false;

  /// Whether a value of NaN is left out, with a note, and not refused.
  bool skip_empty = false;

  /// All that can be chosen from the data is, as by the command.
  static InterpolationOptions Automatic() {
    return {.auto_epsilon = true,
            .auto_smoothing = true,
            .auto_kernel = true,
            .auto_anisotropy = true,
            .skip_empty = true};
  }

  bool chooses() const { return auto_epsilon || auto_smoothing || auto_kernel || auto_anisotropy; }
};

/// What was settled for some columns of values.
struct InterpolationChoice {
  InterpolationOptions options;  ///< With nothing left to choose.
  Index columns = 1;
  std::vector<Index> outliers = {};  ///< The rows that were set aside.

  /// If anything was chosen: the RMSE of sites that are left out one at a time, and that of sites
  /// as far from the others as a place on the map usually is. They differ for tracks or holes.
  std::optional<std::pair<double, double>> held_out_errors = {};
};

/// An immutable value, cheap to copy and safe to share between threads. Sites,
/// values and results have a row for each point.
class Interpolant {
 public:
  /// What a solve finds for one choice, and a saved model keeps. It has no coefficients with
  /// `neighbors`.
  struct Solved {
    InterpolationChoice choice;
    Matrix kernel;      ///< A row for each site that takes part.
    Matrix polynomial;  ///< A row for each monomial.
    double residual = 0;
  };

  /// Solves densely or, in up to three dimensions past 2,000 sites, by an iteration if that is
  /// cheaper.
  /// @throws IllPosed, with the cause and the rows, rather than return a wrong fit.
  /// @throws InvalidData, InvalidOption, TooLarge.
  Interpolant(MatrixView sites, MatrixView values, const InterpolationOptions& options = {},
              const Context& context = Context());

  /// Restores one without solving.
  Interpolant(MatrixView sites, MatrixView values, const InterpolationOptions& asked,
              std::span<const Solved> parts);

  const Matrix& sites() const;
  const Matrix& values() const;
  const InterpolationOptions& asked() const;
  const InterpolationChoice& choice(Index column = 0) const;
  const InterpolationOptions& options(Index column = 0) const { return choice(column).options; }
  std::vector<Solved> solved() const;

  /// Of each site, with its error counted in.
  Vector smoothing(Index column = 0) const;

  /// The largest that direct summation found, as a share of the values' range.
  double residual() const;

  [[nodiscard]] Matrix Evaluate(MatrixView points, const Context& context = Context()) const;

  /// The same, but sooner on many sites, since it may miss by this `share` of the values' range.
  [[nodiscard]] Matrix EvaluateRoughly(MatrixView points, double share,
                                       const Context& context = Context()) const;

  /// The standard error of those values, without the noise of a measurement.
  [[nodiscard]] Matrix Std(MatrixView points, const Context& context = Context()) const;

  /// For each column of values, its derivative along each axis.
  [[nodiscard]] Matrix Gradient(MatrixView points, const Context& context = Context()) const;

  /// For each column of values, its square matrix of second derivatives. Those of the linear, thin
  /// plate and Matern 1/2 kernels are infinite at a site, and there they are NaN, with a note.
  [[nodiscard]] Matrix Hessian(MatrixView points, const Context& context = Context()) const;

  /// The trace of each of those.
  [[nodiscard]] Matrix Laplacian(MatrixView points, const Context& context = Context()) const;

  /// What the other sites predict at each site. It is exact up to 5,000 sites,
  /// and beyond that comes from the nearest hundred.
  [[nodiscard]] Matrix LeaveOneOut(const Context& context = Context()) const;

  /// New values on the same sites, with no new set-up. But if rows were left out, or the columns
  /// had choices of their own, all is chosen afresh.
  [[nodiscard]] Interpolant WithValues(MatrixView values, const Context& context = Context()) const;

  /// From each point to its nearest site, whatever the anisotropy.
  [[nodiscard]] Vector Distances(MatrixView points, const Context& context = Context()) const;

  /// The same in units of the distance beyond which a point counts as far from the data.
  [[nodiscard]] Vector Remoteness(MatrixView points, const Context& context = Context()) const;

 private:
  struct State;
  explicit Interpolant(std::shared_ptr<const State> state) : state_(std::move(state)) {}
  std::shared_ptr<const State> state_;
};

}  // namespace rbfnet
