// Units in the form that the kernels want, evaluated a tile of rows at a time.
// Results are transposed: a row for each unit, a padded column for each point.
#pragma once

#include "core/scratch.h"
#include "kernels/kernels.h"
#include "rbfnet/network/network.h"

namespace rbfnet {

/// A tile of points and a chunk of units together fit the first-level cache.
inline constexpr Index kTileRows = 32;
inline constexpr Index kChunkUnits = 64;

constexpr Index PaddedRows(Index rows) { return kernels::Padded<double>(rows); }

/// Calls work(first, count) for consecutive pieces of [0, total).
void ForEachPiece(Index total, Index longest, const auto& work) {
  for (Index first = 0; first < total; first += longest)
    work(first, std::min(longest, total - first));
}

class HiddenLayer {
 public:
  explicit HiddenLayer(const Units& units);

  Index count() const { return coefficients_.rows(); }
  Index inputs() const { return std::ssize(origin_); }
  const Vector& origin() const { return origin_; }  ///< A point amid the centres.
  MatrixView coefficients() const { return coefficients_; }
  MatrixView offsets() const { return offsets_; }
  Index cost() const { return count() * (inputs() + 20); }

  /// Writes h, and d phi / d r^2 (over the same sum, if normalized) unless `slopes` is empty.
  void Activate(MatrixView points, MutableView activations, MutableView slopes = {}) const;

  /// Writes r^2.
  void Distances(MatrixView points, MutableView squares) const;

  /// h with a row for each point.
  void Activations(MatrixView points, MutableView rows) const;
  [[nodiscard]] Matrix Activations(const Context& context, MatrixView points) const;

  /// Up to kTileRows points, ready to meet any units.
  class Tile {
   public:
    Tile(const HiddenLayer& layer, MatrixView points);
    MatrixView points() const { return *points_; }
    Index width() const { return points_->cols(); }
    void Distances(Index first_unit, MutableView squares) const;

    /// phi, not yet divided by its sum.
    void Activate(Index first_unit, MutableView values, MutableView slopes = {}) const;

    /// The same for up to kChunkUnits chosen units.
    void Activate(std::span<const Index> units, MutableView values) const;

    /// Given those sums: if a point is so far that all its units vanished, scales
    /// them by the nearest one from now on, and returns true.
    bool Rescue(std::span<const double> sums);

   private:
    void Distances(MatrixView coefficients, MatrixView offsets, MutableView squares) const;

    void MultiplyGates(Index first_unit, MutableView values) const;

    Scratch<4096> points_;
    MatrixView given_;  // The points before they were packed.
    const HiddenLayer& layer_;
    std::array<double, kTileRows> shifts_ = {};
    bool shifted_ = false;
  };

 private:
  bool PackTied(const Units& units);
  void PackFree(const Units& units, std::span<const double> reach);

  Basis basis_;
  bool normalize_;
  std::vector<Index> axes_;  // The first input, and the others that some unit looks at.
  // A point enters the kernels as clamp(x - origin, limit) * input_scale.
  Vector origin_;
  Vector limit_;
  Vector input_scales_;
  // With offsets, r^2 = sum (coefficient * u - offset)^2. Without, it is the
  // product of the coefficients with [u, |u|^2, 1], which takes half the work.
  Matrix coefficients_;
  Matrix offsets_;
  std::vector<std::vector<Gate>> gates_;
};

}  // namespace rbfnet
