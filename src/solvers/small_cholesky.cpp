#include "solvers/small_cholesky.h"

#include "kernels/kernels.h"

namespace rbfnet {
namespace {

// So many rows take all the finished ones in one product, and then each other in turn.
constexpr Index kRowsTogether = 16;

}  // namespace

bool FactorNegated(MutableView matrix) {
  const kernels::Kernels<double>& simd = kernels::Best();
  for (Index first = 0; first < matrix.rows(); first += kRowsTogether) {
    const Index count = std::min(kRowsTogether, matrix.rows() - first);
    const MutableView right = matrix.Cols(first, matrix.cols() - first);
    const MatrixView above = right.Rows(0, first);
    simd.multiply_transposed(above.Cols(0, count), above, right.Rows(first, count),
                             kernels::Mode::kAdd);
    for (Index n = 0; n < count; ++n) {
      const MutableView row = right.Rows(first + n, 1);
      const MatrixView between = right.Rows(first, n);
      simd.multiply_transposed(between.Cols(n, 1), between, row, kernels::Mode::kAdd);
      if (!(row(0, n) < 0)) return false;
      Fill(row.Cols(0, n), 0);
      Scale(row.Row(0), -1 / std::sqrt(-row(0, n)));
    }
  }
  return true;
}

Matrix LastColumnsOfInverse(MatrixView upper, Index count) {
  const Index size = upper.rows();
  Matrix columns(size, kernels::Padded<double>(count));
  const auto add = [&](Index first, Index rows, Index from, Index to) {
    kernels::Best().multiply(upper.Rows(first, rows).Cols(from, to - from),
                             columns.Rows(from, to - from), columns.Rows(first, rows),
                             kernels::Mode::kAdd);
  };
  for (Index n = 0; n < count; ++n) columns(size - count + n, n) = -1;
  for (Index end = size; end > 0; end -= kRowsTogether) {
    const Index first = std::max<Index>(0, end - kRowsTogether);
    add(first, end - first, end, size);
    for (Index i = end - 1; i >= first; --i) {
      add(i, 1, i + 1, end);
      Scale(columns.Row(i), -1 / upper(i, i));
    }
  }
  return columns;
}

}  // namespace rbfnet
