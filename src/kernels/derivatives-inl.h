// Derivatives of the kernel between pairs of points. Included once for each target.

template <Basis kBasis>
void SumSlopesAs(MatrixView centers, const double* weights, MatrixView points, MutableView sums) {
  // An axis that is missing repeats the last, and is left out of the distance.
  const Index last = points.rows() - 1;
  const Index axes[3] = {0, std::min<Index>(1, last), last};
  for (Index col = 0; col < points.cols(); col += kWidth<double>) {
    const Vec<double> zero = Splat(0.0);
    Vec<double> totals[3] = {zero, zero, zero};
    _Pragma("GCC unroll 3") for (Index j = 0; j < centers.rows(); ++j) {
      Vec<double> gaps[3];
      RBFNET_UNROLL
      for (int k = 0; k < 3; ++k)
        gaps[k] = Load(&points(axes[k], col)) - Splat(centers(j, axes[k]));
      const Vec<double> counted[2] = {Splat(last > 0 ? 1.0 : 0), Splat(last > 1 ? 1.0 : 0)};
      const Vec<double> square =
          hn::MulAdd(counted[1] * gaps[2], gaps[2],
                     hn::MulAdd(counted[0] * gaps[1], gaps[1], gaps[0] * gaps[0]));
      const Vec<double> pull = Splat(weights[j]) * Phi<kBasis, double>(square, zero).slope;
      RBFNET_UNROLL
      for (int k = 0; k < 3; ++k) totals[k] = hn::MulAdd(pull, gaps[k], totals[k]);
    }
    for (Index k = 0; k <= last; ++k)
      Store(hn::MulAdd(Splat(2.0), totals[k], Load(&sums(k, col))), &sums(k, col));
  }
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
