// Gates, and the histograms by which they are found. Included once for each target.

template <class T>
void Logistic(View<const T> values, T center, T slope, T if_nan, View<T> degrees) {
  const Vec<T> zero = Splat<T>(0);
  const Vec<T> one = Splat<T>(1);
  for (Index i = 0; i < degrees.cols(); i += kWidth<T>) {
    const Vec<T> value = Load(&values(0, i));
    const Vec<T> power = (value - Splat(center)) * Splat(slope * std::numbers::log2e_v<T>);
    const Vec<T> decay = Decay2<T>(hn::Neg(hn::Abs(power)));
    const Vec<T> degree = hn::IfThenElse(power < zero, decay, one) / (one + decay);
    Store(hn::IfThenElse(hn::IsNaN(value), Splat(if_nan), degree), &degrees(0, i));
  }
}

template <class T>
void AddToBins(View<const T> rows, const std::uint8_t* bins, View<T> sums) {
  for (Index i = 0; i < rows.rows(); ++i) {
    T* const sum = &sums(bins[i], 0);
    for (Index k = 0; k < rows.cols(); k += kWidth<T>)
      Store(Load(sum + k) + Load(&rows(i, k)), sum + k);
  }
}

// Products of smaller values would soon be denormal, and slow.
template <class T>
HWY_INLINE Vec<T> Flushed(Vec<T> value) {
  return hn::IfThenElseZero(value > Splat<T>(1e-7F), value);
}

template <class T>
void MultiplyDegrees(View<const T> factors, View<T> values) {
  for (Index i = 0; i < values.cols(); i += kWidth<T>)
    Store(Flushed<T>(Load(&factors(0, i)) * Load(&values(0, i))), &values(0, i));
}

template <class T>
void GateSlopes(View<const T> values, T center, T slope, View<const T> firing, View<T> slopes) {
  for (Index i = 0; i < slopes.cols(); i += kWidth<T>) {
    const Vec<T> by_shift = Flushed<T>(Load(&firing(0, i)) * (Splat<T>(1) - Load(&slopes(0, i))));
    const Vec<T> logit = (Load(&values(0, i)) - Splat(center)) * Splat(slope);
    Store(by_shift, &slopes(0, i));
    Store(hn::IfThenElseZero(by_shift > Splat<T>(0), by_shift * logit), &slopes(1, i));
  }
}
