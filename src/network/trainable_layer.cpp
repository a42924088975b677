#include "network/trainable_layer.h"

namespace rbfnet {

template <class T>
BasicMatrix<T> Powers(MatrixView points) {
  const Index inputs = points.cols();
  BasicMatrix<T> powers(points.rows(), 1 + 2 * inputs, 1);
  for (Index i = 0; i < points.rows(); ++i) {
    for (Index k = 0; k < inputs; ++k) {
      powers(i, 1 + k) = static_cast<T>(points(i, k));
      powers(i, 1 + inputs + k) = Square(powers(i, 1 + k));
    }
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
TrainableLayer<T>::TrainableLayer(const Units& units)
    : centers(PaddedTranspose<T>(units.centers)),
      sharpness(units.inputs(), width()),
      count_(units.count()),
      basis_(units.basis),
      normalize_(units.normalize),
      coefficients_(1 + 2 * units.inputs(), width()) {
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
    T* __restrict const quadratic = &coefficients_(1 + inputs + k, 0);
    for (Index j = 0; j < count_; ++j) {
      quadratic[j] = p[j] * p[j];
      linear[j] = -2 * quadratic[j] * c[j];
      constant[j] += quadratic[j] * c[j] * c[j];
    }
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
  kernels::Best<T>().multiply_transposed(powers, derivatives, moments, kernels::Mode::kAdd);
}

template <class T>
void TrainableLayer<T>::Finish(View<T> moments) const {
  const Index inputs = centers.rows();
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

template BasicMatrix<float> Powers(MatrixView);
template BasicMatrix<double> Powers(MatrixView);
template BasicMatrix<float> PaddedTranspose(MatrixView);
template BasicMatrix<double> PaddedTranspose(MatrixView);
template class TrainableLayer<float>;
template class TrainableLayer<double>;

}  // namespace rbfnet
