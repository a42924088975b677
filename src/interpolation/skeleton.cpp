#include "interpolation/skeleton.h"

#include <map>
#include <mutex>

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
                                              {{8, 160}, {10, 272}, {12, 480}, {14, 720}}};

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
    ChebyshevBasis(basis_on_grid).AddMoments(mixing.Row(node), series.Row(node));
  Matrix from_moments = Transposed(series);
  for (Index n = 0; n < grid.rows(); ++n) {
    for (Index k = 0, rest = n; k < dimensions; ++k, rest /= size.order)
      Scale(from_moments.Row(n), (rest % size.order == 0 ? 1.0 : 2.0) / size.order);
  }
  return {size.order, TakeRows(grid, chosen.rows), std::move(from_moments)};
}

Matrix Recurrence(MatrixView points, Index axis, double center, double radius, Index order) {
  Matrix values(order, PaddedRows(points.rows()));
  for (Index i = 0; i < points.rows(); ++i) {
    values(0, i) = 1;
    values(1, i) = (points(i, axis) - center) / radius;
  }
  for (Index n = 2; n < order; ++n) {
    for (Index i = 0; i < values.cols(); ++i)
      values(n, i) = 2 * values(1, i) * values(n - 1, i) - values(n - 2, i);
  }
  return values;
}

}  // namespace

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
                               Index order)
    : first_(Recurrence(points, 0, center[0], radius, order)),
      rest_(points.cols() > 1 ? Recurrence(points, 1, center[1], radius, order)
                              : Matrix(1, first_.cols(), 1)) {
  if (points.cols() < 3) return;
  const Matrix third = Recurrence(points, 2, center[2], radius, order);
  Matrix products(order * order, first_.cols());
  for (Index n = 0; n < products.rows(); ++n)
    std::ranges::transform(third.Row(n / order), rest_.Row(n % order), products.Row(n).begin(),
                           std::multiplies<>());
  rest_ = std::move(products);
}

void ChebyshevBasis::AddMoments(std::span<const double> weights, std::span<double> moments) && {
  for (Index n = 0; n < first_.rows(); ++n)
    std::ranges::transform(weights, first_.Row(n), first_.Row(n).begin(), std::multiplies<>());
  Matrix sums(rest_.rows(), first_.rows());
  kernels::Best().dot_rows(rest_, first_, sums);
  AddScaled(1, sums.flat(), moments);
}

void ChebyshevBasis::AddValues(std::span<const double> coefficients,
                               std::span<double> values) const {
  Matrix partial(first_.rows(), first_.cols());
  kernels::Best().multiply_transposed({coefficients.data(), rest_.rows(), first_.rows()}, rest_,
                                      partial, kernels::Mode::kAssign);
  for (Index n = 0; n < first_.rows(); ++n) {
    for (Index i = 0; i < std::ssize(values); ++i) values[i] += partial(n, i) * first_(n, i);
  }
}

}  // namespace rbfnet
