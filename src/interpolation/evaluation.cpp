#include "interpolation/evaluation.h"

#include "interpolation/fast_sum.h"
#include "network/hidden_layer.h"

namespace rbfnet {
namespace {

constexpr Index kCheckedPoints = 64;

// To differentiate a box's series magnifies its error by about this.
constexpr double kLossPerOrder = 30;

// At each accuracy, a rough kernel's sum in three dimensions seldom does better.
constexpr std::array kErrorsInSpace = {1e-5, 3e-8, 1e-9};

// A fast sum is quickest only if each point has more pairs than about this.
bool WorthATree(Index sites, Index points, Index dimensions, Index outputs) {
  const double pairs_per_point = static_cast<double>(sites) * points / (sites + points);
  return sites > kAlwaysDense && dimensions <= 3 &&
         pairs_per_point > (dimensions == 3 ? 3000 : 700) * (outputs > 32 ? 4 : 1);
}

Matrix ByFastSum(const Context& context, const FastSum& sum, MatrixView coefficients, Index points,
                 const Partials& partials) {
  const Index outputs = coefficients.rows();
  Matrix result(points, partials.size() * outputs);
  ForEachPiece(outputs, FastSum::kOutputsAtOnce, [&](Index first, Index count) {
    const Matrix sums = sum(context, coefficients.Rows(first, count), partials);
    for (Index i = 0; i < points; ++i) {
      for (Index p = 0; p < partials.size(); ++p) {
        for (Index o = 0; o < count; ++o)
          result(i, p * outputs + first + o) = sums(p * count + o, i);
      }
    }
  });
  return result;
}

// For each output: its range over the sites' radius to the `order`, or what was found if that is
// more.
Vector Magnitudes(const System& system, MatrixView values, MatrixView found, int order) {
  const Bounds bounds = Bounds::Of(system.sites);
  Vector magnitudes(values.rows());
  for (Index o = 0; o < values.rows(); ++o)
    magnitudes[o] = Yardstick(values.Row(o)) / std::pow(bounds.Radius(bounds.Widest()), order);
  const Matrix by_column = Transposed(found);
  for (Index c = 0; c < found.cols(); ++c)
    magnitudes[c % values.rows()] =
        std::fmax(magnitudes[c % values.rows()], Yardstick(by_column.Row(c)));
  return magnitudes;
}

}  // namespace

Matrix EvaluateSolution(const Context& context, const Sites& sites, const Solution& solution,
                        MatrixView values, MatrixView points, const Partials& partials,
                        double roughness) {
  const System& system = sites.system();
  const auto directly = [&](MatrixView some) {
    return EvaluateDirectly(context, system, sites.tail(), solution, some, partials);
  };
  if (!WorthATree(system.size(), points.rows(), points.cols(), values.rows()))
    return directly(points);
  std::vector<Index> checked = Iota(kCheckedPoints);
  for (Index& row : checked) row = row * (points.rows() - 1) / (kCheckedPoints - 1);
  const Matrix expected = directly(TakeRows(points, checked));
  const Vector magnitudes = Magnitudes(system, values, expected, partials.order());
  // Direct sums carry the rounding that the fit's residual shows, so no more can be asked.
  const double share = std::max({sites.options().tolerance / 2, solution.residual, roughness});

  int accuracy = FastSum::UsualAccuracy(system.basis, system.sites);
  while (points.cols() == 3 && accuracy < kMaxAccuracy &&
         share < kErrorsInSpace[accuracy] / (IsRough(system.basis) ? 1 : 3))
    ++accuracy;
  while (accuracy <= kMaxAccuracy) {
    const FastSum sum(context, system.basis, system.sites, points, accuracy);
    if (sum.exact()) break;
    Matrix result = ByFastSum(context, sum, solution.coefficients, points.rows(), partials);
    sites.tail().Add(solution.polynomial, points, partials, result);
    double excess = 0;
    for (Index n = 0; n < kCheckedPoints; ++n) {
      for (Index c = 0; c < result.cols(); ++c) {
        if (std::isnan(expected(n, c))) continue;
        const double allowed =
            share * std::pow(kLossPerOrder, partials.order()) * magnitudes[c % values.rows()];
        excess = std::max(
            excess,
            std::fmin(std::abs(result(checked[n], c) - expected(n, c)) / allowed, kInfinity));
      }
    }
    if (excess <= 1) return result;
    accuracy = FastSum::NextAccuracy(accuracy, excess);
  }
  return directly(points);
}

}  // namespace rbfnet
