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
  for (Index i = 0; i < matrix.rows(); ++i) {
    for (Index k = 0; k < matrix.cols(); ++k) result(k, i) = matrix(i, k);
  }
  return result;
}

Matrix TakeRows(MatrixView matrix, std::span<const Index> rows) {
  Matrix result(std::ssize(rows), matrix.cols());
  for (Index i = 0; i < result.rows(); ++i) Copy(matrix.Rows(rows[i], 1), result.Rows(i, 1));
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
