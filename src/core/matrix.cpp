#include "rbfnet/core/matrix.h"

#include <sys/mman.h>

#include <cmath>
#include <memory>

namespace rbfnet {

void AdviseLargePages(void* data, std::size_t bytes) {
  constexpr std::size_t kLargePage = std::size_t{1} << 21U;
  if (bytes >= 2 * kLargePage && std::align(kLargePage, kLargePage, data, bytes) != nullptr)
    madvise(data, bytes, MADV_HUGEPAGE);
}

void Copy(MatrixView from, MutableView to) {
  assert(from.rows() == to.rows() && from.cols() == to.cols());
  for (Index i = 0; i < from.rows(); ++i) std::ranges::copy(from.Row(i), to.Row(i).begin());
}

void Fill(MutableView matrix, double value) {
  for (Index i = 0; i < matrix.rows(); ++i) std::ranges::fill(matrix.Row(i), value);
}

Matrix Transposed(MatrixView matrix) {
  Matrix result(matrix.cols(), matrix.rows());
  constexpr Index kStrip = 16;  // Whole cache lines are written before they are evicted.
  for (Index top = 0; top < matrix.rows(); top += kStrip) {
    const Index end = std::min(top + kStrip, matrix.rows());
    for (Index k = 0; k < matrix.cols(); ++k) {
      for (Index i = top; i < end; ++i) result(k, i) = matrix(i, k);
    }
  }
  return result;
}

void TakeRows(MatrixView matrix, std::span<const Index> rows, MutableView taken) {
  // Of a few columns, a call to copy each row would cost more than the copy.
  constexpr Index kFewColumns = 4;
  for (Index k = 0; matrix.cols() <= kFewColumns && k < matrix.cols(); ++k) {
    for (Index i = 0; i < taken.rows(); ++i) taken(i, k) = matrix(rows[i], k);
  }
  for (Index i = 0; matrix.cols() > kFewColumns && i < taken.rows(); ++i)
    std::ranges::copy(matrix.Row(rows[i]), taken.Row(i).begin());
}

Matrix TakeRows(MatrixView matrix, std::span<const Index> rows) {
  Matrix result(std::ssize(rows), matrix.cols());
  TakeRows(matrix, rows, result);
  return result;
}

Matrix SideBySide(MatrixView left, MatrixView right) {
  Matrix both(left.rows(), left.cols() + right.cols());
  Copy(left, both.Cols(0, left.cols()));
  Copy(right, both.Cols(left.cols(), right.cols()));
  return both;
}

bool AllFinite(MatrixView matrix) {
  if (matrix.stride() == matrix.cols()) matrix = {matrix.data(), 1, matrix.rows() * matrix.cols()};
  for (Index i = 0; i < matrix.rows(); ++i) {
    if (!std::ranges::all_of(matrix.Row(i), [](double x) { return std::isfinite(x); }))
      return false;
  }
  return true;
}

}  // namespace rbfnet
