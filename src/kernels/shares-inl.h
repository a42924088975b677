// Shapley values of a product; fuzzy/shapley.h has the formula. Included once for each target.

// For row i, one vector of the background from b on, and a few nodes from q on.
HWY_INLINE void AddShares(const ProductGame& game, Index i, Index b, Index q) {
  using V = Vec<double>;
  constexpr Index kStep = kWidth<double>;
  const auto& [own, others, weights, quadrature, work] = game;
  const Index count = own.rows();
  double* before = work + count * kStep;  // The products over the columns before each.
  V nodes[kNodesAtOnce];
  V products[kNodesAtOnce];
  RBFNET_UNROLL
  for (int n = 0; n < kNodesAtOnce; ++n) {
    nodes[n] = Splat(quadrature(0, q + n));
    products[n] = Load(weights + b) * Splat(quadrature(1, q + n));
  }
  for (Index k = 0; k < count; ++k, before += kNodesAtOnce * kStep) {
    const V other = Load(&others(k, b));
    const V gap = Splat(own(k, i)) - other;
    RBFNET_UNROLL
    for (int n = 0; n < kNodesAtOnce; ++n) {
      Store(products[n], before + n * kStep);
      products[n] *= hn::MulAdd(nodes[n], gap, other);
    }
  }
  for (V& product : products) product = Splat(1.0);
  for (Index k = count - 1; k >= 0; --k) {
    before -= kNodesAtOnce * kStep;
    const V other = Load(&others(k, b));
    const V gap = Splat(own(k, i)) - other;
    V integral = Splat(0.0);
    RBFNET_UNROLL
    for (int n = 0; n < kNodesAtOnce; ++n) {
      integral = hn::MulAdd(Load(before + n * kStep), products[n], integral);
      products[n] *= hn::MulAdd(nodes[n], gap, other);
    }
    Store(hn::MulAdd(gap, integral, Load(work + k * kStep)), work + k * kStep);
  }
}

inline void ProductShares(const ProductGame& given, MutableView shares) {
  const ProductGame game = given;  // A copy, which no store can be thought to change.
  for (Index i = 0; i < shares.rows(); ++i) {
    std::fill_n(game.work, shares.cols() * kWidth<double>, 0.0);
    for (Index b = 0; b < game.others.cols(); b += kWidth<double>) {
      for (Index q = 0; q < game.quadrature.cols(); q += kNodesAtOnce) AddShares(game, i, b, q);
    }
    for (Index k = 0; k < shares.cols(); ++k)
      shares(i, k) = Total<double>(Load(game.work + k * kWidth<double>));
  }
}
