#include "fit/forgetting.h"

#include "linalg/dense.h"

namespace rbfnet {
namespace {

using linalg::Product;
using linalg::Transpose;

// The part of `fade` that a direction or a cell takes. `density` is that of the recent rows there
// over that of the old.
double FadeAt(double density, double fade) {
  // Below the first, rows only graze a place; from the second on, they visit it in full.
  constexpr double kGrazing = 0.02;
  constexpr double kVisiting = 0.2;
  const double exposure = std::clamp((density - kGrazing) / (kVisiting - kGrazing), 0.0, 1.0);
  return std::max(std::pow(fade, exposure), 1e-100);
}

Matrix GramOf(const Sums& sums) {
  if (sums.form == Sums::Form::kFactor) return Product(sums.matrix, Transpose(sums.matrix));
  Matrix gram = sums.matrix;
  linalg::Symmetrize(gram);
  return gram;
}

}  // namespace

// With the old features' Gram matrix as L L', the eigenvectors of inverse(L) recent inverse(L') are
// directions that both sets of rows inform independently. The old sums are those of one imaginary
// row for each direction, and each such row gets a weight of its own.
Sums FadedSums(const Context& context, Sums old, const Sums& recent, Index outputs, double fade) {
  const Matrix old_gram = GramOf(old);
  const Matrix recent_gram = GramOf(recent);
  const Index size = old_gram.rows() - outputs;
  Matrix factor;
  for (double jitter = 1e-12; factor.empty() || !linalg::Cholesky(context, factor); jitter *= 100) {
    if (jitter > 1) return old;
    factor = Matrix(old_gram.Rows(0, size).Cols(0, size));
    for (Index j = 0; j < size; ++j) factor(j, j) += jitter * (factor(j, j) + old_gram(0, 0));
  }
  Matrix relative(recent_gram.Rows(0, size).Cols(0, size));
  for (int side = 0; side < 2; ++side) {
    linalg::SolveLower(context, factor, relative);
    relative = Transposed(relative);
  }
  const auto [ratios, directions] = linalg::SymmetricSpectrum(std::move(relative));
  Matrix whitened(old_gram.Cols(0, size));
  linalg::SolveLower(context, factor, whitened);
  Matrix imaginary = Product(whitened, Transpose(directions));  // A column for each such row.

  Vector fades;
  for (const double ratio : ratios)
    fades.push_back(FadeAt(ratio * old_gram(0, 0) / recent_gram(0, 0), fade));
  // Fading all by the least factor and adding the rest back keeps the matrix definite.
  const double least = std::ranges::min(fades);
  for (Index j = 0; j < size; ++j) {
    const double root = std::sqrt(fades[j] - least);
    for (Index i = 0; i < imaginary.rows(); ++i) imaginary(i, j) *= root;
  }
  old.Reweigh(least);
  if (old.form == Sums::Form::kFactor) {
    linalg::AddToFactor(imaginary, old.matrix);
  } else {
    linalg::AddGram(imaginary, old.matrix);
  }
  return old;
}

Vector RowFades(const Coverage& coverage, MatrixView old, MatrixView recent, double fade) {
  const Index cells = coverage.landmarks.count();
  const std::vector<Index> old_cells = coverage.Nearest(old).landmarks;
  Vector old_shares(cells);
  Vector recent_shares(cells);
  for (const Index cell : old_cells) old_shares[cell] += 1.0 / old.rows();
  for (const Index cell : coverage.Nearest(recent).landmarks)
    recent_shares[cell] += 1.0 / recent.rows();
  Vector fades;
  fades.reserve(old_cells.size());
  for (const Index cell : old_cells)
    fades.push_back(FadeAt(recent_shares[cell] / old_shares[cell], fade));
  return fades;
}

}  // namespace rbfnet
