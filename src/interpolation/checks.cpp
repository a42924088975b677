#include "interpolation/checks.h"

#include <cmath>

#include "basis/facts.h"
#include "core/fail.h"
#include "interpolation/system.h"
#include "linalg/dense.h"

namespace rbfnet {

namespace {

// On a sphere in space, the factors east and north must agree, and serve its three axes.
Matrix SquareMap(const Matrix& given, Index axes, bool lonlat) {
  Matrix map = given;
  if (given.rows() == 1) {
    Vector factors(std::from_range, given.flat());
    if (lonlat && std::ssize(factors) == axes - 1 && factors[0] == factors[1])
      factors.insert(factors.begin(), double{factors[0]});
    map = Matrix(std::ssize(factors), std::ssize(factors));
    for (Index k = 0; k < map.rows(); ++k) map(k, k) = factors[k];
  }
  if (map.rows() != axes || map.cols() != axes) {
    Fail<InvalidOption>(
        "`anisotropy` must be 'auto', a factor for each coordinate or a square matrix, here {0} by "
        "{0}{1}",
        axes, lonlat ? "; beyond 15 degrees of the globe, east and north share one factor" : "");
  }
  Matrix ones(1, axes, 1);
  if (AllFinite(map)) linalg::Lu(map).Solve(ones);
  if (!AllFinite(map) || !AllFinite(ones))
    Fail<InvalidOption>("`anisotropy` must be finite, and must not flatten any direction");
  return map;
}

}  // namespace

void CheckData(MatrixView sites, MatrixView values, const InterpolationOptions& options) {
  if (values.rows() != sites.rows() || values.cols() == 0)
    Fail("Expected the first axis of `d` to have length {}, with a value for each site.",
         sites.rows());
  if (options.skip_empty) {
    Matrix filled(values);
    std::ranges::replace_if(filled.flat(), [](double value) { return std::isnan(value); }, 0);
    RequireFinite(filled, "value");
  } else {
    RequireFinite(values, "value");
  }
  if (sites.empty()) Fail("interpolation needs at least one site, with at least one coordinate");
  RequireFinite(sites, "site");
  if (!options.errors.empty() && std::ssize(options.errors) != sites.rows())
    Fail<InvalidOption>("Expected `errors` to have shape ({},).", sites.rows());
  for (Index i = 0; i < std::ssize(options.errors); ++i) {
    const bool unused =
        std::ranges::all_of(values.Row(i), [](double value) { return std::isnan(value); });
    if (!unused && (options.errors[i] < 0 || !std::isfinite(options.errors[i])))
      Fail("row {}: the error must be finite and not negative; got {}", i, options.errors[i]);
  }
}

InterpolationOptions CheckedOptions(const Context& context, MatrixView sites,
                                    InterpolationOptions options) {
  if (options.auto_anisotropy) options.anisotropy = {};
  if (!options.anisotropy.empty())
    options.anisotropy = SquareMap(options.anisotropy, sites.cols(), options.lonlat);
  std::ranges::replace_if(options.errors, [](double error) { return !(error >= 0); }, 0);
  // Errors act only through some smoothing.
  options.auto_smoothing |= !options.errors.empty() && options.smoothing == Vector{0};
  if (options.auto_smoothing) options.smoothing = {0};
  options.auto_epsilon |= options.auto_kernel && !options.epsilon;
  if (options.smoothing.size() != 1 && std::ssize(options.smoothing) != sites.rows()) {
    Fail<InvalidOption>("Expected `smoothing` to be a scalar or have shape ({},).", sites.rows());
  }
  if (!std::ranges::all_of(options.smoothing,
                           [](double value) { return value >= 0 && std::isfinite(value); })) {
    Fail<InvalidOption>("`smoothing` must be finite and not negative");
  }
  if (ScalingPower(options.kernel) > 0 && !options.auto_kernel) options.auto_epsilon = false;
  if (!options.epsilon && !options.auto_epsilon && ScalingPower(options.kernel) == 0) {
    Fail<InvalidOption>(
        "`epsilon` must be specified, as a number or 'auto', if `kernel` is not one of linear, "
        "thin_plate_spline, cubic, quintic.");
  }
  options.epsilon = options.epsilon.value_or(1);
  if (!std::isnormal(*options.epsilon) || *options.epsilon < 0)
    Fail<InvalidOption>("`epsilon` must be a positive number");
  if (!std::isnormal(options.tolerance) || options.tolerance < 0)
    Fail<InvalidOption>("`tol` must be a positive number");

  if (options.degree.value_or(0) < -1) Fail<InvalidOption>("`degree` must be at least -1.");
  if (options.neighbors) options.neighbors = std::min(*options.neighbors, sites.rows());
  if (options.auto_kernel) return options;
  const int least = MinimumDegree(options.kernel);
  const int degree = options.degree.value_or(std::max(least, 0));
  options.degree = degree;
  if (degree > -1 && degree < least) {
    context.Note(
        Format("`degree` should not be below {} except -1 when `kernel` is '{}': the fit may "
               "not be unique, and smoothing may act oddly",
               least, kBasisNames[options.kernel]));
  }
  CheckCount(options, sites);
  return options;
}

void CheckCount(const InterpolationOptions& options, MatrixView sites) {
  const int degree = options.degree.value_or(0);
  const double needed = std::max(1.0, Monomials::Count(sites.cols(), degree));
  if (needed > std::min(options.neighbors.value_or(sites.rows()), sites.rows())) {
    Fail(
        "At least {} data points are required when `degree` is {} and the number of dimensions is "
        "{}.",
        needed, degree, sites.cols());
  }
}

Vector CheckedCells(std::span<const double> cells, Index axes) {
  if ((cells.size() != 1 && std::ssize(cells) != axes) ||
      !std::ranges::all_of(cells, [](double cell) { return cell > 0 && std::isfinite(cell); }))
    Fail<InvalidOption>("the cell must be one positive size, or one for each of {} axes", axes);
  Vector sizes(std::from_range, cells);
  sizes.resize(axes, cells[0]);
  return sizes;
}

Vector CheckedBounds(Vector bounds, Index axes, bool lonlat) {
  bool sound = std::ssize(bounds) == 2 * axes && AllFinite(AsRow(bounds));
  if (sound && lonlat && bounds[axes] < bounds[0]) bounds[axes] += 360;
  for (Index k = 0; sound && k < axes; ++k) sound = bounds[k] < bounds[axes + k];
  if (!sound) {
    Fail<InvalidOption>("the bounds must be {} numbers, {}, with each low edge below its high one",
                        2 * axes, std::array{"LOW,HIGH", "W,S,E,N", "W,S,LOW,E,N,HIGH"}[axes - 1]);
  }
  return bounds;
}

void RequireFinite(MatrixView matrix, std::string_view what) {
  if (AllFinite(matrix)) return;
  for (Index i = 0; i < matrix.rows(); ++i) {
    if (!AllFinite(matrix.Rows(i, 1)))
      Fail("row {}: the {} is NaN, masked or infinite; correct it or drop the row", i, what);
  }
}

}  // namespace rbfnet
