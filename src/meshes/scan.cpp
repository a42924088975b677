#include "rbfnet/meshes/scan.h"

#include "core/fail.h"
#include "core/numeric.h"
#include "interpolation/checks.h"
#include "spatial/neighbors.h"
#include "spatial/ordering.h"

namespace rbfnet {
namespace {

constexpr Index kScanNeighbors = 20;

Matrix UnitNormals(MatrixView normals) {
  Matrix units(normals.rows(), normals.cols());
  for (Index i = 0; i < normals.rows(); ++i) {
    const double length = std::sqrt(Dot(normals.Row(i), normals.Row(i)));
    if (std::isinf(length))
      Fail("row {}: the normal is infinite; correct it, or give zero if it is unknown", i);
    if (length > 0) AddScaled(1 / length, normals.Row(i), units.Row(i));
  }
  if (std::ranges::count(units.flat(), 0) == std::ssize(units.flat()))
    Fail("every normal is zero or missing; give at least one, to say which side is outside");
  return units;
}

// How far a point may step out and in.
struct Steps {
  // A step stays well nearer to its own tangent plane than to that of any neighbour which faces
  // another way. In a thin plate that is a fifth of the thickness, however sparse the points.
  static Steps At(Index i, MatrixView points, MatrixView normals, std::span<const Neighbor> near) {
    const double usual = std::sqrt(near.back().square) / 4;
    Steps steps{usual, usual};
    for (const auto [square, j] : near) {
      const double alike = Dot(normals.Row(i), normals.Row(j));
      if (alike > 0.5 || square == 0) continue;
      double height = 0;  // Over the neighbour's plane.
      for (Index k = 0; k < points.cols(); ++k)
        height += normals(j, k) * (points(i, k) - points(j, k));
      if (height == 0) continue;
      double& step = height > 0 ? steps.out : steps.in;
      step = std::min(step, 0.4 * std::abs(height) / (1 - alike));
      steps.facing_away += alike < -0.5 && Square(height) < 0.01 * square ? 1 : 0;
    }
    // A long step on one side alone would pinch a thin part, and a tiny one only strains the solve.
    const double shorter = std::min(steps.out, steps.in);
    for (double* step : {&steps.out, &steps.in})
      *step = shorter < 1e-3 * usual ? 0 : std::min(*step, 2 * shorter);
    return steps;
  }

  double out = 0;
  double in = 0;
  Index facing_away = 0;  // Neighbours that seem to be on the same sheet, with the opposite normal.
};

}  // namespace

SignedDistances SignedDistances::Around(MatrixView points, MatrixView normals,
                                        const Context& context) {
  const Index count = points.rows();
  if (normals.rows() != count || normals.cols() != points.cols())
    Fail("Expected `normals` to have the shape of `points`, ({}, {}).", count, points.cols());
  if (count < 2 || points.cols() < 2)
    Fail("a surface needs at least two points, with at least two coordinates");
  RequireFinite(points, "point");
  const Matrix units = UnitNormals(normals);
  SignedDistances result{{}, Matrix(3 * count, 1)};
  for (int copy = 0; copy < 3; ++copy) result.sites.Append(points);

  const NeighborIndex index(points);
  const std::vector<Index> order = SpatialOrder(points);
  std::vector<char> doubtful(count);
  context.ParallelRanges(count, 200 * kScanNeighbors, [&](Index first, Index size) {
    std::vector<Neighbor> near;
    for (const Index i : std::span(order).subspan(first, size)) {
      if (Dot(units.Row(i), units.Row(i)) == 0) continue;
      index.Find(points.Row(i), std::clamp<Index>(count / 8, 2, kScanNeighbors), near);
      const Steps steps = Steps::At(i, points, units, near);
      doubtful[i] = 4 * steps.facing_away > std::ssize(near) ? 1 : 0;
      for (const auto& [row, step] :
           {std::pair(count + i, steps.out), {2 * count + i, -steps.in}}) {
        AddScaled(step, units.Row(i), result.sites.Row(row));
        result.values(row, 0) = step;
      }
    }
  });
  if (const Index doubts = std::ranges::count(doubtful, 1); 4 * doubts > count) {
    context.Note(
        Format("{} of {} normals oppose those beside them; unless the part is far thinner than the "
               "points' spacing, turn them all outward first",
               doubts, count));
  }
  return result;
}

}  // namespace rbfnet
