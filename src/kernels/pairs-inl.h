// Sums of the kernel over pairs of points. Included once for each target.

// The rows' own sums stay in registers while the columns stream past.
template <Basis kBasis, int kRows, int kAxes>
void SumPairRows(const Pairs& pairs, Index row) {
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
      Vec<double> square = Splat(0.0);
      for (Index k = 0; k < axes; ++k)
        square = GapTerm<double>{local.rows}(row + i, k, Load(&local.columns(k, col)), square);
      const Vec<double> phi = Phi<kBasis, double>(square, Splat(0.0)).value;
      sum = hn::MulAdd(Splat(local.row_weights[row + i]), phi, sum);
      returned[i] = hn::MulAdd(weight, phi, returned[i]);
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
    // The usual kernel of each dimension gets a loop with the axes unrolled.
    constexpr int kUsual = kBasis == Basis::kThinPlateSpline ? 2 : 3;
    (pairs.columns.rows() == kUsual ? SumPairRows<kBasis, 4, kUsual>
                                    : SumPairRows<kBasis, 4, 0>)(pairs, row);
  }
  for (; row < pairs.rows.rows(); ++row) SumPairRows<kBasis, 1, 0>(pairs, row);
}

inline void SumPairs(Basis basis, const Pairs& pairs) {
  static constexpr auto kAll = []<std::size_t... kBases>(std::index_sequence<kBases...>) {
    return std::array{&SumPairsAs<static_cast<Basis>(kBases)>...};
  }(std::make_index_sequence<kBasisNames.names.size()>());
  kAll[static_cast<std::size_t>(basis)](pairs);
}
