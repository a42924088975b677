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
