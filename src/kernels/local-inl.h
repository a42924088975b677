// Many small interpolation systems at once, one in each lane. Included once for each target.

// Entry (i, j) of every lane's packed lower triangle, or entry i of every lane's vector.
template <class T>
struct Lanes {
  T* data;
  HWY_INLINE Vec<T> operator()(Index i) const { return Load(data + i * kLanes<T>); }
  HWY_INLINE void Set(Index i, Vec<T> value) const { Store(value, data + i * kLanes<T>); }
  HWY_INLINE Lanes From(Index i) const { return {data + i * kLanes<T>}; }
  HWY_INLINE Lanes Row(Index i) const { return From(i * (i + 1) / 2); }
};

template <class T>
HWY_INLINE Vec<T> LaneDot(Lanes<T> a, Lanes<T> b, Index first, Index end) {
  Vec<T> even = Splat<T>(0);
  Vec<T> odd = even;
  for (; first + 1 < end; first += 2) {
    even = hn::MulAdd(a(first), b(first), even);
    odd = hn::MulAdd(a(first + 1), b(first + 1), odd);
  }
  return first < end ? hn::MulAdd(a(first), b(first), even + odd) : even + odd;
}

// x -= v (v . x) over [first, end), where |v|^2 = 2.
template <class T>
HWY_INLINE void Reflect(Lanes<T> v, Lanes<T> x, Index first, Index end) {
  const Vec<T> along = LaneDot(v, x, first, end);
  for (Index i = first; i < end; ++i) x.Set(i, hn::NegMulAdd(along, v(i), x(i)));
}

// A = H A H for the reflection in v, which is zero outside [0, size).
template <class T>
HWY_INLINE void ReflectBothSides(Lanes<T> v, Lanes<T> matrix, Index size, Lanes<T> p) {
  for (Index i = 0; i < size; ++i) {
    const Lanes<T> row = matrix.Row(i);
    const Vec<T> vi = v(i);
    for (Index j = 0; j < i; ++j) p.Set(j, hn::MulAdd(row(j), vi, p(j)));
    p.Set(i, LaneDot(row, v, 0, i + 1));
  }
  const Vec<T> half = Splat<T>(0.5) * LaneDot(v, p, 0, size);
  for (Index i = 0; i < size; ++i) p.Set(i, hn::NegMulAdd(half, v(i), p(i)));
  for (Index i = 0; i < size; ++i) {
    const Lanes<T> row = matrix.Row(i);
    const Vec<T> vi = v(i);
    const Vec<T> pi = p(i);
    for (Index j = 0; j <= i; ++j)
      row.Set(j, hn::NegMulAdd(vi, p(j), hn::NegMulAdd(pi, v(j), row(j))));
  }
}

// Cholesky of rows [first, size), with the diagonal kept as `inverses`. Returns the least relative
// pivot.
template <class T>
HWY_INLINE Vec<T> FactorLanes(Lanes<T> matrix, Index first, Index size, Lanes<T> inverses) {
  Vec<T> health = Splat<T>(1);
  for (Index j = first; j < size; ++j) {
    const Lanes<T> pivot_row = matrix.Row(j);
    const Vec<T> pivot = pivot_row(j) - LaneDot(pivot_row, pivot_row, first, j);
    const auto positive = pivot > Splat<T>(0);
    health = hn::Min(health, hn::IfThenElseZero(positive, pivot / hn::Abs(pivot_row(j))));
    inverses.Set(j, hn::IfThenElseZero(positive, Splat<T>(1) / hn::Sqrt(pivot)));
    for (Index i = j + 1; i < size; ++i) {
      const Lanes<T> row = matrix.Row(i);
      row.Set(j, (row(j) - LaneDot(row, pivot_row, first, j)) * inverses(j));
    }
  }
  return health;
}

// One query's weights, from the factored system. The first of them are known already. Returns the
// variance.
template <class T>
HWY_INLINE Vec<T> SolveQuery(Lanes<T> matrix, Lanes<T> inverses, Index terms, Index size,
                             Lanes<T> kernel, Lanes<T> weights) {
  Vec<T> variance = Splat<T>(0);
  for (Index t = 0; t < terms; ++t) {
    const Vec<T> cross = LaneDot(matrix.Row(t), weights, 0, t) - kernel(t);
    variance =
        hn::MulAdd(weights(t), hn::MulAdd(matrix.Row(t)(t), weights(t), cross + cross), variance);
  }
  for (Index i = terms; i < size; ++i) {
    const Lanes<T> row = matrix.Row(i);
    kernel.Set(i, (kernel(i) - LaneDot(row, weights, 0, terms) - LaneDot(row, kernel, terms, i)) *
                      inverses(i));
  }
  variance -= LaneDot(kernel, kernel, terms, size);
  for (Index i = size - 1; i >= terms; --i) {
    const Vec<T> weight = kernel(i) * inverses(i);
    weights.Set(i, weight);
    for (Index j = terms; j < i; ++j)
      kernel.Set(j, hn::NegMulAdd(weight, matrix.Row(i)(j), kernel(j)));
  }
  return variance;
}

// Householder reflections turn the polynomial conditions into fixed values of the first
// weights. The kernel is positive definite on the rest, so they need no pivoting.
template <class T>
void SolveLanes(const LocalSystems<T>& systems, Index lane) {
  const Index size = systems.sites;
  const Index terms = systems.terms;
  const Lanes<T> matrix{systems.matrix + lane};
  const Lanes<T> work{systems.work + lane};
  const auto column = [&](Index t) { return Lanes<T>{systems.polynomials + lane}.From(t * size); };
  const auto kernel = [&](Index q) { return Lanes<T>{systems.kernels + lane}.From(q * size); };
  const auto weights = [&](Index q) { return Lanes<T>{systems.weights + lane}.From(q * size); };
  Vec<T> rank = Splat<T>(1);
  for (Index t = 0; t < terms; ++t) {
    const Lanes<T> v = column(t);
    const Vec<T> norm = hn::Max(hn::Sqrt(LaneDot(v, v, t, size)), Splat<T>(1e-18));
    const Vec<T> diagonal = hn::CopySign(norm, hn::Neg(v(t)));
    rank = hn::Min(rank, norm);
    for (Index q = 0; q < systems.queries; ++q) {
      const Vec<T> moment = Lanes<T>{systems.moments + lane}(q * terms + t);
      weights(q).Set(t, (moment - LaneDot(v, weights(q), 0, t)) / diagonal);
    }
    const Vec<T> scale = Splat<T>(1) / hn::Sqrt(norm * (norm + hn::Abs(v(t))));
    v.Set(t, v(t) - diagonal);
    for (Index i = 0; i < size; ++i) v.Set(i, i < t ? Splat<T>(0) : v(i) * scale);
    for (Index later = t + 1; later < terms; ++later) Reflect(v, column(later), t, size);
    for (Index q = 0; q < systems.queries; ++q) Reflect(v, kernel(q), t, size);
    ReflectBothSides(v, matrix, size, work);
  }
  Store(hn::Min(FactorLanes(matrix, terms, size, work), rank * rank), systems.healths + lane);
  for (Index q = 0; q < systems.queries; ++q) {
    Store(SolveQuery(matrix, work, terms, size, kernel(q), weights(q)), systems.variances + lane);
    for (Index t = terms - 1; t >= 0; --t) Reflect(column(t), weights(q), t, size);
  }
}

template <class T>
void SolveLocal(const LocalSystems<T>& systems) {
  for (Index lane = 0; lane < kLanes<T>; lane += kWidth<T>) SolveLanes(systems, lane);
}

template <class T>
void LaneDistances(View<const T> points, T* squares) {
  const Index count = points.cols() / kLanes<T>;
  for (Index i = 0; i < count; ++i) {
    for (Index j = 0; j <= i; ++j, squares += kLanes<T>) {
      for (Index lane = 0; lane < kLanes<T>; lane += kWidth<T>) {
        Vec<T> sum = Splat<T>(0);
        for (Index k = 0; k < points.rows(); ++k) {
          const Vec<T> gap =
              Load(&points(k, i * kLanes<T> + lane)) - Load(&points(k, j * kLanes<T> + lane));
          sum = hn::MulAdd(gap, gap, sum);
        }
        Store(sum, squares + lane);
      }
    }
  }
}
