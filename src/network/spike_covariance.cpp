#include "network/spike_covariance.h"

#include <numbers>

#include "core/fail.h"

namespace rbfnet {

template <class T>
SpikeCovariance<T>::SpikeCovariance(const SpikeShape& shape) : height_(Sum(shape.heights)) {
  if (shape.scales() != kSpikeScales) Fail("only spikes of {} scales can be trained", kSpikeScales);
  for (Index k = 0; k < shape.rates.cols(); ++k) {
    if (shape.rates(0, k) + shape.rates(1, k) > 0 && !std::ranges::contains(shape.coded, k))
      axes_.push_back(k);
  }
  numbers_ = std::ssize(axes_);
  axes_.append_range(shape.coded);
  scales_ = BasicMatrix<T>(kSpikeScales, std::ssize(axes_) + 1);
  for (Index s = 0; s < kSpikeScales; ++s) {
    T* out = scales_.Row(s).data();
    for (const Index k : axes_) *out++ = static_cast<T>(std::numbers::log2e * shape.rates(s, k));
    *out = static_cast<T>(std::log2(shape.heights[s] / height_));
  }
}

template <class T>
BasicMatrix<T> SpikeCovariance<T>::AsRows(MatrixView points) const {
  BasicMatrix<T> rows(points.rows(), std::ssize(axes_));
  for (Index i = 0; i < rows.rows(); ++i) {
    for (Index n = 0; n < rows.cols(); ++n) rows(i, n) = static_cast<T>(points(i, axes_[n]));
  }
  return rows;
}

template <class T>
BasicMatrix<T> SpikeCovariance<T>::AsColumns(MatrixView points) const {
  BasicMatrix<T> columns(std::ssize(axes_), kernels::Padded<T>(points.rows()));
  for (Index i = 0; i < points.rows(); ++i) {
    for (Index n = 0; n < columns.rows(); ++n) columns(n, i) = static_cast<T>(points(i, axes_[n]));
  }
  return columns;
}

template class SpikeCovariance<float>;
template class SpikeCovariance<double>;

}  // namespace rbfnet
