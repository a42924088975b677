// The gradient of the loss on a batch of rows, by every parameter of a network.
#pragma once

#include "loss/loss.h"
#include "network/trainable_layer.h"

namespace rbfnet {

/// A network in the layout of TrainableLayer. Training uses float; double is for checking it.
template <class T>
struct TrainableNetwork {
  TrainableNetwork(const Network& network, std::vector<Index> squared);
  Network ToNetwork() const;
  bool finite() const;

  TrainableLayer<T> layer;
  Index outputs;
  Index terms;             ///< In each consequent: 1, or 1 + inputs.
  BasicMatrix<T> weights;  ///< For each output, a padded row for each term.
  BasicMatrix<T> affine;   ///< The intercept, then a row for each input if there is a linear term.
};

template <class T>
struct TrainingBatch {
  View<const T> powers;
  View<const T> targets;
  View<const T> weights;      ///< One column.
  View<const T> jitter = {};  ///< If it has rows, they are added in turn to the squared inputs.
};

/// The sums over one part of a batch.
template <class T>
class BatchGradient {
 public:
  explicit BatchGradient(const TrainableNetwork<T>& network);

  /// Of the weighted sum of the loss over the chosen rows.
  void Compute(const TrainableNetwork<T>& network, const TrainingBatch<T>& data,
               std::span<const Index> rows, const Loss& loss);
  void Add(const BatchGradient& other);

  BasicMatrix<T> moments;  ///< For TrainableLayer::Finish.
  BasicMatrix<T> weights;
  BasicMatrix<T> affine;

 private:
  struct Tiles;

  void AddTile(const TrainableNetwork<T>& network, const TrainingBatch<T>& data,
               std::span<const Index> rows, const Loss& loss, Tiles& tiles);
};

}  // namespace rbfnet
