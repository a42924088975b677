// The network itself, on encoded inputs:
//
//   r_j(x)^2 = sum_k ((x_k - c_jk) / s_jk)^2
//   h_j      = phi(r_j), times the unit's gates, or divided by the sum over j if normalized
//   y(x)     = b + L x + sum_j h_j (w_j + V_j x)
//
// plus any spikes; see spikes.h.
#pragma once

#include <memory>

#include "rbfnet/core/context.h"
#include "rbfnet/core/matrix.h"
#include "rbfnet/kernels/basis.h"
#include "rbfnet/network/gate.h"
#include "rbfnet/network/geometry.h"
#include "rbfnet/network/spikes.h"

namespace rbfnet {

struct Units {
  Matrix centers;   ///< c: units by inputs.
  Geometry widths;  ///< s
  Basis basis = Basis::kGaussian;
  bool normalize = false;

  /// Unless empty, a list for each unit. Units with gates are flat but for those: see Gated.
  std::vector<std::vector<Gate>> gates = {};

  /// Gaussians of infinite width, so that the gates alone shape them.
  static Units Gated(std::vector<std::vector<Gate>> gates, Index inputs);

  bool gated() const { return !gates.empty(); }
  Index count() const { return centers.rows(); }
  Index inputs() const { return centers.cols(); }

  /// The chosen units, in that order.
  [[nodiscard]] Units Take(std::span<const Index> chosen) const;
};

struct Weights {
  Matrix constants;  ///< w: units by outputs.
  Matrix slopes;     ///< V: units by (outputs * inputs), or empty.
  Matrix linear;     ///< L: outputs by inputs, or empty.
  Vector intercept;  ///< b: one for each output.
};

class Cells;
class HiddenLayer;
class SpikeLayer;

/// An immutable value, cheap to copy and safe to share between threads. Each
/// row's result is the same to the bit whatever rows come with it.
class Network {
 public:
  /// @throws InvalidData if the shapes disagree or a number is out of range.
  Network(Units units, Weights weights, Spikes spikes = {});

  const Units& units() const;
  const Weights& weights() const;
  const Spikes& spikes() const;
  const HiddenLayer& hidden() const;
  const SpikeLayer& spike_layer() const;
  const Cells* cells() const;  ///< Null unless each row meets only the units near it.
  Index unit_count() const { return units().count() + spikes().count(); }
  Index inputs() const { return units().inputs(); }
  Index outputs() const { return weights().constants.cols(); }

  /// Roughly the operations for one row.
  Index cost() const;

  /// On the calling thread. A few rows of up to a few hundred inputs allocate nothing.
  void Predict(MatrixView inputs, MutableView outputs) const;
  [[nodiscard]] Matrix Predict(const Context& context, MatrixView inputs) const;

  /// Writes a row for each point: h, and then g for each spike.
  void Activations(MatrixView inputs, MutableView activations) const;

  /// What multiplies each of those: a row for each unit.
  [[nodiscard]] Matrix UnitConstants() const;

  /// The same function of shift + scale * x, with each output y as
  /// output_shift + output_scale * y.
  [[nodiscard]] Network Rescaled(std::span<const double> shift, std::span<const double> scale,
                                 std::span<const double> output_shift,
                                 std::span<const double> output_scale) const;

 private:
  struct Packed;
  void PredictTile(MatrixView inputs, MutableView outputs, std::span<const Index> near) const;

  std::shared_ptr<const Packed> packed_;
};

}  // namespace rbfnet
