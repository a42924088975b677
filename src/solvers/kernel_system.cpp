#include "solvers/kernel_system.h"

#include "network/hidden_layer.h"
#include "solvers/small_cholesky.h"

namespace rbfnet {

namespace {

// Leaves L in the lower triangle of a padded matrix.
bool FactorInPlace(const Context& context, Matrix& matrix) {
  constexpr Index kMostForSmall = 600;
  const Index size = matrix.rows();
  if (size > kMostForSmall) return linalg::Cholesky(context, matrix.Cols(0, size));
  Scale(matrix.flat(), -1);
  if (!FactorNegated(matrix)) return false;
  for (Index i = 0; i < size; ++i) {
    for (Index j = 0; j < i; ++j) matrix(i, j) = matrix(j, i);
  }
  return true;
}

}  // namespace

// With E = I - Q'Q, the matrix that is factored is E K E + filler Q'Q = K - W'Q - Q'W.
KernelSystem::KernelSystem(const Context& context, Matrix trend, const Rows& kernel, Method method)
    : trend_(std::move(trend)), trend_kernel_(trend_.rows(), size()) {
  using linalg::AddProduct;
  using linalg::Transpose;
  const Matrix& q = trend_;
  Matrix padded(size(), PaddedRows(size()));
  const MutableView matrix = padded.Cols(0, size());
  context.ParallelRanges(size(), 20 * size(), [&](Index first, Index count) {
    kernel(first, padded.Rows(first, count));
    AddProduct(q, Transpose(matrix.Rows(first, count)), trend_kernel_.Cols(first, count));
  });
  trend_gram_ = linalg::Product(trend_kernel_, Transpose(q));
  double trace = 0;
  for (Index i = 0; i < size(); ++i) trace += matrix(i, i) - (i < q.rows() ? trend_gram_(i, i) : 0);
  filler_ = freedom() > 0 && trace != 0 ? std::abs(trace) / size() : 1;
  Matrix inner = trend_gram_;
  for (Index t = 0; t < q.rows(); ++t) inner(t, t) += filler_;
  Matrix w = trend_kernel_;
  AddProduct(inner, q, w, -0.5);

  Matrix left = w;
  Matrix right = q;
  left.Append(q);
  right.Append(w);
  context.ParallelRanges(size(), 20 * size(), [&](Index first, Index count) {
    AddProduct(Transpose(left.Cols(first, count)), right, matrix.Rows(first, count), -1);
  });
  if (method == Method::kLu) {
    lu_.emplace(Matrix(matrix));
  } else if (FactorInPlace(context, padded)) {
    factor_ = std::move(padded);
  }
}

void KernelSystem::RemoveTrend(MutableView rows) const {
  linalg::AddProduct(linalg::Product(rows, linalg::Transpose(trend_)), trend_, rows, -1);
}

void KernelSystem::Solve(MutableView rows) const {
  RemoveTrend(rows);
  if (lu_) {
    lu_->Solve(rows);
  } else {
    linalg::SolveCholesky(lower(), rows);
  }
  RemoveTrend(rows);
}

Matrix KernelSystem::Trend(MatrixView values, MatrixView coefficients) const {
  Matrix trend = linalg::Product(values, linalg::Transpose(trend_));
  linalg::AddProduct(coefficients, linalg::Transpose(trend_kernel_), trend, -1);
  return trend;
}

Matrix KernelSystem::Precision() const {
  Matrix inverse = lu_ ? Matrix(size(), size()) : linalg::InverseFromCholesky(Matrix(lower()));
  for (Index i = 0; lu_ && i < size(); ++i) inverse(i, i) = 1;
  if (lu_) lu_->Solve(inverse);
  linalg::AddProduct(linalg::Transpose(trend_), trend_, inverse, -1 / filler_);
  return inverse;
}

double KernelSystem::LogDeterminant() const {
  double sum = 0;
  for (Index i = 0; i < size(); ++i) sum += std::log(factor_(i, i));
  return 2 * sum - trend_.rows() * std::log(filler_);
}

// The weights u = Q' q reproduce the trend at a point, and explain 2 u'k - u'K u. The best
// correction that leaves the trend alone explains |L^-1 E (k - K u)|^2 more.
Vector KernelSystem::ExplainedVariances(Matrix kernels, MatrixView trends) const {
  Matrix along = linalg::Product(kernels, linalg::Transpose(trend_));
  linalg::AddProduct(trends, trend_gram_, along, -0.5);
  linalg::AddProduct(trends, trend_kernel_, kernels, -1);
  RemoveTrend(kernels);
  linalg::SolveLower(lower(), kernels);
  Vector explained(kernels.rows());
  for (Index i = 0; i < kernels.rows(); ++i)
    explained[i] = 2 * Dot(trends.Row(i), along.Row(i)) + Dot(kernels.Row(i), kernels.Row(i));
  return explained;
}

}  // namespace rbfnet
