#include "solvers/design.h"

namespace rbfnet {

void Design::Evaluate(const Context& context, MatrixView points, MutableView features) const {
  const Index units = hidden_.count();
  context.ParallelRanges(points.rows(), hidden_.cost(), [&](Index first, Index count) {
    const MatrixView part = points.Rows(first, count);
    hidden_.Activate(part, features.Rows(0, units).Cols(first, PaddedRows(count)));
    if (size() == units) return;
    const MutableView out = features.Cols(first, count);
    const Matrix inputs = Transposed(part);
    for (Index k = 0; terms_.slopes && k < inputs.rows(); ++k) {
      for (Index j = 0; j < units; ++j) {
        std::ranges::transform(out.Row(j), inputs.Row(k), out.Row((1 + k) * units + j).begin(),
                               std::multiplies<>());
      }
    }
    if (terms_.linear) Copy(inputs, out.Rows(size() - inputs.rows(), inputs.rows()));
  });
}

Matrix Design::Rows(const Context& context, MatrixView points) const {
  Matrix rows(points.rows(), size());
  context.ParallelRanges(points.rows(), hidden_.cost() + size(), [&](Index start, Index total) {
    Matrix tile(size(), kTileRows);
    ForEachPiece(total, kTileRows, [&](Index top, Index count) {
      Evaluate(context, points.Rows(start + top, count), tile);
      Copy(Transposed(tile.Cols(0, count)), rows.Rows(start + top, count));
    });
  });
  return rows;
}

std::vector<Index> Design::FeaturesOf(std::span<const Index> chosen) const {
  std::vector<Index> features;
  const Index of_units = SizeOf(hidden_.count(), hidden_.inputs(), {.slopes = terms_.slopes});
  for (Index first = 0; first < of_units; first += hidden_.count()) {
    for (const Index j : chosen) features.push_back(first + j);
  }
  for (Index k = of_units; k < size(); ++k) features.push_back(k);
  return features;
}

Weights Design::Unpack(MatrixView coefficients, Vector intercept) const {
  const Index units = hidden_.count();
  const Index inputs = hidden_.inputs();
  Weights weights{Transposed(coefficients.Cols(0, units)), {}, {}, std::move(intercept)};
  if (terms_.linear) weights.linear = Matrix(coefficients.Cols(size() - inputs, inputs));
  if (!terms_.slopes) return weights;
  weights.slopes = Matrix(units, coefficients.rows() * inputs);
  for (Index o = 0; o < coefficients.rows(); ++o) {
    const MatrixView by_input(&coefficients(o, units), inputs, units);
    Copy(Transposed(by_input), weights.slopes.Cols(o * inputs, inputs));
  }
  return weights;
}

}  // namespace rbfnet
