#include "rbfnet/meshes/isosurface.h"

#include "core/fail.h"
#include "core/numeric.h"
#include "interpolation/checks.h"
#include "meshes/triangles.h"
#include "spatial/neighbors.h"
#include "spatial/ordering.h"

namespace rbfnet {
namespace {

// Of the values' range. It moves the surface far less than flat triangles do.
constexpr double kRoughness = 1e-4;

std::vector<Index> SitesOnLevel(const Interpolant& field, double level) {
  std::vector<Index> rows = Iota(field.sites().rows());
  std::erase_if(rows, [&](Index i) { return field.values()(i, 0) != level; });
  return rows;
}

// Where a line from a site to one of its neighbours would cross the level. NaN if none does.
Matrix CrossingsBetweenSites(const Context& context, const Interpolant& field, double level) {
  constexpr Index kNeighbors = 7;
  const Matrix& sites = field.sites();
  const NeighborIndex index(sites);
  Matrix crossings(sites.rows(), 3, kNaN);
  context.ParallelRanges(sites.rows(), 300 * kNeighbors, [&](Index first, Index count) {
    std::vector<Neighbor> near;
    for (Index i = first; i < first + count; ++i) {
      index.Find(sites.Row(i), kNeighbors, near);
      for (const Neighbor& other : near) {
        const double share =
            (level - field.values()(i, 0)) / (field.values()(other.row, 0) - field.values()(i, 0));
        if (std::isnan(share) || share < 0 || share > 1) continue;
        for (Index k = 0; k < 3; ++k)
          crossings(i, k) = std::lerp(sites(i, k), sites(other.row, k), share);
        break;
      }
    }
  });
  return crossings;
}

// A scan's surface bulges past its points, and most of all over a hole.
Vector BoundsAround(MatrixView sites, std::span<const double> cell, bool scan) {
  const Bounds box = Bounds::Of(sites);
  Vector bounds(6);
  for (Index k = 0; k < 3; ++k) {
    const double margin = scan                ? 0.2 * box.Radius(box.Widest()) + cell[k]
                          : box.Radius(k) > 0 ? 0
                                              : cell[k];
    std::tie(bounds[k], bounds[3 + k]) = std::pair(box.low[k] - margin, box.high[k] + margin);
  }
  return bounds;
}

Place CellsWithin(std::span<const double> bounds, std::span<const double> cell) {
  Place cells;
  for (int k = 0; k < 3; ++k) {
    const double count = std::max(1.0, std::ceil((bounds[3 + k] - bounds[k]) / cell[k] - 1e-6));
    if (count > Lattice::kMostCells)
      Fail<TooLarge>(
          "the bounds are {:.3g} cells wide, and the limit is a million; pass a larger cell, or "
          "smaller bounds",
          count);
    cells[k] = static_cast<int>(count);
  }
  return cells;
}

}  // namespace

Mesh Isosurface(const Interpolant& field, const IsosurfaceOptions& options,
                const Context& context) {
  if (field.sites().cols() != 3 || field.values().cols() != 1) {
    Fail<InvalidOption>(
        "an isosurface needs three coordinates and one real value at each site; got {} and {}",
        field.sites().cols(), field.values().cols());
  }
  const double level = options.level;
  if (!std::isfinite(level)) Fail<InvalidOption>("the level must be a finite number");
  const Vector cell = CheckedCells(options.cell, 3);
  const std::vector<Index> on_level = SitesOnLevel(field, level);
  const bool scan = 4 * std::ssize(on_level) >= field.sites().rows();
  const Vector bounds = options.bounds.empty()
                            ? BoundsAround(field.sites(), cell, scan)
                            : CheckedBounds(options.bounds, 3, field.asked().lonlat);
  const auto less_level = [&](MatrixView points) {
    Matrix values = field.EvaluateRoughly(points, kRoughness, context);
    for (double& value : values.flat()) value -= level;
    return values;
  };
  Lattice lattice(less_level, bounds, CellsWithin(bounds, cell));
  const Matrix seeds =
      scan ? TakeRows(field.sites(), on_level) : CrossingsBetweenSites(context, field, level);
  Mesh mesh = TrianglesThrough(lattice, FollowSurface(context, lattice, seeds, options.close));
  if (mesh.triangles.empty())
    context.Note(
        Format("the mesh is empty: no cell within the bounds crosses the level {}", level));
  return mesh;
}

}  // namespace rbfnet
