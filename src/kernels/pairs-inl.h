// Sums of the kernel over pairs of points. Included once for each target.

// The rows' own sums stay in registers while the columns stream past.
template <Basis kBasis, int kRows, int kAxes>
void SumPairRows(const Pairs& pairs, Index row) {
  // Most of a large solve in space is this loop, for r or r^3. These skip the guards of Phi, leave
  // its sign to the sums, and give every fourth root to the divider, which is otherwise idle.
  constexpr bool kLinear = kBasis == Basis::kLinear;
  constexpr bool kBare = kLinear || kBasis == Basis::kCubic;
  const auto add = [](Vec<double> weight, Vec<double> phi, Vec<double> sum) HWY_ATTR {
    return kLinear ? hn::NegMulAdd(weight, phi, sum) : hn::MulAdd(weight, phi, sum);
  };
  const Pairs local = pairs;  // Stores through the sums cannot change a copy.
  const Index axes = kAxes > 0 ? kAxes : local.columns.rows();
  Vec<double> returned[kRows];
  RBFNET_UNROLL
  for (auto& sum : returned) sum = Splat(0.0);
  for (Index col = 0; col < local.columns.cols(); col += kWidth<double>) {
    Vec<double> sum = Load(local.column_sums + col);
    const Vec<double> weight = Load(local.column_weights + col);
    RBFNET_UNROLL
    for (int i = 0; i < kRows; ++i) {
      Vec<double> square = Splat(kBare ? 1e-100 : 0.0);
      for (Index k = 0; k < axes; ++k)
        square = GapTerm<double>{local.rows}(row + i, k, Load(&local.columns(k, col)), square);
      Vec<double> phi;
      if constexpr (kBare) {
        const Vec<double> r = i == 0 ? hn::Sqrt(square) : PositiveRoot<double>(square);
        phi = kLinear ? r : r * square;
      } else {
        phi = Phi<kBasis, double>(square, Splat(0.0)).value;
      }
      sum = add(Splat(local.row_weights[row + i]), phi, sum);
      returned[i] = add(weight, phi, returned[i]);
    }
    Store(sum, local.column_sums + col);
  }
  for (int i = 0; local.row_sums != nullptr && i < kRows; ++i)
    local.row_sums[row + i] += Total<double>(returned[i]);
}

template <Basis kBasis>
void SumPairsAs(const Pairs& pairs) {
  Index row = 0;
  for (; row + 4 <= pairs.rows.rows(); row += 4) {
    // Space gets a loop with the axes unrolled, and so does the plane with its usual kernel.
    constexpr int kPlane = kBasis == Basis::kThinPlateSpline ? 2 : 0;
    const Index axes = pairs.columns.rows();
    (axes == 3   ? SumPairRows<kBasis, 4, 3>
     : axes == 2 ? SumPairRows<kBasis, 4, kPlane>
                 : SumPairRows<kBasis, 4, 0>)(pairs, row);
  }
  for (; row < pairs.rows.rows(); ++row) SumPairRows<kBasis, 1, 0>(pairs, row);
}

inline void SumPairs(Basis basis, const Pairs& pairs) {
  ForBasis(basis, [](auto known) { return &SumPairsAs<known()>; })(pairs);
}
