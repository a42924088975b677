// Spikes in the form that the kernels want. Vectors run across the centres, so one row wastes
// nothing.
#pragma once

#include "kernels/kernels.h"
#include "rbfnet/network/spikes.h"

namespace rbfnet {

/// The most that one scale's rates, each times the range of the centres, may add up to.
inline constexpr double kMostSpikeSpan = 600;

class SpikeLayer {
 public:
  /// @throws InvalidData past kMostSpikeSpan.
  SpikeLayer(const SpikeShape& shape, MatrixView centers);

  Index centers() const { return centers_; }
  Index width() const { return kernels::kSpikeChunk * CeilDiv(centers_, kernels::kSpikeChunk); }
  Index cost() const;

  /// Writes a row of width() for each point: height_s g_sj, and zero in the padding.
  void Activate(Index scale, MatrixView points, MutableView values) const;

  /// Adds to each point's outputs its values times the `weights`, as Padded gives them.
  void AddWeighted(MatrixView points, MatrixView weights, MutableView outputs) const;

  /// Writes sum_j pulls(i, j) * d distance_k / d x_k for each point i and input k. A code has no
  /// such derivative, and gets the sum of the pulls of the centres that differ from it.
  void SumBySide(Index scale, MatrixView points, MatrixView pulls, MutableView sums) const;

  /// The transpose of `weights`, with rows of width().
  Matrix Padded(MatrixView weights) const;

 private:
  struct Scale {
    std::vector<Index> axes;  // The inputs that it looks at: numbers, and then codes.
    Vector rates;             // Of each number.
    Vector low;               // The box of the centres.
    Vector high;
    Vector mismatches;  // The membership where a code differs.
    Matrix chunks;      // For each chunk of centres, a row for each axis and one of factors.

    void Place(MatrixView points, MutableView placed) const;
    MatrixView Chunk(Index n) const { return chunks.Rows(n * depth(), depth()); }
    Index depth() const { return std::ssize(axes) + 1; }
  };

  Index centers_;
  std::vector<Scale> scales_;
};

}  // namespace rbfnet
