#include "solvers/orthogonal.h"

#include "linalg/dense.h"
#include "solvers/sums.h"

namespace rbfnet {

OrthogonalSelection::OrthogonalSelection(const Context& context, const Units& candidates,
                                         const Sample& rows, bool intercept, double ridge)
    : count_(candidates.count()),
      gram_(Accumulate(context, {candidates}, SampleRows(rows)).matrix) {
  linalg::Symmetrize(gram_);
  for (Index j = 1; j <= count_; ++j) gram_(j, j) += ridge;
  for (Index j = 0; j < gram_.rows(); ++j) squares_.push_back(gram_(j, j));
  correlations_ = Matrix(gram_.Rows(1 + count_, rows.targets.cols()));
  if (intercept) Eliminate(0);
}

bool OrthogonalSelection::Step() {
  Vector gains(count_);
  for (Index o = 0; o < correlations_.rows(); ++o) {
    for (Index j = 1; j <= count_; ++j) {
      const bool more_than_rounding = squares_[j] > 1e-13 * gram_(j, j) + 1e-20 * gram_(0, 0);
      if (more_than_rounding) gains[j - 1] += Square(correlations_(o, j)) / squares_[j];
    }
  }
  const Index best = ArgMax(gains);
  if (!(gains[best] > 0)) return false;
  taken_.push_back(best);
  Eliminate(1 + best);
  return true;
}

void OrthogonalSelection::Eliminate(Index pivot) {
  Matrix row(gram_.Rows(pivot, 1));
  const std::span<double> projection = row.flat();
  for (Index n = 0; n < projections_.rows(); ++n)
    AddScaled(-projections_(n, pivot), projections_.Row(n), projection);
  Scale(projection, 1 / std::sqrt(squares_[pivot]));
  for (Index j = 0; j < row.cols(); ++j)
    squares_[j] = j == pivot ? 0 : std::max(squares_[j] - Square(projection[j]), 0.0);
  for (Index o = 0; o < correlations_.rows(); ++o)
    AddScaled(-projection[1 + count_ + o], projection, correlations_.Row(o));
  projections_.Append(row);
  pivots_.push_back(pivot);
}

Weights OrthogonalSelection::Solve() const {
  const Matrix columns = Transposed(projections_);
  Matrix coefficients(columns.Rows(1 + count_, correlations_.rows()));
  linalg::SolveLower(TakeRows(columns, pivots_), coefficients, true);
  const Index first = std::ssize(pivots_) - std::ssize(taken_);
  Weights weights{Transposed(coefficients.Cols(first, std::ssize(taken_))),
                  {},
                  {},
                  Vector(coefficients.rows())};
  for (Index o = 0; first > 0 && o < coefficients.rows(); ++o)
    weights.intercept[o] = coefficients(o, 0);
  return weights;
}

}  // namespace rbfnet
