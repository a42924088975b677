#include "rbfnet/network/geometry.h"

#include "core/numeric.h"

namespace rbfnet {
namespace {

bool RowsAreEqual(MatrixView matrix) {
  return std::ranges::all_of(Iota(matrix.rows()), [&](Index i) {
    return std::ranges::equal(matrix.Row(i), matrix.Row(0));
  });
}

}  // namespace

Geometry Geometry::Round(std::span<const double> by_unit, Index inputs) {
  return Expand(Transposed(AsRow(by_unit)), std::ssize(by_unit), inputs);
}

Geometry Geometry::Tied(Index units, std::span<const double> by_input) {
  return Expand(AsRow(by_input), units, std::ssize(by_input));
}

Matrix Geometry::Compact() const {
  const MatrixView rows = tied() ? widths_.Rows(0, 1) : widths_.view();
  return Matrix(RowsAreEqual(Transposed(rows)) ? rows.Cols(0, 1) : rows);
}

Geometry Geometry::Expand(MatrixView compact, Index units, Index inputs) {
  Matrix widths(units, inputs);
  for (Index j = 0; j < units; ++j) {
    for (Index k = 0; k < inputs; ++k)
      widths(j, k) = compact(j % compact.rows(), k % compact.cols());
  }
  return widths;
}

bool Geometry::positive() const {
  return std::ranges::all_of(widths_.flat(), [](double width) { return width > 0; });
}

bool Geometry::tied() const { return RowsAreEqual(widths_); }

bool Geometry::flat() const {
  return std::ranges::count(widths_.flat(), kInfinity) == std::ssize(widths_.flat());
}

double Geometry::Median() const { return Quantile({std::from_range, widths_.flat()}, 0.5); }
void Geometry::Scale(double factor) { rbfnet::Scale(widths_.flat(), factor); }
void Geometry::ScaleUnit(Index unit, double factor) { rbfnet::Scale(widths_.Row(unit), factor); }
void Geometry::Ignore(Index input) { Fill(widths_.Cols(input, 1), kInfinity); }

}  // namespace rbfnet
