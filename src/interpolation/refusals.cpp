#include "interpolation/refusals.h"

#include "core/fail.h"
#include "core/numeric.h"
#include "spatial/levels.h"

namespace rbfnet {
namespace {

// The most that rounding can have moved a coordinate, as far as its digits show.
double RoundingOf(MatrixView sites, Index axis, double low, double high) {
  const auto all = [&](const auto& holds) {
    for (Index i = 0; i < sites.rows(); ++i) {
      if (!holds(sites(i, axis))) return false;
    }
    return true;
  };
  // A coordinate with few steps across its range is a design, and is exact.
  constexpr double kLeastSteps = 1000;
  const double largest = std::max(-low, high);
  const double range = high - low;
  double rounding = 0;
  if (largest < 1e38 && all([](double x) { return static_cast<float>(x) == x; })) {
    const double step = largest * std::numeric_limits<float>::epsilon();
    const bool constant = range <= 4 * step && step < 0.01;
    if (constant || range >= kLeastSteps / 5 * step) rounding = step / 2;
  }
  for (int decimals = 0; decimals < 13; ++decimals) {
    const double scale = std::pow(10.0, decimals);
    if (range * scale < 0.5 || largest * scale > 1e13) continue;
    if (!all([&](double x) { return std::abs(x * scale - std::round(x * scale)) < 1e-3; }))
      continue;
    return decimals > 0 && range * scale >= kLeastSteps ? std::max(rounding, 0.5 / scale)
                                                        : rounding;
  }
  return rounding;
}

struct Clash {
  Index a = 0;
  Index b = 0;
  double distance = kInfinity;
};

// The closest two neighbours whose values differ by enough to explain the residual.
Clash ClosestClash(const Levels& levels, MatrixView values, double residual) {
  Vector enough(values.rows());
  for (Index o = 0; o < values.rows(); ++o)
    enough[o] = std::min(residual / 4, kWorstResidual) * Yardstick(values.Row(o));
  Clash closest;
  std::vector<Neighbor> found;
  for (Index i = 0; i < values.cols(); ++i) {
    levels.Find(levels.points().Row(i), {.own = i}, found);
    if (found.empty() || found[0].square >= Square(closest.distance)) continue;
    for (Index o = 0; o < values.rows(); ++o) {
      if (std::abs(values(o, i) - values(o, found[0].row)) > enough[o])
        closest = {i, found[0].row, std::sqrt(found[0].square)};
    }
  }
  return closest;
}

// Never one that was passed already.
std::string Remedies(const InterpolationOptions& options, bool too_flat) {
  std::vector<std::string> remedies;
  if (too_flat)
    remedies.emplace_back(options.auto_epsilon ? "a large number for epsilon"
                                               : "a larger epsilon or epsilon='auto'");
  remedies.emplace_back(options.auto_smoothing ? "a number for the smoothing" : "smoothing='auto'");
  if (!IsRough(options.kernel)) remedies.emplace_back("a less smooth kernel such as 'linear'");
  return "Pass " + Join(remedies, ", or ");
}

}  // namespace

void RequireFullRank(const System& system, const Tail& tail, std::span<const double> rounding) {
  if (tail.rank() == tail.count()) return;
  const Index flat = Tail(system.sites, 1, rounding).rank() - 1;
  const std::string shape = flat == system.sites.cols() ? "on one curve or surface of that degree"
                            : flat == 0                 ? "at one point"
                            : flat == 1                 ? "on a line"
                                                        : "in a plane";
  Fail<IllPosed>(
      "Singular matrix: the matrix of monomials at the sites does not have full column rank "
      "({}/{}), because the sites lie {}, to within rounding. Give them in fewer coordinates, or "
      "pass a lower `degree`{}",
      tail.rank(), tail.count(), shape,
      MinimumDegree(system.basis) > 0 ? ", as with kernel='linear'" : "");
}

void RequireMoreThanRounding(const Sites& sites) {
  const System& system = sites.system();
  if (system.degree < 1) return;
  const Bounds bounds = Bounds::Of(sites.given());
  Vector rounding = system.rounding;
  for (Index k = 0; k < std::ssize(rounding); ++k)
    rounding[k] = std::max(
        rounding[k], sites.scale() * RoundingOf(sites.given(), k, bounds.low[k], bounds.high[k]));
  if (rounding != system.rounding)
    RequireFullRank(system, Tail(system.sites, 1, rounding), rounding);
}

void FailToFit(const Sites& sites, MatrixView values, double residual) {
  const Levels levels(sites.system().sites);
  const std::string miss =
      Format("Singular matrix: the fit would miss a value by {:.2g} of their range", residual);
  if (const Clash clash = ClosestClash(levels, values, residual);
      values.cols() > 1 && clash.distance <= 1e-3 * levels.Spacing(0)) {
    const auto [a, b] = std::minmax({sites.RowOf(clash.a), sites.RowOf(clash.b)});
    Fail<IllPosed>(
        "{}, because sites are too close for their values: rows {} and {} are {:.3g} apart. {}",
        miss, sites.Label(a), sites.Label(b),
        std::sqrt(SquaredDistance(sites.given().Row(a), sites.given().Row(b))),
        Remedies(sites.options(), false));
  }
  const bool too_flat = ScalingPower(sites.system().basis) == 0;
  Fail<IllPosed>(
      "{}, because {}. {}", miss,
      too_flat ? "epsilon is too small: the kernel is too flat for these sites"
               : "the values are too rough for so smooth a kernel, where the sites are densest",
      Remedies(sites.options(), too_flat));
}

}  // namespace rbfnet
