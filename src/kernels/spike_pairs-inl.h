// Spikes in training, where both scales share each gap. Included once for each target.

template <bool kCode, class T>
HWY_INLINE Vec<T> GapAlong(Vec<T> a, Vec<T> b) {
  return kCode ? hn::IfThenZeroElse(a == b, Splat<T>(1)) : hn::Abs(a - b);
}

template <int kRows, class T>
HWY_INLINE void TwoScalesBlock(const SpikePairs<T>& pairs, View<T> sums, View<T> second, Index row,
                               Index col) {
  const Index axes = pairs.rows.cols();
  Vec<T> logs[2][kRows];
  RBFNET_UNROLL
  for (int n = 0; n < 2 * kRows; ++n) logs[n % 2][n / 2] = Splat(pairs.scales(n % 2, axes));
  const auto add_axis = [&]<bool kCode>(Index k) HWY_ATTR {
    const Vec<T> line = Load(&pairs.columns(k, col));
    RBFNET_UNROLL
    for (int i = 0; i < kRows; ++i) {
      const Vec<T> gap = GapAlong<kCode, T>(line, Splat(pairs.rows(row + i, k)));
      logs[0][i] = hn::NegMulAdd(gap, Splat(pairs.scales(0, k)), logs[0][i]);
      logs[1][i] = hn::NegMulAdd(gap, Splat(pairs.scales(1, k)), logs[1][i]);
    }
  };
  for (Index k = 0; k < pairs.numbers; ++k) add_axis.template operator()<false>(k);
  for (Index k = pairs.numbers; k < axes; ++k) add_axis.template operator()<true>(k);
  RBFNET_UNROLL
  for (int i = 0; i < kRows; ++i) {
    const Vec<T> value = Decay2<T>(logs[1][i]);
    Store(Decay2<T>(logs[0][i]) + value, &sums(row + i, col));
    if (!second.empty()) Store(value, &second(row + i, col));
  }
}

template <class T>
void TwoScales(const SpikePairs<T>& given, View<T> sums, View<T> second) {
  const SpikePairs<T> pairs = given;  // Stores through `sums` cannot change a copy.
  Index row = 0;
  for (; row + kBlockRows <= sums.rows(); row += kBlockRows) {
    for (Index col = 0; col < sums.cols(); col += kWidth<T>)
      TwoScalesBlock<kBlockRows>(pairs, sums, second, row, col);
  }
  for (; row < sums.rows(); ++row) {
    for (Index col = 0; col < sums.cols(); col += kWidth<T>)
      TwoScalesBlock<1>(pairs, sums, second, row, col);
  }
}

template <bool kCode, class T>
HWY_INLINE void AxisMoments(const SpikePairs<T>& pairs, Index k, View<const T> first_pulls,
                            View<const T> second_pulls, MutableView moments) {
  Vec<T> totals[2] = {Splat<T>(0), Splat<T>(0)};
  for (Index i = 0; i < first_pulls.rows(); ++i) {
    // Short chains of sums overlap in time.
    Vec<T> first = Splat<T>(0);
    Vec<T> second = first;
    const Vec<T> point = Splat(pairs.rows(i, k));
    for (Index j = 0; j < first_pulls.cols(); j += kWidth<T>) {
      const Vec<T> gap = GapAlong<kCode, T>(Load(&pairs.columns(k, j)), point);
      first = hn::MulAdd(gap, Load(&first_pulls(i, j)), first);
      second = hn::MulAdd(gap, Load(&second_pulls(i, j)), second);
    }
    totals[0] += first;
    totals[1] += second;
  }
  for (int s = 0; s < 2; ++s) moments(s, k) += Total<T>(totals[s]);
}

template <class T>
void SpikeMoments(const SpikePairs<T>& pairs, View<const T> first_pulls, View<const T> second_pulls,
                  MutableView moments) {
  for (Index k = 0; k < pairs.numbers; ++k)
    AxisMoments<false>(pairs, k, first_pulls, second_pulls, moments);
  for (Index k = pairs.numbers; k < pairs.rows.cols(); ++k)
    AxisMoments<true>(pairs, k, first_pulls, second_pulls, moments);
}
