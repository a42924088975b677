#include "process/signs.h"

#include "linalg/dense.h"

namespace rbfnet {
namespace {

bool LieOnPlane(const Context& context, const Sample& rows) {
  if (!AllFinite(rows.targets)) return false;
  const Matrix terms = SideBySide(rows.inputs, Matrix(rows.rows(), 1, 1));
  Matrix gram = linalg::Product(linalg::Transpose(terms), terms);
  for (Index k = 0; k < gram.rows(); ++k) gram(k, k) += 1e-12 * rows.rows();
  if (!linalg::Cholesky(context, gram)) return false;
  Matrix slopes = linalg::Product(linalg::Transpose(rows.targets), terms);
  linalg::SolveCholesky(gram, slopes);
  const Matrix plane = linalg::Product(terms, linalg::Transpose(slopes));
  return SquaredDistance(plane.flat(), rows.targets.flat()) < 1e-12 * plane.flat().size();
}

}  // namespace

bool MayBeRuns(const Context& context, const TrainingRows& rows) {
  constexpr Index kFewestRuns = 5;
  const auto observed = [](const ColumnEncoding& column) {
    return column.flags_empty || column.coded || column.kind == ColumnKind::kTime;
  };
  return rows.distinct_rows() >= kFewestRuns &&
         std::ranges::none_of(rows.input_map().columns(), observed) &&
         !LieOnPlane(context, rows.Head(rows.rows()));
}

// By Kolmogorov's distance from even steps. Counted in steps, that of n random values is about
// 0.85 sqrt(n), and that of a Latin hypercube about one.
bool IsSpaceFilling(MatrixView inputs) {
  const Index count = inputs.rows();
  double sum = 0;
  Index numbers = 0;
  for (Index k = 0; k < inputs.cols(); ++k) {
    Vector sorted(std::from_range, Matrix(inputs.Cols(k, 1)).flat());
    std::ranges::sort(sorted);
    if (std::ranges::all_of(sorted, [&](double x) { return x == sorted[0] || x == sorted.back(); }))
      continue;  // An indicator, or a constant.
    double farthest = 0;
    for (Index i = 0; i < count; ++i) {
      const double place = (sorted[i] - sorted[0]) / (sorted.back() - sorted[0]);
      farthest = std::max(farthest, std::abs(place * (count - 1) - i));
    }
    sum += farthest;
    ++numbers;
  }
  return sum < 0.4 * numbers * std::sqrt(count);
}

}  // namespace rbfnet
