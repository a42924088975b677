#include "rbfnet/meshes/isosurface.h"

#include "core/fail.h"
#include "core/numeric.h"
#include "interpolation/checks.h"
#include "meshes/cube_cases.h"
#include "meshes/following.h"
#include "spatial/neighbors.h"
#include "spatial/ordering.h"

namespace rbfnet {
namespace {

// A vertex keeps this share of its edge from both ends, so that no two coincide.
constexpr double kClearance = 1e-4;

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

// Makes one vertex for each crossed edge, however many cells share it.
class MeshBuilder {
 public:
  explicit MeshBuilder(const Lattice& lattice) : lattice_(lattice) {}

  void Add(const CrossedCell& cell) {
    for (const CubeTriangle& edges : TrianglesOfCube(cell.below)) {
      std::array<Index, 3> triangle = {};
      std::ranges::transform(edges, triangle.begin(), [&](CubeEdge edge) {
        return VertexOn(CornerOf(cell.place, edge.corner), static_cast<int>(edge.axis));
      });
      // Along the box's own edges, the caps of two faces meet at the same nodes.
      const auto [a, b, c] = triangle;
      if (a != b && b != c && c != a) mesh_.triangles.Append({triangle.data(), 1, 3});
    }
  }

  // A straight line between an edge's ends gives each vertex roughly, and the field there corrects
  // it.
  Mesh Finish() && {
    if (edges_.empty()) return {};
    const Matrix misses = lattice_.field()(Positions());
    for (Index n = 0; n < misses.rows(); ++n) edges_[n].Correct(misses(n, 0));
    mesh_.vertices = Positions();
    return std::move(mesh_);
  }

 private:
  static constexpr int kAtNode = 3;

  struct Edge {
    // A Newton step on the parabola through the three values, kept on the side where the root is.
    void Correct(double miss) {
      if (axis == kAtNode) return;
      const double slope =
          (miss - start) / share * (1 - share) + (end - miss) / (1 - share) * share;
      const auto [low, high] = (miss < 0) == (start < 0) ? std::pair(share, 1 - kClearance)
                                                         : std::pair(kClearance, share);
      if (const double next = share - miss / slope; next >= low && next <= high) share = next;
    }

    Place node;
    int axis;
    double start = 0;
    double end = 0;
    double share = 0;
  };

  // An edge that leaves the lattice has its vertex on the last node, so caps lie in the bounds'
  // faces.
  Index VertexOn(Place node, int axis) {
    if (node[axis] < 0 || node[axis] == lattice_.cells()[axis]) {
      node[axis] = std::max(node[axis], 0);
      axis = kAtNode;
    }
    const auto [entry, fresh] =
        vertices_.try_emplace(4 * Lattice::Key(node) + axis, std::ssize(edges_));
    if (fresh) {
      Edge& edge = edges_.emplace_back(node, axis);
      if (axis == kAtNode) return entry->second;
      edge.start = lattice_[node];
      ++node[axis];
      edge.end = lattice_[node];
      edge.share = std::clamp(edge.start / (edge.start - edge.end), kClearance, 1 - kClearance);
    }
    return entry->second;
  }

  Matrix Positions() const {
    Matrix positions(std::ssize(edges_), 3);
    for (Index n = 0; n < positions.rows(); ++n) {
      const Edge& edge = edges_[n];
      for (int k = 0; k < 3; ++k)
        positions(n, k) = lattice_.Coordinate(k, edge.node[k] + (k == edge.axis ? edge.share : 0));
    }
    return positions;
  }

  const Lattice& lattice_;
  std::unordered_map<std::uint64_t, Index> vertices_;
  std::vector<Edge> edges_;
  Mesh mesh_;
};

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
  MeshBuilder builder(lattice);
  for (const CrossedCell& crossed : FollowSurface(context, lattice, seeds, options.close))
    builder.Add(crossed);
  Mesh mesh = std::move(builder).Finish();
  if (mesh.triangles.empty())
    context.Note(
        Format("the mesh is empty: no cell within the bounds crosses the level {}", level));
  return mesh;
}

}  // namespace rbfnet
