// Units of the L1 distance; spike_layer.cpp says why they need no exponential. Included once for
// each target.

template <int kRows>
HWY_INLINE void SpikeBlock(MatrixView points, MatrixView centers,
                           std::span<const double> mismatches, MutableView values, Index col,
                           Mode mode) {
  constexpr int kVectors = 4;
  const Index axes = centers.rows() - 1;
  const Index numbers = axes - std::ssize(mismatches);
  Vec<double> products[kRows * kVectors];
  const auto for_each = [&](Index k, const auto& work) HWY_ATTR {
    const double* const line = &centers(k, col);
    RBFNET_UNROLL
    for (int n = 0; n < kRows * kVectors; ++n)
      work(Splat(points(n / kVectors, k)), Load(line + n % kVectors * kWidth<double>), products[n]);
  };
  using V = Vec<double>;
  for_each(axes, [](V point, V center, V& product) HWY_ATTR { product = point * center; });
  for (Index k = 0; k < numbers; ++k)
    for_each(k, [](V point, V center, V& product) HWY_ATTR { product *= hn::Min(point, center); });
  for (Index k = numbers; k < axes; ++k) {
    for_each(k, [cost = Splat(mismatches[k - numbers])](V point, V center, V& product) HWY_ATTR {
      product = hn::IfThenElse(point == center, product, product * cost);
    });
  }
  RBFNET_UNROLL
  for (int n = 0; n < kRows * kVectors; ++n) {
    double* const out = &values(n / kVectors, col + n % kVectors * kWidth<double>);
    const V value = hn::IfThenElseZero(products[n] > Splat(1e-140), products[n]);
    Store(mode == Mode::kAdd ? value + Load(out) : value, out);
  }
}

inline void ActivateSpikes(MatrixView points, MatrixView centers,
                           std::span<const double> mismatches, MutableView values, Mode mode) {
  for (Index col = 0; col < kSpikeChunk; col += 4 * kWidth<double>) {
    Index i = 0;
    for (; i + 2 <= points.rows(); i += 2)
      SpikeBlock<2>(points.Rows(i, 2), centers, mismatches, values.Rows(i, 2), col, mode);
    if (i < points.rows())
      SpikeBlock<1>(points.Rows(i, 1), centers, mismatches, values.Rows(i, 1), col, mode);
  }
}

inline void SumSpikesBySide(MatrixView points, MatrixView centers, Index numbers, MatrixView pulls,
                            MutableView sums) {
  for (Index i = 0; i < points.rows(); ++i) {
    const double* const row = &pulls(i, 0);
    for (Index k = 0; k < sums.cols(); ++k) {
      const double* const line = &centers(k, 0);
      const Vec<double> point = Splat(points(i, k));
      Vec<double> below = Splat(0.0);
      Vec<double> above = below;
      for (Index j = 0; j < kSpikeChunk; j += kWidth<double>) {
        below += hn::IfThenElseZero(Load(line + j) < point, Load(row + j));
        above += hn::IfThenElseZero(Load(line + j) > point, Load(row + j));
      }
      sums(i, k) += Total<double>(k < numbers ? below - above : below + above);
    }
  }
}
