#include "rbfnet/network/network.h"

#include "core/fail.h"
#include "network/hidden_layer.h"
#include "network/locality.h"

namespace rbfnet {
namespace {

// Leaves room for any slope, so that a far row gives a large number and not inf - inf.
constexpr double kLinearLimit = 1e250;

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

// Everything that is summed over the units: w, then V, then ones if normalized.
Matrix Channels(const Units& units, const Weights& weights) {
  Matrix channels =
      weights.slopes.empty() ? weights.constants : SideBySide(weights.constants, weights.slopes);
  return units.normalize ? SideBySide(channels, Matrix(units.count(), 1, 1)) : channels;
}

// From the sums of those channels, with a column for each row.
void CombineSums(const Weights& weights, bool normalize, MatrixView sums, MatrixView inputs,
                 MutableView outputs) {
  const bool sloped = !weights.slopes.empty();
  const bool linear = !weights.linear.empty();
  for (Index i = 0; i < inputs.rows(); ++i) {
    const double share = normalize ? 1 / sums(sums.rows() - 1, i) : 1;
    for (Index o = 0; o < outputs.cols(); ++o) {
      double y = weights.intercept[o] + share * sums(o, i);
      for (Index k = 0; (sloped || linear) && k < inputs.cols(); ++k) {
        const double slope =
            (sloped ? share * sums(outputs.cols() + o * inputs.cols() + k, i) : 0) +
            (linear ? weights.linear(o, k) : 0);
        y += slope * std::clamp(inputs(i, k), -kLinearLimit, kLinearLimit);
      }
      outputs(i, o) = y;
    }
  }
}

}  // namespace

struct Network::Packed {
  HiddenLayer hidden;
  Matrix channels;
  std::optional<Cells> cells;
  Units units;
  Weights weights;
};

Network::Network(Units units, Weights weights) {
  Check(units, weights);
  packed_ = std::make_shared<Packed>(Packed{HiddenLayer(units), Channels(units, weights),
                                            CellsOf(units), std::move(units), std::move(weights)});
}

const Units& Network::units() const { return packed_->units; }
const Weights& Network::weights() const { return packed_->weights; }
const HiddenLayer& Network::hidden() const { return packed_->hidden; }
const Cells* Network::cells() const {
  const std::optional<Cells>& cells = packed_->cells;
  return cells ? &*cells : nullptr;
}
Index Network::cost() const { return hidden().cost() + std::ssize(packed_->channels.flat()); }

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
  return {std::move(moved), std::move(scaled)};
}

}  // namespace rbfnet
