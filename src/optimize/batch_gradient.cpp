#include "optimize/batch_gradient.h"

#include "network/hidden_layer.h"

namespace rbfnet {

using kernels::Mode;

template <class T>
TrainableNetwork<T>::TrainableNetwork(const Network& network, std::vector<Index> squared)
    : layer(network.units(), std::move(squared)),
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
      affine(network.affine) {}

// Working memory for kTileRows rows.
template <class T>
struct BatchGradient<T>::Tiles {
  BasicMatrix<T> powers;
  BasicMatrix<T> activations;
  BasicMatrix<T> slopes;
  BasicMatrix<T> derivatives;
  BasicMatrix<T> channels;
  BasicMatrix<T> errors;
  BasicMatrix<T> targets;
  BasicMatrix<T> spare;
  BasicMatrix<T> by_unit;  // The weights, transposed; or empty.

  void Suit(const BatchGradient& gradient) {
    const auto suit = [](BasicMatrix<T>& tile, Index cols) {
      if (tile.cols() != cols) tile = BasicMatrix<T>(kTileRows, cols);
    };
    suit(powers, gradient.moments.rows());
    // The extra columns keep a column of a tile from falling into a few cache sets.
    for (auto* tile : {&activations, &slopes, &derivatives})
      suit(*tile, gradient.moments.cols() + kernels::kLanes<T>);
    suit(channels, kernels::Padded<T>(gradient.weights.rows()));
    for (auto* tile : {&errors, &targets, &spare}) suit(*tile, gradient.affine.cols());
  }

  // With many channels and few units, most of a dot product's time would go on adding up its lanes.
  void Transpose(const BasicMatrix<T>& weights) {
    constexpr Index kFewUnits = 128;
    const bool pays = weights.rows() >= kernels::kLanes<T> && weights.cols() <= kFewUnits;
    by_unit = BasicMatrix<T>(pays ? weights.cols() : 0, channels.cols());
    for (Index j = 0; j < by_unit.rows(); ++j) {
      for (Index c = 0; c < weights.rows(); ++c) by_unit(j, c) = weights(c, j);
    }
  }

  // Replaces the outputs in `errors` by their residuals.
  void ToResiduals(const Loss& loss, View<const T> all_targets, std::span<const Index> rows) {
    const Index count = std::ssize(rows);
    const View<T> wanted = targets.Rows(0, count).Cols(0, all_targets.cols());
    for (Index i = 0; i < count; ++i)
      std::ranges::copy(all_targets.Row(rows[i]), wanted.Row(i).begin());
    if constexpr (std::is_same_v<T, float>) {
      loss.ToResiduals(errors.Rows(0, count), wanted, spare.Rows(0, count));
    } else {
      for (Index i = 0; i < count; ++i)
        loss.Evaluate(errors.Row(i).first(wanted.cols()), wanted.Row(i));
    }
  }
};

template <class T>
void BatchGradient<T>::Compute(const TrainableNetwork<T>& network, const TrainingBatch<T>& data,
                               std::span<const Index> rows, const Loss& loss) {
  for (auto* sums : {&moments, &weights, &affine}) std::ranges::fill(sums->flat(), T{0});
  // It belongs to the thread: following a part of the batch from cache to cache would cost more
  // than sharing the batch gains.
  static thread_local Tiles tiles;
  tiles.Suit(*this);
  tiles.Transpose(network.weights);
  ForEachPiece(std::ssize(rows), kTileRows, [&](Index first, Index count) {
    AddTile(network, data, rows.subspan(first, count), loss, tiles);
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
                               std::span<const Index> rows, const Loss& loss, Tiles& tiles) {
  const kernels::Kernels<T>& simd = kernels::Best<T>();
  const Index count = std::ssize(rows);
  const auto tile = [&](BasicMatrix<T>& matrix) {
    return matrix.Rows(0, count).Cols(0, moments.cols());
  };
  const View<T> powers = tiles.powers.Rows(0, count).Cols(0, data.powers.cols());
  const View<T> channels = tiles.channels.Rows(0, count).Cols(0, weights.rows());
  const View<T> errors = tiles.errors.Rows(0, count);
  for (Index i = 0; i < count; ++i)
    std::ranges::copy(data.powers.Row(rows[i]), powers.Row(i).begin());

  for (Index i = 0; !data.jitter.empty() && i < count; ++i) {
    const std::span<const Index> squared = network.layer.squared();
    const T* const noise = data.jitter.Row(rows[i] % data.jitter.rows()).data();
    T* const x = &powers(i, 1);
    T* __restrict const squares = x + network.layer.centers.rows();
    for (std::size_t n = 0; n < squared.size(); ++n) squares[n] = Square(x[squared[n]] += noise[n]);
  }
  network.layer.Forward(powers, tile(tiles.activations), tile(tiles.slopes));
  if (tiles.by_unit.empty()) {
    simd.dot_rows(tile(tiles.activations), network.weights, channels);
  } else {
    simd.multiply(tile(tiles.activations), tiles.by_unit, tiles.channels.Rows(0, count),
                  Mode::kAssign);
  }
  simd.multiply(powers.Cols(0, affine.rows()), network.affine, errors, Mode::kAssign);
  const Index terms = network.terms;
  const Index outputs = network.outputs;
  for (Index i = 0; i < count; ++i) {
    T* __restrict const y = errors.Row(i).data();
    const T* const x = powers.Row(i).data();
    const T* const channel = channels.Row(i).data();
    for (Index o = 0; terms == 1 && o < outputs; ++o) y[o] += channel[o];
    for (Index o = 0; terms > 1 && o < outputs; ++o)
      y[o] = std::inner_product(x, x + terms, channel + o * terms, y[o]);
  }
  tiles.ToResiduals(loss, data.targets, rows);
  for (Index i = 0; i < count; ++i) {
    T* __restrict const error = errors.Row(i).data();
    T* __restrict const channel = channels.Row(i).data();
    const T weight = data.weights(rows[i], 0);
    for (Index o = 0; o < outputs; ++o) {
      const T value = weight * error[o];
      error[o] = channel[o] =
          std::abs(value) < T{1e-7} ? 0 : value;  // Its products would be denormal.
    }
    for (Index o = 0; terms > 1 && o < outputs; ++o) {
      for (Index k = 0; k < terms; ++k) channel[o * terms + k] = error[o] * powers(i, k);
    }
  }

  simd.multiply_transposed(powers.Cols(0, affine.rows()), errors, affine, Mode::kAdd);
  simd.multiply_transposed(channels, tile(tiles.activations), weights, Mode::kAdd);
  simd.multiply(channels, network.weights, tile(tiles.derivatives), Mode::kAssign);
  network.layer.Backward(powers, tile(tiles.activations), tile(tiles.slopes),
                         tile(tiles.derivatives), moments);
}

template struct TrainableNetwork<float>;
template struct TrainableNetwork<double>;
template class BatchGradient<float>;
template class BatchGradient<double>;

}  // namespace rbfnet
