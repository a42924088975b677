#include "rbfnet/network/network.h"

#include <ranges>

#include "core/fail.h"
#include "network/channels.h"
#include "network/hidden_layer.h"
#include "network/locality.h"
#include "network/spike_layer.h"

namespace rbfnet {
namespace {

bool HasShape(MatrixView matrix, Index rows, Index cols) {
  return matrix.rows() == rows && matrix.cols() == cols;
}

void Check(const Units& units, const Weights& weights) {
  const Index count = units.count();
  const Index inputs = units.inputs();
  const Index outputs = weights.constants.cols();
  if (units.centers.empty() || !HasShape(units.widths, count, inputs) ||
      weights.constants.rows() != count || std::ssize(weights.intercept) != outputs ||
      !(weights.slopes.empty() || HasShape(weights.slopes, count, outputs * inputs)) ||
      !(weights.linear.empty() || HasShape(weights.linear, outputs, inputs))) {
    Fail("the shapes of a network's centres, widths and weights disagree");
  }
  if (!units.widths.positive()) Fail("widths must be positive");
  for (const MatrixView part :
       {units.centers.view(), weights.constants.view(), weights.slopes.view(),
        weights.linear.view(), AsRow(weights.intercept)}) {
    if (!AllFinite(part)) Fail("a network's centres and weights must be finite");
  }
  if (units.normalize && !CanNormalize(units.basis))
    Fail("only a positive, decaying basis can be normalized");
}

void CheckGates(const Units& units, const Weights& weights) {
  const auto sound = [&](const Gate& gate) {
    return gate.first >= 0 && !gate.slopes.empty() &&
           gate.first <= units.inputs() - std::ssize(gate.slopes) &&
           AllFinite(AsRow(gate.slopes)) && std::isfinite(gate.offset);
  };
  if (std::ssize(units.gates) != units.count() || units.basis != Basis::kGaussian ||
      units.normalize || !units.widths.flat() || !weights.slopes.empty() ||
      !std::ranges::all_of(units.gates | std::views::join, sound))
    Fail("a network's gates must be finite, and belong to flat units with constant consequents");
}

void Check(const Spikes& spikes, Index inputs, Index outputs) {
  const auto& [rates, heights, coded] = spikes.shape;
  if (rates.rows() == 0 && spikes.centers.rows() == 0) return;
  const auto moderate = [](double value) { return value > 1e-30 && value < 1e30; };
  if (!HasShape(rates, std::ssize(heights), inputs) || spikes.count() == 0 ||
      spikes.centers.cols() != inputs ||
      !HasShape(spikes.weights, spikes.centers.rows(), outputs) || !AllFinite(spikes.centers) ||
      !AllFinite(spikes.weights) ||
      !std::ranges::all_of(rates.flat(), [](double rate) { return rate >= 0; }) ||
      !std::ranges::all_of(heights, moderate) ||
      std::ranges::any_of(coded, [&](Index k) { return k < 0 || k >= inputs; }))
    Fail("a network's spikes must be finite, and fit its inputs and outputs");
}

}  // namespace

Units Units::Gated(std::vector<std::vector<Gate>> gates, Index inputs) {
  const Index count = std::ssize(gates);
  return {Matrix(count, inputs), Geometry::Uniform(count, inputs, kInfinity), Basis::kGaussian,
          false, std::move(gates)};
}

Units Units::Take(std::span<const Index> chosen) const {
  Units taken{TakeRows(centers, chosen), widths.Take(chosen), basis, normalize};
  for (std::size_t n = 0; gated() && n < chosen.size(); ++n)
    taken.gates.push_back(gates[chosen[n]]);
  return taken;
}

struct Network::Packed {
  HiddenLayer hidden;
  Matrix channels;
  std::optional<Cells> cells;
  SpikeLayer spike_layer;
  Matrix spike_weights;
  Units units;
  Weights weights;
  Spikes spikes;
};

Network::Network(Units units, Weights weights, Spikes spikes) {
  Check(units, weights);
  if (units.gated()) CheckGates(units, weights);
  Check(spikes, units.inputs(), weights.constants.cols());
  SpikeLayer spike_layer(spikes.shape, spikes.centers);
  Matrix spike_weights = spike_layer.Padded(spikes.weights);
  packed_ = std::make_shared<Packed>(
      Packed{HiddenLayer(units), Channels(units, weights), CellsOf(units), std::move(spike_layer),
             std::move(spike_weights), std::move(units), std::move(weights), std::move(spikes)});
}

const Units& Network::units() const { return packed_->units; }
const Weights& Network::weights() const { return packed_->weights; }
const Spikes& Network::spikes() const { return packed_->spikes; }
const SpikeLayer& Network::spike_layer() const { return packed_->spike_layer; }
const HiddenLayer& Network::hidden() const { return packed_->hidden; }
const Cells* Network::cells() const {
  const std::optional<Cells>& cells = packed_->cells;
  return cells ? &*cells : nullptr;
}
Index Network::cost() const {
  return hidden().cost() + std::ssize(packed_->channels.flat()) + spike_layer().cost() +
         std::ssize(spikes().weights.flat());
}

// It meets the units that are `near`, or all if that is empty.
void Network::PredictTile(MatrixView inputs, MutableView outputs,
                          std::span<const Index> near) const {
  const Matrix& channels = packed_->channels;
  const bool normalize = units().normalize;
  HiddenLayer::Tile tile(hidden(), inputs);
  const Scratch<> values(kChunkUnits, tile.width());
  const Scratch<> sums(channels.cols(), tile.width());
  const Scratch<> gathered(near.empty() ? 0 : kChunkUnits, channels.cols());
  const std::span<const double> totals = sums->Row(channels.cols() - 1).first(inputs.rows());
  do {
    ForEachPiece(near.empty() ? units().count() : std::ssize(near), kChunkUnits,
                 [&](Index first, Index count) {
                   if (near.empty()) {
                     tile.Activate(first, values->Rows(0, count));
                   } else {
                     tile.Activate(near.subspan(first, count), values->Rows(0, count));
                     TakeRows(channels, near.subspan(first, count), gathered->Rows(0, count));
                   }
                   kernels::Best().multiply_transposed(
                       near.empty() ? channels.Rows(first, count) : gathered->Rows(0, count),
                       values->Rows(0, count), *sums,
                       first == 0 ? kernels::Mode::kAssign : kernels::Mode::kAdd);
                 });
  } while (normalize && tile.Rescue(totals));

  CombineSums(weights(), normalize, *sums, inputs, outputs);
}

void Network::Activations(MatrixView inputs, MutableView activations) const {
  hidden().Activations(inputs, activations.Cols(0, units().count()));
  const Index centers = spike_layer().centers();
  Matrix values(1, spike_layer().width());
  for (Index s = 0; s < spikes().shape.scales(); ++s) {
    for (Index i = 0; i < inputs.rows(); ++i) {
      spike_layer().Activate(s, inputs.Rows(i, 1), values);
      Scale(values.flat(), 1 / spikes().shape.heights[s]);
      Copy(values.Cols(0, centers),
           activations.Rows(i, 1).Cols(units().count() + s * centers, centers));
    }
  }
}

Matrix Network::UnitConstants() const {
  Matrix constants = weights().constants;
  for (const double height : spikes().shape.heights) {
    Matrix scaled = spikes().weights;
    Scale(scaled.flat(), height);
    constants.Append(scaled);
  }
  return constants;
}

void Network::Predict(MatrixView inputs, MutableView outputs) const {
  if (inputs.cols() != this->inputs() || outputs.cols() != this->outputs() ||
      inputs.rows() != outputs.rows()) {
    Fail("the network maps {} inputs to {} outputs, not {} by {} to {} by {}", this->inputs(),
         this->outputs(), inputs.rows(), inputs.cols(), outputs.rows(), outputs.cols());
  }
  const Cells* const local = cells();
  for (Index top = 0, rows = 0; top < inputs.rows(); top += rows) {
    rows = std::min(kTileRows, inputs.rows() - top);
    std::span<const Index> near;
    if (local != nullptr) {  // A tile ends where the rows leave its cell.
      const Index cell = local->Locate(inputs.Row(top));
      Index same = 1;
      while (same < rows && local->Locate(inputs.Row(top + same)) == cell) ++same;
      rows = same;
      near = local->UnitsOf(cell);
    }
    PredictTile(inputs.Rows(top, rows), outputs.Rows(top, rows), near);
  }
  if (spikes().count() > 0) spike_layer().AddWeighted(inputs, packed_->spike_weights, outputs);
}

Matrix Network::Predict(const Context& context, MatrixView inputs) const {
  Matrix result(inputs.rows(), outputs());
  Predict(inputs.Rows(0, 0), result.Rows(0, 0));  // Checks the shapes.
  MapBlocks(
      context, *this, [&](std::span<const Index> rows) { return TakeRows(inputs, rows); },
      [&](MatrixView block, MutableView answers) { Predict(block, answers); }, result);
  return result;
}

Network Network::Rescaled(std::span<const double> shift, std::span<const double> scale,
                          std::span<const double> output_shift,
                          std::span<const double> output_scale) const {
  Units moved = units();
  for (Index j = 0; j < moved.count(); ++j) {
    for (Index k = 0; k < inputs(); ++k) {
      moved.centers(j, k) = shift[k] + scale[k] * moved.centers(j, k);
      moved.widths(j, k) *= scale[k];
    }
  }
  for (Gate& gate : moved.gates | std::views::join) {
    for (std::size_t n = 0; n < gate.slopes.size(); ++n) {
      gate.slopes[n] /= scale[gate.first + n];
      gate.offset -= gate.slopes[n] * shift[gate.first + n];
    }
  }
  const auto rescale = [&](Index o, double& constant, std::span<double> slopes) {
    for (std::size_t k = 0; k < slopes.size(); ++k) {
      constant -= slopes[k] * (shift[k] / scale[k]);
      slopes[k] = slopes[k] * output_scale[o] / scale[k];
    }
    constant *= output_scale[o];
  };
  Weights scaled = weights();
  const Index slope_count = scaled.slopes.empty() ? 0 : inputs();
  for (Index o = 0; o < outputs(); ++o) {
    for (Index j = 0; j < moved.count(); ++j)
      rescale(o, scaled.constants(j, o), scaled.slopes.Cols(o * slope_count, slope_count).Row(j));
    rescale(o, scaled.intercept[o], scaled.linear.Row(o));
    scaled.intercept[o] += output_shift[o];
  }
  Spikes spiked = spikes();
  for (Index k = 0; k < inputs(); ++k) {
    for (Index j = 0; j < spiked.centers.rows(); ++j)
      spiked.centers(j, k) = shift[k] + scale[k] * spiked.centers(j, k);
    if (std::ranges::contains(spiked.shape.coded, k)) continue;
    for (Index s = 0; s < spiked.shape.scales(); ++s) spiked.shape.rates(s, k) /= scale[k];
  }
  for (Index j = 0; j < spiked.weights.rows(); ++j) {
    for (Index o = 0; o < outputs(); ++o) spiked.weights(j, o) *= output_scale[o];
  }
  return {std::move(moved), std::move(scaled), std::move(spiked)};
}

}  // namespace rbfnet
