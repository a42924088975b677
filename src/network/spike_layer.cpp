#include "network/spike_layer.h"

#include <numbers>

#include "network/hidden_layer.h"

namespace rbfnet {
namespace {

using kernels::kSpikeChunk;

constexpr Index kSpikeRows = 16;
constexpr double kFarthestSpike = 1e100;

}  // namespace

// The kernel works in powers of two, and takes |a - b| as 2 max(a, b) - a - b, which saves a third
// of its work. So a number is doubled, and half the sum of them is the offset.
void SpikeLayer::Scale::Place(MatrixView points, MutableView placed) const {
  for (Index i = 0; i < points.rows(); ++i) {
    double sum = 0;
    for (Index n = 0; n < std::ssize(axes); ++n) {
      const double x = std::clamp(points(i, axes[n]), -kFarthestSpike, kFarthestSpike);
      placed(i, n) = n < std::ssize(factors) ? factors[n] * x : x;
      if (n < std::ssize(factors)) sum += placed(i, n);
    }
    placed(i, std::ssize(axes)) = sum / 2;
  }
}

SpikeLayer::SpikeLayer(const SpikeShape& shape, MatrixView centers) : centers_(centers.rows()) {
  for (Index s = 0; s < shape.scales(); ++s) {
    Scale& scale = scales_.emplace_back();
    for (const bool codes : {false, true}) {
      for (Index k = 0; k < centers.cols(); ++k) {
        if (shape.rates(s, k) == 0 || std::ranges::contains(shape.coded, k) != codes) continue;
        scale.axes.push_back(k);
        (codes ? scale.mismatches : scale.factors)
            .push_back((codes ? 1 : 2) * std::numbers::log2e * shape.rates(s, k));
      }
    }
    const Index last = scale.depth() - 1;
    Matrix placed(width(), scale.depth());
    scale.Place(centers, placed);
    const double height = std::log2(shape.heights[s]);
    for (Index j = 0; j < width(); ++j) placed(j, last) += j < centers_ ? height : -1e300;
    for (Index j = 0; j < width(); j += kSpikeChunk)
      scale.chunks.Append(Transposed(placed.Rows(j, kSpikeChunk)));
  }
}

Index SpikeLayer::cost() const {
  Index cost = 0;
  for (const Scale& scale : scales_) cost += centers_ * (scale.depth() + 20);
  return cost;
}

void SpikeLayer::Activate(MatrixView points, MutableView values) const {
  for (Index s = 0; s < std::ssize(scales_); ++s)
    Activate(s, points, values, s == 0 ? kernels::Mode::kAssign : kernels::Mode::kAdd);
}

void SpikeLayer::Activate(Index scale, MatrixView points, MutableView values,
                          kernels::Mode mode) const {
  const Scale& own = scales_[scale];
  ForEachPiece(points.rows(), kSpikeRows, [&](Index top, Index rows) {
    const Scratch<1024> placed(rows, own.depth());
    own.Place(points.Rows(top, rows), *placed);
    for (Index j = 0; j < width(); j += kSpikeChunk) {
      kernels::BestForSpikes().activate(*placed, own.Chunk(j / kSpikeChunk), own.mismatches,
                                        values.Rows(top, rows).Cols(j, kSpikeChunk), mode);
    }
  });
}

void SpikeLayer::SumBySide(Index scale, MatrixView points, MatrixView pulls,
                           MutableView sums) const {
  const Scale& own = scales_[scale];
  Matrix placed(points.rows(), own.depth());
  Matrix by_axis(points.rows(), std::ssize(own.axes));
  own.Place(points, placed);
  for (Index j = 0; j < width(); j += kSpikeChunk) {
    kernels::BestForSpikes().sum_by_side(placed, own.Chunk(j / kSpikeChunk),
                                         std::ssize(own.factors), pulls.Cols(j, kSpikeChunk),
                                         by_axis);
  }
  Fill(sums, 0);
  for (Index n = 0; n < by_axis.cols(); ++n) Copy(by_axis.Cols(n, 1), sums.Cols(own.axes[n], 1));
}

Matrix SpikeLayer::Padded(MatrixView weights) const {
  Matrix padded(weights.cols(), width());
  Copy(Transposed(weights), padded.Cols(0, centers_));
  return padded;
}

}  // namespace rbfnet
