// A network's units in float32, which takes under half the time.
//
// Rows are centred and scaled in float64 first, so their distance from the origin costs nothing.
// What does cost is large weights that cancel. So the network is tried both ways on probes among
// its centres, and float32 serves only if it passes, and only for rows like those probes.
#pragma once

#include "rbfnet/network/network.h"

namespace rbfnet {

class Float32Units {
 public:
  /// `deviation` is that of the targets, in the units of the network's outputs.
  Float32Units(const Network& network, double deviation);

  /// Within 1e-5 deviations of Network::Predict. A row's result does not depend on the others.
  void Predict(MatrixView inputs, MutableView outputs) const;

 private:
  // Returns each row's sum of activations, or ones if they are not normalized.
  Vector PredictUnchecked(MatrixView inputs, MutableView outputs) const;
  bool IsLikeProbes(std::span<const double> row, double total) const;

  Network network_;
  BasicMatrix<float> coefficients_;
  BasicMatrix<float> offsets_;
  BasicMatrix<float> channels_;
  bool passed_ = false;
  Vector middle_;  // Of a box around the probes.
  Vector reach_;
  double least_total_ = 0;
};

}  // namespace rbfnet
