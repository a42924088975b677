// Derivatives of the kernel between pairs of points. Included once for each target.

// Several centres at a time hide each other's latency. An axis that is missing counts as zero.
template <Basis kBasis, int kRows>
void SumSlopeRows(MatrixView centers, const double* weights, MatrixView points, MutableView sums) {
  const Vec<double> zero = Splat(0.0);
  const Index axes = points.rows();
  double places[kRows][3] = {};
  for (int j = 0; j < kRows; ++j) std::copy_n(&centers(j, 0), axes, places[j]);
  for (Index col = 0; col < points.cols(); col += kWidth<double>) {
    Vec<double> point[3];
    Vec<double> totals[3] = {zero, zero, zero};
    RBFNET_UNROLL
    for (int k = 0; k < 3; ++k) point[k] = k < axes ? Load(&points(k, col)) : zero;
    RBFNET_UNROLL
    for (int j = 0; j < kRows; ++j) {
      Vec<double> gaps[3];
      Vec<double> square = zero;
      RBFNET_UNROLL
      for (int k = 0; k < 3; ++k) {
        gaps[k] = point[k] - Splat(places[j][k]);
        square = hn::MulAdd(gaps[k], gaps[k], square);
      }
      const Vec<double> pull = Splat(weights[j]) * Phi<kBasis, double>(square, zero).slope;
      RBFNET_UNROLL
      for (int k = 0; k < 3; ++k) totals[k] = hn::MulAdd(pull, gaps[k], totals[k]);
    }
    RBFNET_UNROLL
    for (int k = 0; k < 3; ++k) {
      if (k < axes) Store(hn::MulAdd(Splat(2.0), totals[k], Load(&sums(k, col))), &sums(k, col));
    }
  }
}

template <Basis kBasis>
void SumSlopesAs(MatrixView centers, const double* weights, MatrixView points, MutableView sums) {
  Index row = 0;
  for (; row + 4 <= centers.rows(); row += 4)
    SumSlopeRows<kBasis, 4>(centers.Rows(row, 4), weights + row, points, sums);
  for (; row < centers.rows(); ++row)
    SumSlopeRows<kBasis, 1>(centers.Rows(row, 1), weights + row, points, sums);
}

inline void SumSlopes(Basis basis, MatrixView centers, const double* weights, MatrixView points,
                      MutableView sums) {
  ForBasis(basis, [](auto known) { return &SumSlopesAs<known()>; })(centers, weights, points, sums);
}

template <Basis kBasis>
void BendAs(MutableView squares) {
  const Vec<double> at_center = Splat(FactsOf(kBasis).derivatives < 2 ? kNaN : 0);
  for (Index j = 0; j < squares.rows(); ++j) {
    for (Index i = 0; i < squares.cols(); i += kWidth<double>) {
      const Vec<double> square = Load(&squares(j, i));
      const Vec<double> bend = Phi<kBasis, double>(square, Splat(0.0)).bend;
      Store(hn::IfThenElse(Apart<double>(square), bend, at_center), &squares(j, i));
    }
  }
}

inline void Bend(Basis basis, MutableView squares) {
  ForBasis(basis, [](auto known) { return &BendAs<known()>; })(squares);
}

inline void AddTerm(double factor, MatrixView radial, MatrixView centers, MatrixView points,
                    std::span<const int> axes, MutableView sums) {
  for (Index j = 0; j < sums.rows(); ++j) {
    for (Index i = 0; i < sums.cols(); i += kWidth<double>) {
      Vec<double> term = Load(&radial(j, i));
      for (const int k : axes) term *= Load(&points(k, i)) - Splat(centers(j, k));
      Store(hn::MulAdd(Splat(factor), term, Load(&sums(j, i))), &sums(j, i));
    }
  }
}
