#include "meshes/triangles.h"

#include "meshes/cube_cases.h"

namespace rbfnet {
namespace {

// A vertex keeps this share of its edge from both ends, so that no two coincide.
constexpr double kClearance = 1e-4;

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

Mesh TrianglesThrough(const Lattice& lattice, std::span<const CrossedCell> cells) {
  MeshBuilder builder(lattice);
  for (const CrossedCell& cell : cells) builder.Add(cell);
  return std::move(builder).Finish();
}

}  // namespace rbfnet
