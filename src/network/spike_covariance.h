// Spikes in training: the covariance sum_s height_s g_s(x, z) between two sets of points.
#pragma once

#include "kernels/kernels.h"
#include "network/hidden_layer.h"
#include "rbfnet/network/spikes.h"

namespace rbfnet {

inline constexpr Index kSpikeScales = 2;

/// It works in T, and its values are shares of height(), so that none passes one.
template <class T>
class SpikeCovariance {
 public:
  using Pairs = kernels::SpikePairs<T>;

  explicit SpikeCovariance(const SpikeShape& shape);

  double height() const { return height_; }

  /// The inputs that have a rate, in the order of the kernels.
  const std::vector<Index>& axes() const { return axes_; }

  /// Points in the forms that the kernels want.
  BasicMatrix<T> AsRows(MatrixView points) const;
  BasicMatrix<T> AsColumns(MatrixView points) const;

  Pairs Between(View<const T> rows, View<const T> columns) const {
    return {rows, columns, numbers_, scales_};
  }

  /// Calls visit(first, pairs) on strips of rows that together cover the lower triangle of the
  /// points' own pairs.
  void ForEachStrip(MatrixView points, const auto& visit) const {
    const BasicMatrix<T> rows = AsRows(points);
    const BasicMatrix<T> columns = AsColumns(points);
    ForEachPiece(points.rows(), kStripRows, [&](Index first, Index count) {
      visit(first,
            Between(rows.Rows(first, count), columns.Cols(0, kernels::Padded<T>(first + count))));
    });
  }

  static constexpr Index kStripRows = 16;

 private:
  double height_;
  std::vector<Index> axes_;
  Index numbers_;
  BasicMatrix<T> scales_;
};

}  // namespace rbfnet
