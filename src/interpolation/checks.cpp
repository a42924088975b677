#include "interpolation/checks.h"

#include "basis/facts.h"
#include "core/fail.h"
#include "interpolation/direct_sum.h"
#include "interpolation/system.h"

namespace rbfnet {

InterpolationOptions CheckedOptions(const Context& context, MatrixView sites,
                                    InterpolationOptions options) {
  if (sites.empty()) Fail("interpolation needs at least one site, with at least one coordinate");
  RequireFinite(sites, "site");
  if (options.smoothing.size() != 1 && std::ssize(options.smoothing) != sites.rows()) {
    Fail<InvalidOption>("Expected `smoothing` to be a scalar or have shape ({},).", sites.rows());
  }
  if (!std::ranges::all_of(options.smoothing,
                           [](double value) { return value >= 0 && std::isfinite(value); })) {
    Fail<InvalidOption>("`smoothing` must be finite and not negative");
  }
  if (ScalingPower(options.kernel) > 0) options.auto_epsilon = false;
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

  const int least = MinimumDegree(options.kernel);
  const int degree = options.degree.value_or(std::max(least, 0));
  options.degree = degree;
  if (degree < -1) Fail<InvalidOption>("`degree` must be at least -1.");
  if (degree > -1 && degree < least) {
    context.Note(
        Format("`degree` should not be below {} except -1 when `kernel` is '{}': the fit may "
               "not be unique, and smoothing may act oddly",
               least, kBasisNames[options.kernel]));
  }
  if (options.neighbors) options.neighbors = std::min(*options.neighbors, sites.rows());
  const double needed = std::max(1.0, Monomials::Count(sites.cols(), degree));
  if (needed > options.neighbors.value_or(sites.rows())) {
    Fail(
        "At least {} data points are required when `degree` is {} and the number of dimensions is "
        "{}.",
        needed, degree, sites.cols());
  }
  return options;
}

void RequireFinite(MatrixView matrix, std::string_view what) {
  if (AllFinite(matrix)) return;
  for (Index i = 0; i < matrix.rows(); ++i) {
    if (!AllFinite(matrix.Rows(i, 1)))
      Fail("row {}: the {} is NaN, masked or infinite; correct it or drop the row", i, what);
  }
}

}  // namespace rbfnet
