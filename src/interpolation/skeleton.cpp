#include "interpolation/skeleton.h"

#include <map>
#include <mutex>
#include <utility>

#include "core/random.h"
#include "interpolation/direct_sum.h"
#include "interpolation/polynomial.h"
#include "linalg/dense.h"

namespace rbfnet {
namespace {

struct Size {
  Index order;
  Index nodes;
};

constexpr Size kSizes[3][kMaxAccuracy + 1] = {{{16, 16}, {20, 20}, {24, 24}, {32, 32}},
                                              {{16, 64}, {18, 88}, {22, 128}, {28, 200}},
                                              {{8, 160}, {10, 352}, {12, 528}, {14, 720}}};

// The polynomial part of a kernel must pass exactly, or the huge coefficients that cancel in it
// would not.
constexpr double kPolynomialWeight = 100;

constexpr Index kMostUnsketched = 300;

Matrix ChebyshevGrid(Index order, Index dimensions) {
  Matrix grid(std::lround(std::pow(order, dimensions)), dimensions);
  for (Index n = 0; n < grid.rows(); ++n) {
    for (Index k = 0, rest = n; k < dimensions; ++k, rest /= order)
      grid(n, k) = std::cos(std::numbers::pi * (rest % order + 0.5) / order);
  }
  return grid;
}

// On cubes around the box, most of them just where the far field begins.
Matrix ProxyPoints(Index count, Index dimensions) {
  constexpr std::array kShells = {3.0, 3.0, 3.0, 3.2, 3.6, 4.5, 7.0, 20.0};
  Random random(0);
  Matrix points(count, dimensions);
  for (Index n = 0; n < count; ++n) {
    for (double& value : points.Row(n)) value = 2 * random.Uniform() - 1;
    const Index face = n / std::ssize(kShells) % (2 * dimensions);
    points(n, face / 2) = face % 2 == 0 ? 1 : -1;
    Scale(points.Row(n),
          kShells[n % kShells.size()] * (dimensions == 1 ? 1 + random.Uniform() : 1));
  }
  return points;
}

// Random mixtures of many columns say nearly as much as they do, and pivoting on them is far
// quicker.
Matrix Sketch(const Context& context, MatrixView matrix, Index cols) {
  Random random(0);
  Matrix signs(matrix.cols(), cols);
  for (double& sign : signs.flat()) sign = (random.Uniform() < 0.5 ? 1 : -1) / std::sqrt(cols);
  return linalg::Product(context, matrix, signs);
}

Skeleton Build(const Context& context, Basis basis, Index dimensions, double radius, Size size) {
  const Matrix grid = ChebyshevGrid(size.order, dimensions);
  Matrix inside = grid;
  Matrix outside = ProxyPoints(PaddedRows(4 * size.nodes), dimensions);
  Scale(inside.flat(), radius);
  Scale(outside.flat(), radius);
  const Monomials polynomials(dimensions, std::max(2, ScalingPower(basis) - 1));
  Matrix fields(grid.rows(), outside.rows());
  KernelBlock(basis, inside, Columns(outside), fields);
  const double largest =
      std::max(std::ranges::max(fields.flat()), -std::ranges::min(fields.flat()));
  Scale(fields.flat(), ScalingPower(basis) > 0 ? std::pow(5.0, -ScalingPower(basis))
                                               : 1 / std::max(largest, 1e-6));
  Matrix exact = Transposed(polynomials.Evaluate(grid));
  Scale(exact.flat(), kPolynomialWeight);
  if (size.nodes > kMostUnsketched) fields = Sketch(context, fields, 3 * size.nodes / 2);
  const linalg::RowSkeleton chosen = linalg::ChooseRows(SideBySide(fields, exact), size.nodes);

  // On their grid the polynomials are orthogonal, so a node's cardinal function has a simple
  // series.
  const Vector origin(dimensions);
  const ChebyshevBasis basis_on_grid(grid, origin, 1, size.order);
  Matrix series(chosen.mixing.cols(), grid.rows());
  const Matrix mixing = Transposed(chosen.mixing);
  for (Index node = 0; node < series.rows(); ++node)
    basis_on_grid.AddMoments(mixing.Row(node), series.Row(node));
  Matrix from_moments = Transposed(series);
  for (Index n = 0; n < grid.rows(); ++n) {
    for (Index k = 0, rest = n; k < dimensions; ++k, rest /= size.order)
      Scale(from_moments.Row(n), (rest % size.order == 0 ? 1.0 : 2.0) / size.order);
  }
  return {size.order, TakeRows(grid, chosen.rows), std::move(from_moments)};
}

// T(n) = 2 x T(n - 1) - T(n - 2), and its m-th derivative has 2 m times the last one's T(n - 1)
// more.
Matrix Recurrence(MatrixView points, int axis, std::span<const double> center, double radius,
                  Index order, const Partial& partial) {
  if (axis >= points.cols()) return {1, PaddedRows(points.rows()), 1};
  const Index count = points.rows();
  Vector twice_x(count);
  for (Index i = 0; i < count; ++i) twice_x[i] = 2 / radius * (points(i, axis) - center[axis]);
  Matrix values;
  for (Index m = 0; m <= std::ranges::count(partial, axis); ++m) {
    const Matrix lower = std::exchange(values, Matrix(order, PaddedRows(count)));
    for (Index i = 0; i < count; ++i) {
      values(0, i) = m == 0 ? 1 : 0;
      values(1, i) = m == 0 ? twice_x[i] / 2 : m == 1 ? 1 / radius : 0;
    }
    for (Index n = 2; n < order; ++n) {
      double* const row = &values(n, 0);
      const double* const last = &values(n - 1, 0);
      const double* const before = &values(n - 2, 0);
      for (Index i = 0; i < count; ++i) row[i] = twice_x[i] * last[i] - before[i];
      if (m > 0) AddScaled(2 * m / radius, lower.Row(n - 1), values.Row(n));
    }
  }
  return values;
}

}  // namespace

Index Skeleton::NodeCount(Index dimensions, int accuracy) {
  return kSizes[dimensions - 1][accuracy].nodes;
}

std::shared_ptr<const Skeleton> Skeleton::For(const Context& context, Basis basis, Index dimensions,
                                              double radius, int accuracy) {
  const Size size = kSizes[dimensions - 1][accuracy];
  if (ScalingPower(basis) == 0)
    return std::make_shared<Skeleton>(Build(context, basis, dimensions, radius, size));
  // One skeleton serves a scale-free kernel at every size, in every fit.
  static std::mutex mutex;
  static std::map<std::tuple<Basis, Index, int>, std::shared_ptr<const Skeleton>> known;
  const std::tuple key(basis, dimensions, accuracy);
  if (const std::scoped_lock lock(mutex); known.contains(key)) return known.at(key);
  auto skeleton = std::make_shared<const Skeleton>(Build(context, basis, dimensions, 1, size));
  const std::scoped_lock lock(mutex);
  return known[key] = skeleton;
}

ChebyshevBasis::ChebyshevBasis(MatrixView points, std::span<const double> center, double radius,
                               Index order, const Partial& partial)
    : first_(Recurrence(points, 0, center, radius, order, partial)),
      second_(Recurrence(points, 1, center, radius, order, partial)),
      third_(Recurrence(points, 2, center, radius, order, partial)) {}

// Both go a slice at a time, for one polynomial along the third axis, which stays in the cache.
void ChebyshevBasis::AddMoments(std::span<const double> weights, std::span<double> moments) const {
  Vector factors(weights.size());
  Matrix weighted(second_.rows(), second_.cols());
  Matrix slice(second_.rows(), first_.rows());
  for (Index n = 0; n < third_.rows(); ++n) {
    std::ranges::transform(weights, third_.Row(n), factors.begin(), std::multiplies<>());
    for (Index m = 0; m < second_.rows(); ++m)
      std::ranges::transform(factors, second_.Row(m), weighted.Row(m).begin(), std::multiplies<>());
    kernels::Best().dot_rows(weighted, first_, slice);
    AddScaled(1, slice.flat(), moments.subspan(n * slice.flat().size()));
  }
}

void ChebyshevBasis::AddValues(std::span<const double> coefficients,
                               std::span<double> values) const {
  const MatrixView slices(coefficients.data(), third_.rows() * second_.rows(), first_.rows());
  Matrix inner(second_.rows(), second_.cols());
  for (Index n = 0; n < third_.rows(); ++n) {
    kernels::Best().multiply(slices.Rows(n * inner.rows(), inner.rows()), first_, inner,
                             kernels::Mode::kAssign);
    for (Index m = 0; m < inner.rows(); ++m) {
      for (Index i = 0; i < std::ssize(values); ++i)
        values[i] += inner(m, i) * second_(m, i) * third_(n, i);
    }
  }
}

}  // namespace rbfnet
