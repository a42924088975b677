#include "network/spike_layer.h"

#include "core/fail.h"
#include "network/hidden_layer.h"

namespace rbfnet {
namespace {

using kernels::kSpikeChunk;

constexpr Index kSpikeRows = 16;

}  // namespace

// With u = rate * x measured from the middle of the box, and v likewise for a centre,
//
//   exp(-|u - v|) = exp(-u) exp(-v) min(exp(2u), exp(2v))
//
// so the exponentials are taken once for a point and once for a centre, and a pair costs only a
// minimum and a product for each axis. A point outside the box is moved to its edge, and the way
// there joins its factor.
void SpikeLayer::Scale::Place(MatrixView points, MutableView placed) const {
  for (Index i = 0; i < points.rows(); ++i) {
    double exponent = 0;
    for (Index n = 0; n < std::ssize(axes); ++n) {
      const double x = placed(i, n) = points(i, axes[n]);
      if (n >= std::ssize(rates)) continue;
      const double within = std::clamp(x, low[n], high[n]);
      const double u = rates[n] * (within - (low[n] + high[n]) / 2);
      placed(i, n) = std::exp(2 * u);
      exponent -= u + rates[n] * std::abs(x - within);
    }
    placed(i, std::ssize(axes)) = std::exp(exponent);
  }
}

SpikeLayer::SpikeLayer(const SpikeShape& shape, MatrixView centers) : centers_(centers.rows()) {
  const Matrix by_input = Transposed(centers);
  for (Index s = 0; s < shape.scales(); ++s) {
    Scale& scale = scales_.emplace_back();
    double span = 0;
    for (Index k = 0; k < centers.cols(); ++k) {
      if (shape.rates(s, k) == 0 || std::ranges::contains(shape.coded, k)) continue;
      const auto [low, high] = std::ranges::minmax(by_input.Row(k));
      scale.axes.push_back(k);
      scale.rates.push_back(shape.rates(s, k));
      scale.low.push_back(low);
      scale.high.push_back(high);
      span += shape.rates(s, k) * (high - low);
    }
    if (!(span <= 1.01 * kMostSpikeSpan)) Fail("a network's spikes are too narrow for their range");
    for (const Index k : shape.coded) {
      scale.axes.push_back(k);
      scale.mismatches.push_back(std::exp(-shape.rates(s, k)));
    }
    Matrix placed(width(), scale.depth());
    scale.Place(centers, placed);
    for (Index j = 0; j < centers_; ++j) placed(j, scale.depth() - 1) *= shape.heights[s];
    for (Index j = 0; j < width(); j += kSpikeChunk)
      scale.chunks.Append(Transposed(placed.Rows(j, kSpikeChunk)));
  }
}

Index SpikeLayer::cost() const {
  Index cost = 0;
  for (const Scale& scale : scales_) cost += centers_ * (scale.depth() + 4);
  return cost;
}

// A few rows meet a few chunks at a time, so that their values never leave the nearest cache.
void SpikeLayer::AddWeighted(MatrixView points, MatrixView weights, MutableView outputs) const {
  constexpr Index kRows = 8;
  constexpr Index kCenters = 4 * kSpikeChunk;
  const Scratch<kRows * kCenters> values(kRows, kCenters);
  const Scratch<1024> sums(kRows, outputs.cols());
  const Scratch<2048> placed(kRows * std::ssize(scales_), points.cols() + 1);
  ForEachPiece(points.rows(), kRows, [&](Index top, Index rows) {
    const auto placed_for = [&](Index s) {
      return placed->Rows(s * kRows, rows).Cols(0, scales_[s].depth());
    };
    for (Index s = 0; s < std::ssize(scales_); ++s)
      scales_[s].Place(points.Rows(top, rows), placed_for(s));
    ForEachPiece(width(), kCenters, [&](Index first, Index count) {
      const MutableView tile = values->Rows(0, rows).Cols(0, count);
      for (Index s = 0; s < std::ssize(scales_); ++s) {
        for (Index j = 0; j < count; j += kSpikeChunk) {
          kernels::BestForSpikes().activate(
              placed_for(s), scales_[s].Chunk((first + j) / kSpikeChunk), scales_[s].mismatches,
              tile.Cols(j, kSpikeChunk), s == 0 ? kernels::Mode::kAssign : kernels::Mode::kAdd);
        }
      }
      kernels::Best().dot_rows(tile, weights.Cols(first, count), sums->Rows(0, rows));
      for (Index i = 0; i < rows; ++i) AddScaled(1, sums->Row(i), outputs.Row(top + i));
    });
  });
}

void SpikeLayer::Activate(Index scale, MatrixView points, MutableView values) const {
  const Scale& own = scales_[scale];
  ForEachPiece(points.rows(), kSpikeRows, [&](Index top, Index rows) {
    const Scratch<1024> placed(rows, own.depth());
    own.Place(points.Rows(top, rows), *placed);
    for (Index j = 0; j < width(); j += kSpikeChunk) {
      kernels::BestForSpikes().activate(*placed, own.Chunk(j / kSpikeChunk), own.mismatches,
                                        values.Rows(top, rows).Cols(j, kSpikeChunk),
                                        kernels::Mode::kAssign);
    }
  });
}

void SpikeLayer::SumBySide(Index scale, MatrixView points, MatrixView pulls,
                           MutableView sums) const {
  const Scale& own = scales_[scale];
  Matrix placed(points.rows(), own.depth());
  Matrix by_axis(points.rows(), std::ssize(own.axes));
  own.Place(points, placed);
  for (Index i = 0; i < points.rows(); ++i) {
    // A point beyond the box must not tie with the centres on its edge.
    for (Index n = 0; n < std::ssize(own.rates); ++n) {
      const double x = points(i, own.axes[n]);
      placed(i, n) *= x < own.low[n] ? 0.5 : x > own.high[n] ? 2 : 1;
    }
  }
  for (Index j = 0; j < width(); j += kSpikeChunk) {
    kernels::BestForSpikes().sum_by_side(placed, own.Chunk(j / kSpikeChunk), std::ssize(own.rates),
                                         pulls.Cols(j, kSpikeChunk), by_axis);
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
