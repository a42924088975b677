#include "interpolation/dense_solver.h"

#include "core/format.h"
#include "interpolation/direct_sum.h"

namespace rbfnet {

using linalg::AddProduct;
using linalg::Product;
using linalg::Transpose;

DenseSolver::DenseSolver(const Context& context, const System& system, const Tail& tail)
    : system_(system), tail_(tail) {
  context.RequireMemory(16.0 * Square(system.size()),
                        Format("a dense solve on {} sites", system.size()),
                        "pass neighbors=50 to solve around each query instead");
  if (system.degree >= MinimumDegree(system.basis)) {
    cholesky_ = Projected(context);
    if (linalg::Cholesky(context, cholesky_.Cols(0, system.size()))) return;
    cholesky_ = {};
  }
  lu_.emplace(Matrix(Projected(context).Cols(0, system.size())));
}

// With Q the tail's basis and E = I - Q'Q, this is E A E + filler Q'Q = A - W'Q - Q'W. Its rows are
// padded.
Matrix DenseSolver::Projected(const Context& context) {
  const Index size = system_.size();
  const Matrix& q = tail_.basis();
  const Matrix columns = Columns(system_.sites);
  Matrix padded(size, columns.cols());
  const MutableView matrix = padded.Cols(0, size);
  Matrix w(q.rows(), size);
  context.ParallelRanges(size, 20 * size, [&](Index first, Index count) {
    KernelBlock(system_.basis, system_.sites.Rows(first, count), columns,
                padded.Rows(first, count));
    for (Index i = first; i < first + count; ++i) matrix(i, i) += system_.smoothing[i];
    AddProduct(q, Transpose(matrix.Rows(first, count)), w.Cols(first, count));
  });
  Matrix inner = Product(w, Transpose(q));
  double trace = 0;
  for (Index i = 0; i < size; ++i) trace += matrix(i, i) - (i < q.rows() ? inner(i, i) : 0);
  filler_ = size > q.rows() && trace != 0 ? std::abs(trace) / size : 1;
  for (Index t = 0; t < q.rows(); ++t) inner(t, t) += filler_;
  AddProduct(inner, q, w, -0.5);

  Matrix left = w;
  Matrix right = q;
  left.Append(q);
  right.Append(w);
  context.ParallelRanges(size, 20 * size, [&](Index first, Index count) {
    AddProduct(Transpose(left.Cols(first, count)), right, matrix.Rows(first, count), -1);
  });
  return padded;
}

void DenseSolver::Apply(MutableView rows) const {
  tail_.Remove(rows);
  if (lu_) {
    lu_->Solve(rows);
  } else {
    linalg::SolveCholesky(cholesky_.Cols(0, system_.size()), rows);
  }
  tail_.Remove(rows);
}

Solution DenseSolver::Solve(const Context& context, MatrixView values) const {
  Solution solution{Matrix(values), {}};
  Apply(solution.coefficients);
  Matrix rest =
      DirectSums(context, system_.basis, system_.sites, solution.coefficients, system_.sites);
  for (Index o = 0; o < rest.rows(); ++o) {
    for (Index i = 0; i < rest.cols(); ++i)
      rest(o, i) = values(o, i) - rest(o, i) - system_.smoothing[i] * solution.coefficients(o, i);
  }
  solution.polynomial = tail_.Remove(rest);
  Judge(rest, values, Iota(system_.size()), solution);
  return solution;
}

Matrix DenseSolver::LeaveOneOut(MatrixView values) const {
  const Index size = system_.size();
  Matrix inverse =
      lu_ ? Matrix(size, size) : linalg::InverseFromCholesky(Matrix(cholesky_.Cols(0, size)));
  for (Index i = 0; lu_ && i < size; ++i) inverse(i, i) = 1;
  if (lu_) lu_->Solve(inverse);
  Matrix predictions(values);
  Apply(predictions);
  for (Index i = 0; i < size; ++i) {
    double diagonal = inverse(i, i);
    for (Index t = 0; t < tail_.count(); ++t) diagonal -= Square(tail_.basis()(t, i)) / filler_;
    for (Index o = 0; o < values.rows(); ++o)
      predictions(o, i) = values(o, i) - predictions(o, i) / diagonal;
  }
  return predictions;
}

}  // namespace rbfnet
