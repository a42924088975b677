#include "training/batch_gradient.h"

#include "network/hidden_layer.h"

namespace rbfnet {

using kernels::Mode;

template <class T>
TrainableNetwork<T>::TrainableNetwork(const Network& network)
    : layer(network.units()),
      outputs(network.outputs()),
      terms(network.weights().slopes.empty() ? 1 : 1 + network.inputs()) {
  const Weights& given = network.weights();
  for (Index o = 0; o < outputs; ++o) {
    weights.Append(PaddedTranspose<T>(given.constants.Cols(o, 1)));
    if (terms > 1)
      weights.Append(PaddedTranspose<T>(given.slopes.Cols(o * (terms - 1), terms - 1)));
  }
  affine = PaddedTranspose<T>(Transposed(AsRow(given.intercept)));
  if (!given.linear.empty()) affine.Append(PaddedTranspose<T>(given.linear));
}

template <class T>
Network TrainableNetwork<T>::ToNetwork() const {
  const Index units = layer.count();
  Weights result{Matrix(units, outputs), Matrix(terms > 1 ? units : 0, outputs * (terms - 1)),
                 Matrix(affine.rows() > 1 ? outputs : 0, affine.rows() - 1), Vector(outputs)};
  for (Index o = 0; o < outputs; ++o) {
    for (Index j = 0; j < units; ++j) {
      result.constants(j, o) = weights(o * terms, j);
      for (Index k = 1; k < terms; ++k)
        result.slopes(j, o * (terms - 1) + k - 1) = weights(o * terms + k, j);
    }
    result.intercept[o] = affine(0, o);
    for (Index k = 1; k < affine.rows(); ++k) result.linear(o, k - 1) = affine(k, o);
  }
  return {layer.ToUnits(), std::move(result)};
}

template <class T>
bool TrainableNetwork<T>::finite() const {
  return std::ranges::all_of(
      std::array{&layer.centers, &layer.sharpness, &weights, &affine}, [](const auto* part) {
        return std::ranges::all_of(part->flat(), [](T value) { return std::isfinite(value); });
      });
}

template <class T>
BatchGradient<T>::BatchGradient(const TrainableNetwork<T>& network)
    : moments(1 + 2 * network.layer.centers.rows(), network.layer.width()),
      weights(network.weights),
      affine(network.affine),
      powers_(kTileRows, moments.rows()),
      // The extra columns keep a column of a tile from falling into a few cache sets.
      activations_(kTileRows, moments.cols() + kernels::kLanes<T>),
      slopes_(activations_),
      derivatives_(activations_),
      channels_(kTileRows, weights.rows()),
      errors_(kTileRows, affine.cols()) {}

template <class T>
void BatchGradient<T>::Compute(const TrainableNetwork<T>& network, const TrainingBatch<T>& data,
                               std::span<const Index> rows, bool classes) {
  for (auto* sums : {&moments, &weights, &affine}) std::ranges::fill(sums->flat(), T{0});
  ForEachPiece(std::ssize(rows), kTileRows, [&](Index first, Index count) {
    AddTile(network, data, rows.subspan(first, count), classes);
  });
}

template <class T>
void BatchGradient<T>::Add(const BatchGradient& other) {
  for (const auto part :
       {&BatchGradient::moments, &BatchGradient::weights, &BatchGradient::affine}) {
    std::ranges::transform((this->*part).flat(), (other.*part).flat(), (this->*part).data(),
                           std::plus<>());
  }
}

template <class T>
void BatchGradient<T>::AddTile(const TrainableNetwork<T>& network, const TrainingBatch<T>& data,
                               std::span<const Index> rows, bool classes) {
  const kernels::Kernels<T>& simd = kernels::Best<T>();
  const Index count = std::ssize(rows);
  const auto tile = [&](BasicMatrix<T>& matrix) {
    return matrix.Rows(0, count).Cols(0, moments.cols());
  };
  const View<T> powers = powers_.Rows(0, count);
  const View<T> channels = channels_.Rows(0, count);
  const View<T> errors = errors_.Rows(0, count);
  for (Index i = 0; i < count; ++i)
    std::ranges::copy(data.powers.Row(rows[i]), powers.Row(i).begin());

  for (Index i = 0; !data.jitter.empty() && i < count; ++i) {
    const Index inputs = data.jitter.cols();
    const T* const noise = data.jitter.Row(rows[i] % data.jitter.rows()).data();
    T* __restrict const x = &powers(i, 1);
    T* __restrict const squares = x + inputs;
    for (Index k = 0; k < inputs; ++k) squares[k] = Square(x[k] += noise[k]);
  }
  network.layer.Forward(powers, tile(activations_), tile(slopes_));
  simd.dot_rows(tile(activations_), network.weights, channels);
  simd.multiply(powers.Cols(0, affine.rows()), network.affine, errors, Mode::kAssign);
  const Index terms = network.terms;
  for (Index i = 0; i < count; ++i) {
    const std::span<T> error = errors.Row(i).first(network.outputs);
    const T* const x = powers.Row(i).data();
    T* const channel = channels.Row(i).data();
    for (Index o = 0; o < network.outputs; ++o)
      error[o] = std::inner_product(x, x + terms, channel + o * terms, error[o]);
    if (classes) Softmax(error);
    for (Index o = 0; o < network.outputs; ++o) {
      error[o] = data.weights(rows[i], 0) * (error[o] - data.targets(rows[i], o));
      if (std::abs(error[o]) < T{1e-7}) error[o] = 0;  // Its products would be denormal.
      for (Index k = 0; k < terms; ++k) channel[o * terms + k] = error[o] * x[k];
    }
  }

  simd.multiply_transposed(powers.Cols(0, affine.rows()), errors, affine, Mode::kAdd);
  simd.multiply_transposed(channels, tile(activations_), weights, Mode::kAdd);
  simd.multiply(channels, network.weights, tile(derivatives_), Mode::kAssign);
  network.layer.Backward(powers, tile(activations_), tile(slopes_), tile(derivatives_), moments);
}

template struct TrainableNetwork<float>;
template struct TrainableNetwork<double>;
template class BatchGradient<float>;
template class BatchGradient<double>;

}  // namespace rbfnet
