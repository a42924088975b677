// With f_j a unit's consequent and q_j = (d h_j / d r_j^2) (f_j - the weighted mean of f, if
// normalized):
//
//   dy / dx_k = L_k + sum_j h_j V_jk + sum_j q_j 2 (x_k - c_jk) / s_jk^2
#include "rbfnet/network/gradient.h"

#include "network/hidden_layer.h"
#include "network/spike_layer.h"

namespace rbfnet {

InputGradient::InputGradient(Network network)
    : network_(std::move(network)),
      origin_(network_.hidden().origin()),
      geometry_(2 * network_.inputs(), network_.units().count()) {
  const Units& units = network_.units();
  const Weights& weights = network_.weights();
  const Index inputs = units.inputs();
  for (Index j = 0; j < units.count(); ++j) {
    for (Index k = 0; k < inputs; ++k) {
      geometry_(k, j) = 2 / Square(units.widths(j, k));
      geometry_(inputs + k, j) = geometry_(k, j) * (units.centers(j, k) - origin_[k]);
    }
  }
  for (Index o = 0; o < network_.outputs(); ++o) {
    Matrix& consequent = consequents_.emplace_back(Transposed(weights.constants.Cols(o, 1)));
    if (!weights.slopes.empty())
      consequent.Append(Transposed(weights.slopes.Cols(o * inputs, inputs)));
  }
}

void InputGradient::operator()(MatrixView points, MutableView gradients) const {
  constexpr auto kAssign = kernels::Mode::kAssign;
  const kernels::Kernels<double>& simd = kernels::Best();
  const Index inputs = network_.inputs();
  const Matrix& linear = network_.weights().linear;
  Matrix activations(network_.units().count(), kTileRows);
  Matrix slopes = activations;
  Matrix pulls = activations;
  Matrix terms(1 + inputs, kTileRows, 1);  // [1, x]
  Matrix mixed(1 + inputs, kTileRows);     // sum_j h_j [w_j, V_j]
  Matrix moments(2 * inputs, kTileRows);
  ForEachPiece(points.rows(), kTileRows, [&](Index top, Index rows) {
    network_.hidden().Activate(points.Rows(top, rows), activations, slopes);
    Copy(Transposed(points.Rows(top, rows)), terms.Rows(1, inputs).Cols(0, rows));
    for (Index o = 0; o < network_.outputs(); ++o) {
      const Matrix& consequent = consequents_[o];
      simd.multiply(consequent, activations, mixed.Rows(0, consequent.rows()), kAssign);
      simd.multiply_transposed(consequent, terms.Rows(0, consequent.rows()), pulls, kAssign);
      std::array<double, kTileRows> means = {};
      for (Index k = 0; network_.units().normalize && k < consequent.rows(); ++k) {
        for (Index i = 0; i < kTileRows; ++i) means[i] += mixed(k, i) * terms(k, i);
      }
      for (Index j = 0; j < pulls.rows(); ++j) {
        for (Index i = 0; i < kTileRows; ++i) pulls(j, i) = (pulls(j, i) - means[i]) * slopes(j, i);
      }
      simd.multiply(geometry_, pulls, moments, kAssign);
      for (Index i = 0; i < rows; ++i) {
        for (Index k = 0; k < inputs; ++k) {
          gradients(top + i, o * inputs + k) = (terms(1 + k, i) - origin_[k]) * moments(k, i) -
                                               moments(inputs + k, i) + mixed(1 + k, i) +
                                               (linear.empty() ? 0 : linear(o, k));
        }
      }
    }
  });
  AddGates(points, gradients);
  if (network_.spikes().count() > 0) AddSpikes(points, gradients);
}

// The derivative of a gate g by its logit is g (1 - g), and the unit holds the first factor.
void InputGradient::AddGates(MatrixView points, MutableView gradients) const {
  if (!network_.units().gated()) return;
  const Matrix& constants = network_.weights().constants;
  Matrix activations(points.rows(), constants.rows());
  network_.hidden().Activations(points, activations);
  for (Index i = 0; i < points.rows(); ++i) {
    for (Index j = 0; j < constants.rows(); ++j) {
      for (const Gate& gate : network_.units().gates[j]) {
        const double pull = activations(i, j) * (1 - gate(points.Row(i)));
        for (Index o = 0; o < constants.cols(); ++o)
          AddScaled(pull * constants(j, o), gate.slopes,
                    gradients.Row(i).subspan(o * network_.inputs() + gate.first));
      }
    }
  }
}

// At a corner, this is the mean of the slopes on its two sides.
void InputGradient::AddSpikes(MatrixView points, MutableView gradients) const {
  const SpikeLayer& layer = network_.spike_layer();
  const SpikeShape& shape = network_.spikes().shape;
  const Matrix weights = layer.Padded(network_.spikes().weights);
  const Index inputs = network_.inputs();
  Matrix values(1, layer.width());
  Matrix pulls = values;
  Matrix sides(1, inputs);
  for (Index s = 0; s < shape.scales(); ++s) {
    for (Index i = 0; i < points.rows(); ++i) {
      layer.Activate(s, points.Rows(i, 1), values);
      for (Index o = 0; o < weights.rows(); ++o) {
        std::ranges::transform(values.flat(), weights.Row(o), pulls.data(), std::multiplies<>());
        layer.SumBySide(s, points.Rows(i, 1), pulls, sides);
        for (const Index k : shape.coded) sides(0, k) = 0;
        for (Index k = 0; k < inputs; ++k)
          gradients(i, o * inputs + k) -= shape.rates(s, k) * sides(0, k);
      }
    }
  }
}

}  // namespace rbfnet
