#include "meshes/following.h"

#include <unordered_set>
#include <utility>

#include "core/format.h"
#include "core/numeric.h"
#include "meshes/cube_cases.h"

namespace rbfnet {
namespace {

using Close = IsosurfaceOptions::Close;

// The largest cells are all visited, and there are at most so many along an axis.
constexpr int kMostLargestCells = 32;

// The search among cells that are `stride` of the lattice's wide.
class Follower {
 public:
  Follower(Lattice& lattice, int stride, Close close)
      : lattice_(lattice), stride_(stride), close_(close) {
    for (int k = 0; k < 3; ++k) cells_[k] = static_cast<int>(CeilDiv(lattice.cells()[k], stride));
  }

  void SeedEverywhere() {
    for (int n = 0; n < cells_[0] * cells_[1] * cells_[2]; ++n)
      Seed({n % cells_[0], n / cells_[0] % cells_[1], n / cells_[0] / cells_[1]});
  }

  void SeedAt(std::span<const double> point) {
    Place cell;
    for (int k = 0; k < 3; ++k) {
      const double place = lattice_.PlaceOf(k, point[k]);
      if (std::isnan(place) || place < 0 || place >= lattice_.cells()[k]) return;
      cell[k] = static_cast<int>(place) / stride_;
    }
    Seed(cell);
  }

  void SeedHalvesOf(Place larger) {
    for (unsigned half = 0; half < 8; ++half) {
      Place cell = CornerOf({2 * larger[0], 2 * larger[1], 2 * larger[2]}, half);
      for (int k = 0; k < 3; ++k) {
        const bool outside = 2 * larger[k] >= cells_[k];
        cell[k] = std::clamp(cell[k], -1, cells_[k] - (outside ? 0 : 1));
      }
      Seed(cell);
    }
  }

  // In waves, each through the faces that the surface leaves the last one by.
  std::vector<CrossedCell> Follow(const Context& context) {
    std::vector<CrossedCell> crossed;
    while (!front_.empty()) {
      context.Poll();
      lattice_.EvaluateWanted();
      for (const Place cell : std::exchange(front_, {})) {
        const unsigned below = CornersBelow(cell);
        if (below == 0 || below == 255) continue;
        crossed.push_back({cell, below});
        for (unsigned face = 0; face < 6; ++face) {
          const unsigned corners = CornersOfFace(face / 2, face % 2);
          if ((below & corners) == 0 || (below & corners) == corners) continue;
          Place next = cell;
          next[face / 2] += face % 2 == 0 ? -1 : 1;
          Seed(next);
        }
      }
    }
    return crossed;
  }

 private:
  // The lattice's own node, unless this one is outside.
  std::optional<Place> NodeAt(Place corner) const {
    for (int k = 0; k < 3; ++k) {
      if (corner[k] < 0 || corner[k] > cells_[k]) return {};
      corner[k] = std::min(corner[k] * stride_, lattice_.cells()[k]);
    }
    return corner;
  }

  void Seed(Place cell) {
    if (close_ == Close::kNone && !(NodeAt(cell) && NodeAt(CornerOf(cell, 7)))) return;
    if (!seen_.insert(Lattice::Key(cell)).second) return;
    front_.push_back(cell);
    for (unsigned corner = 0; corner < 8; ++corner) {
      if (const std::optional<Place> node = NodeAt(CornerOf(cell, corner))) lattice_.Want(*node);
    }
  }

  // All that is outside counts as not solid.
  unsigned CornersBelow(Place cell) const {
    unsigned below = 0;
    for (unsigned corner = 0; corner < 8; ++corner) {
      const std::optional<Place> node = NodeAt(CornerOf(cell, corner));
      if (node ? lattice_[*node] < 0 : close_ == Close::kAbove) below |= 1U << corner;
    }
    return below;
  }

  Lattice& lattice_;
  int stride_;
  Close close_;
  Place cells_ = {};
  std::unordered_set<std::uint64_t> seen_;
  std::vector<Place> front_;
};

}  // namespace

std::vector<CrossedCell> FollowSurface(const Context& context, Lattice& lattice, MatrixView seeds,
                                       Close close) {
  int largest = 1;
  while (largest * kMostLargestCells < std::ranges::max(lattice.cells())) largest *= 2;
  std::vector<CrossedCell> crossed;
  for (int stride = largest; stride >= 1; stride /= 2) {
    context.Progress("following the surface", 1.0 / Square(2.0 * stride));
    Follower follower(lattice, stride, close);
    if (stride == largest) follower.SeedEverywhere();
    for (const CrossedCell& larger : crossed) follower.SeedHalvesOf(larger.place);
    for (Index n = 0; n < seeds.rows(); ++n) follower.SeedAt(seeds.Row(n));
    crossed = follower.Follow(context);
    const double foreseen = std::ssize(crossed) * Square<double>(stride);
    context.RequireMemory(1000 * foreseen, Format("a mesh of about {:.2g} triangles", 2 * foreseen),
                          "pass a larger cell, or smaller bounds");
  }
  return crossed;
}

}  // namespace rbfnet
