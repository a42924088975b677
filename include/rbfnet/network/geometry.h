// How each unit measures a point's distance from its centre:
//
//   r_j(x)^2 = sum_k ((x_k - c_jk) / s_jk)^2
//
// with a width s for each unit j and input k. An infinite width ignores its input.
#pragma once

#include "rbfnet/core/matrix.h"

namespace rbfnet {

class Geometry {
 public:
  Geometry() = default;
  Geometry(Matrix widths) : widths_(std::move(widths)) {}  ///< Units by inputs.

  /// One width for all; one for each unit; one for each input.
  static Geometry Uniform(Index units, Index inputs, double width) {
    return Matrix(units, inputs, width);
  }
  static Geometry Round(std::span<const double> by_unit, Index inputs);
  static Geometry Tied(Index units, std::span<const double> by_input);

  /// Tied widths as one row, round ones as one column, and uniform ones as one number.
  [[nodiscard]] Matrix Compact() const;

  /// The way back. `compact` must have one row or `units`, and one column or `inputs`.
  static Geometry Expand(MatrixView compact, Index units, Index inputs);

  double operator()(Index unit, Index input) const { return widths_(unit, input); }
  double& operator()(Index unit, Index input) { return widths_(unit, input); }
  std::span<const double> Row(Index unit) const { return widths_.Row(unit); }
  const Matrix& matrix() const { return widths_; }
  operator MatrixView() const { return widths_; }

  bool positive() const;
  bool tied() const;  ///< Whether all the units measure alike.
  bool flat() const;  ///< Whether they ignore every input.
  double Median() const;

  void Scale(double factor);
  void ScaleUnit(Index unit, double factor);
  void Ignore(Index input);
  void Append(const Geometry& more) { widths_.Append(more.widths_); }
  [[nodiscard]] Geometry Take(std::span<const Index> units) const {
    return TakeRows(widths_, units);
  }

 private:
  Matrix widths_;
};

}  // namespace rbfnet
