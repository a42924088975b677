// Shapley values of a product; fuzzy/shapley.h has the formula. Included once for each target.

inline void ProductShares(const ProductGame& game, MutableView shares) {
  using V = Vec<double>;
  constexpr Index kStep = kWidth<double>;
  const auto& [own, others, weights, quadrature, work] = game;
  const Index count = own.rows();
  double* const sums = work;
  double* const before = work + count * kStep;  // The product over the columns before each.
  for (Index i = 0; i < shares.rows(); ++i) {
    std::fill_n(sums, count * kStep, 0.0);
    for (Index b = 0; b < others.cols(); b += kStep) {
      for (Index q = 0; q < quadrature.cols(); ++q) {
        const V node = Splat(quadrature(0, q));
        V product = Load(weights + b) * Splat(quadrature(1, q));
        for (Index k = 0; k < count; ++k) {
          const V other = Load(&others(k, b));
          Store(product, before + k * kStep);
          product *= hn::MulAdd(node, Splat(own(k, i)) - other, other);
        }
        product = Splat(1.0);
        for (Index k = count - 1; k >= 0; --k) {
          const V other = Load(&others(k, b));
          const V gap = Splat(own(k, i)) - other;
          Store(hn::MulAdd(gap * Load(before + k * kStep), product, Load(sums + k * kStep)),
                sums + k * kStep);
          product *= hn::MulAdd(node, gap, other);
        }
      }
    }
    for (Index k = 0; k < count; ++k) shares(i, k) = Total<double>(Load(sums + k * kStep));
  }
}
