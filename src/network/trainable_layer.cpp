#include "network/trainable_layer.h"

namespace rbfnet {

std::vector<Index> InputsToSquare(MatrixView points) {
  std::vector<Index> inputs = Iota(points.cols());
  std::erase_if(inputs, [&](Index k) {
    Index i = 0;
    while (i < points.rows() && Square(points(i, k)) == points(i, k)) ++i;
    return i == points.rows();
  });
  return inputs;
}

template <class T>
BasicMatrix<T> Powers(MatrixView points, std::span<const Index> squared) {
  BasicMatrix<T> powers(points.rows(), 1 + points.cols() + std::ssize(squared), 1);
  for (Index i = 0; i < points.rows(); ++i) {
    T* out = &powers(i, 1);
    for (const double value : points.Row(i)) *out++ = static_cast<T>(value);
    for (const Index k : squared) *out++ = Square(powers(i, 1 + k));
  }
  return powers;
}

template <class T>
BasicMatrix<T> PaddedTranspose(MatrixView matrix) {
  BasicMatrix<T> result(matrix.cols(), kernels::Padded<T>(matrix.rows()));
  for (Index i = 0; i < matrix.rows(); ++i) {
    for (Index k = 0; k < matrix.cols(); ++k) result(k, i) = static_cast<T>(matrix(i, k));
  }
  return result;
}

template <class T>
TrainableLayer<T>::TrainableLayer(const Units& units, std::vector<Index> squared)
    : centers(PaddedTranspose<T>(units.centers)),
      sharpness(units.inputs(), width()),
      count_(units.count()),
      basis_(units.basis),
      normalize_(units.normalize),
      squared_(std::move(squared)),
      square_at_(Iota(units.inputs(), 1)),
      coefficients_(1 + units.inputs() + std::ssize(squared_), width()) {
  for (Index n = 0; n < std::ssize(squared_); ++n) square_at_[squared_[n]] = 1 + units.inputs() + n;
  for (Index j = 0; j < count_; ++j) {
    for (Index k = 0; k < units.inputs(); ++k)
      sharpness(k, j) = static_cast<T>(1 / units.widths(j, k));
  }
  Pack();
}

template <class T>
Units TrainableLayer<T>::ToUnits() const {
  Units units{Matrix(count_, centers.rows()), Matrix(count_, centers.rows()), basis_, normalize_};
  for (Index j = 0; j < count_; ++j) {
    for (Index k = 0; k < centers.rows(); ++k) {
      units.centers(j, k) = centers(k, j);
      units.widths(j, k) = 1 / std::abs(static_cast<double>(sharpness(k, j)));
    }
  }
  return units;
}

template <class T>
void TrainableLayer<T>::Pack() {
  const Index inputs = centers.rows();
  T* __restrict const constant = coefficients_.data();
  // The padding is infinitely far away if that silences it, and otherwise has weights of zero.
  std::fill_n(constant, width(), CanNormalize(basis_) ? T{1e30} : T{0});
  std::fill_n(constant, count_, T{0});
  for (Index k = 0; k < inputs; ++k) {
    const T* const c = &centers(k, 0);
    const T* const p = &sharpness(k, 0);
    T* __restrict const linear = &coefficients_(1 + k, 0);
    const bool own_square = square_at_[k] == 1 + k;
    for (Index j = 0; j < count_; ++j) {
      linear[j] = p[j] * p[j] * ((own_square ? 1 : 0) - 2 * c[j]);
      constant[j] += p[j] * p[j] * c[j] * c[j];
    }
    if (!own_square) std::transform(p, p + count_, &coefficients_(square_at_[k], 0), Square<T>);
  }
}

template <class T>
void TrainableLayer<T>::Forward(View<const T> powers, View<T> activations, View<T> slopes) const {
  kernels::Best<T>().multiply(powers, coefficients_, activations, kernels::Mode::kAssign);
  kernels::Best<T>().activate_rows(basis_, normalize_, activations, slopes);
  if (basis_ == Basis::kGaussian) return;  // Its padding is exactly zero already.
  for (Index i = 0; i < powers.rows(); ++i) {
    for (Index j = count_; j < width(); ++j) activations(i, j) = slopes(i, j) = 0;
  }
}

template <class T>
void TrainableLayer<T>::Backward(View<const T> powers, View<const T> activations,
                                 View<const T> slopes, View<T> derivatives, View<T> moments) const {
  kernels::Best<T>().backpropagate(normalize_, activations, slopes, derivatives);
  kernels::Best<T>().multiply_transposed(powers, derivatives, moments.Rows(0, powers.cols()),
                                         kernels::Mode::kAdd);
}

template <class T>
void TrainableLayer<T>::Finish(View<T> moments) const {
  const Index inputs = centers.rows();
  for (Index k = inputs - 1; k >= 0 && square_at_[k] != 1 + inputs + k; --k)
    std::ranges::copy(moments.Row(square_at_[k]), moments.Row(1 + inputs + k).begin());
  const T* const zeroth = moments.data();
  for (Index k = 0; k < inputs; ++k) {
    const T* const c = &centers(k, 0);
    const T* const p = &sharpness(k, 0);
    T* __restrict const first = &moments(1 + k, 0);
    T* __restrict const second = &moments(1 + inputs + k, 0);
    for (Index j = 0; j < count_; ++j) {
      const T offset = first[j] - c[j] * zeroth[j];
      second[j] = 2 * p[j] * (second[j] - c[j] * (first[j] + offset));
      first[j] = -2 * p[j] * p[j] * offset;
    }
  }
}

template BasicMatrix<float> Powers(MatrixView, std::span<const Index>);
template BasicMatrix<double> Powers(MatrixView, std::span<const Index>);
template BasicMatrix<float> PaddedTranspose(MatrixView);
template BasicMatrix<double> PaddedTranspose(MatrixView);
template class TrainableLayer<float>;
template class TrainableLayer<double>;

}  // namespace rbfnet
