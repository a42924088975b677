// The element-wise steps of training. Included once for each target.

template <class T>
void ActivateRows(Basis basis, bool normalize, View<T> values, View<T> slopes) {
  if (!normalize) return Activate<T>(basis, values, slopes, nullptr);
  const auto activate = Activator<T>(basis);
  const Index width = values.cols();
  // Each step finishes for many rows before the next begins, so that their sums overlap in time.
  constexpr Index kRows = 16;
  HWY_ALIGN T shifts[kRows][kWidth<T>];
  for (Index top = 0; top < values.rows(); top += kRows) {
    const Index rows = std::min(kRows, values.rows() - top);
    for (Index i = 0; i < rows; ++i) {
      Vec<T> least = Load(&values(top + i, 0));
      for (Index j = kWidth<T>; j < width; j += kWidth<T>)
        least = hn::Min(least, Load(&values(top + i, j)));
      least = hn::MinOfLanes(Tag<T>(), least);
      Store(basis == Basis::kGaussian ? least : hn::Max(least, Splat<T>(0)), shifts[i]);
    }
    for (Index i = 0; i < rows; ++i)
      activate(values.Rows(top + i, 1), slopes.Rows(top + i, 1), shifts[i], 0);
    for (Index i = top; i < top + rows; ++i) {
      Vec<T> sum = Splat<T>(0);
      for (Index j = 0; j < width; j += kWidth<T>) sum += Load(&values(i, j));
      const Vec<T> factor = Splat(1 / Total<T>(sum));
      for (Index j = 0; j < width; j += kWidth<T>) {
        Store(Load(&values(i, j)) * factor, &values(i, j));
        Store(Load(&slopes(i, j)) * factor, &slopes(i, j));
      }
    }
  }
}

template <class T>
void Backpropagate(bool normalize, View<const T> activations, View<const T> slopes,
                   View<T> derivatives) {
  for (Index i = 0; i < derivatives.rows(); ++i) {
    T* const row = &derivatives(i, 0);
    Vec<T> mean = Splat<T>(0);
    if (normalize) {
      for (Index j = 0; j < derivatives.cols(); j += kWidth<T>) {
        mean = hn::MulAdd(Load(&activations(i, j)), Load(row + j), mean);
      }
      mean = hn::SumOfLanes(Tag<T>(), mean);
    }
    for (Index j = 0; j < derivatives.cols(); j += kWidth<T>) {
      Store((Load(row + j) - mean) * Load(&slopes(i, j)), row + j);
    }
  }
}

template <class T>
void Adam(const AdamStep<T>& step, View<const T> gradient, View<const T> gains, View<T> mean,
          View<T> square, View<T> values) {
  const AdamStep<T> local = step;       // Stores through `values` cannot change a copy.
  const Vec<T> tiny = Splat<T>(1e-18);  // Keeps idle averages out of the denormals.
  for (Index i = 0; i < values.rows(); ++i) {
    for (Index j = 0; j < values.cols(); j += kWidth<T>) {
      const Vec<T> value = Load(&values(i, j));
      const Vec<T> pull =
          hn::IfThenZeroElse(value == Splat<T>(0), hn::CopySign(Splat(local.lasso), value));
      const Vec<T> g = hn::MulAdd(value, Splat(local.ridge), Load(&gradient(i, j)) + pull + tiny);
      const Vec<T> g2 = hn::MulAdd(g, g, tiny);
      const Vec<T> m = hn::MulAdd(Load(&mean(i, j)) - g, Splat(local.mean_decay), g);
      const Vec<T> v = hn::MulAdd(Load(&square(i, j)) - g2, Splat(local.square_decay), g2);
      const Vec<T> gain = gains.empty() ? Splat<T>(1) : Load(&gains(i, j));
      const Vec<T> rate = gain * Splat(local.rate) / (hn::Sqrt(v) + Splat<T>(1e-8));
      const Vec<T> moved = hn::NegMulAdd(rate, m, value * Splat(local.shrink));
      Store(m, &mean(i, j));
      Store(v, &square(i, j));
      Store(hn::IfThenZeroElse(hn::Abs(moved) < Splat(local.cut), moved), &values(i, j));
    }
  }
}
