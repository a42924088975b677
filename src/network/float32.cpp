#include "network/float32.h"

#include "core/random.h"
#include "network/channels.h"
#include "network/hidden_layer.h"
#include "spatial/ordering.h"

namespace rbfnet {
namespace {

constexpr Index kFloatTileRows = 2 * kTileRows;
constexpr Index kProbes = 512;

// The worst of millions of rows errs by about twice as much as the worst of the probes.
constexpr double kProbeTolerance = 3e-6;

// Under this, a row is so far from every unit that rounding its distances would show.
constexpr double kLeastTotal = 1e-8;

BasicMatrix<float> InFloat32(MatrixView matrix) {
  BasicMatrix<float> rounded(matrix.rows(), matrix.cols());
  for (Index i = 0; i < matrix.rows(); ++i)
    std::ranges::copy(matrix.Row(i), rounded.Row(i).begin());
  return rounded;
}

// Half lie on the flank of a unit, and half between two units or a little beyond them.
Matrix ProbesAmong(const Units& units) {
  Random random(0);
  Matrix probes(kProbes, units.inputs());
  for (Index i = 0; i < kProbes; ++i) {
    const Index own = random.Below(units.count());
    const Index other = random.Below(units.count());
    const double share = i % 2 == 0 ? 0 : 2 * random.Uniform() - 0.5;
    for (Index k = 0; k < units.inputs(); ++k) {
      const double gap = units.centers(other, k) - units.centers(own, k);
      const double flank =
          std::min(units.widths(own, k) / std::sqrt(units.inputs()), std::abs(gap));
      probes(i, k) = units.centers(own, k) + share * gap + (4 * random.Uniform() - 2) * flank;
    }
  }
  return probes;
}

}  // namespace

Float32Units::Float32Units(const Network& network, double deviation) : network_(network) {
  const Units& units = network.units();
  // Spikes need the range of float64, and a basis that grows always cancels. Gates and cells leave
  // too little work to save.
  if (network.spikes().count() > 0 || !CanNormalize(units.basis) || units.gated() ||
      network.cells() != nullptr)
    return;
  coefficients_ = InFloat32(network.hidden().coefficients());
  offsets_ = InFloat32(network.hidden().offsets());
  channels_ = InFloat32(Channels(units, network.weights()));

  const Matrix probes = ProbesAmong(units);
  Matrix exact(kProbes, network.outputs());
  Matrix rounded = exact;
  network.Predict(probes, exact);
  const Vector totals = PredictUnchecked(probes, rounded);
  least_total_ = std::max(std::ranges::min(totals), kLeastTotal);
  const Bounds bounds = Bounds::Of(probes);
  for (Index k = 0; k < units.inputs(); ++k) {
    middle_.push_back(bounds.Middle(k));
    reach_.push_back(2 * bounds.Radius(k));
  }
  passed_ = deviation > 0 && std::ranges::all_of(Iota(kProbes), [&](Index i) {
              return totals[i] < least_total_ || SquaredDistance(exact.Row(i), rounded.Row(i)) <=
                                                     Square(kProbeTolerance * deviation);
            });
}

Vector Float32Units::PredictUnchecked(MatrixView inputs, MutableView outputs) const {
  const kernels::Kernels<float>& simd = kernels::Best<float>();
  const Units& units = network_.units();
  BasicMatrix<float> points(coefficients_.cols(), kFloatTileRows);
  BasicMatrix<float> values(kChunkUnits, kFloatTileRows);
  BasicMatrix<float> part(channels_.cols(), kFloatTileRows);
  Matrix sums(channels_.cols(), kFloatTileRows);
  Vector totals(inputs.rows(), 1);
  ForEachPiece(inputs.rows(), kFloatTileRows, [&](Index top, Index rows) {
    ForEachPiece(rows, kTileRows, [&](Index first, Index count) {
      const HiddenLayer::Tile tile(network_.hidden(), inputs.Rows(top + first, count));
      for (Index k = 0; k < points.rows(); ++k)
        std::ranges::copy(tile.points().Row(k), &points(k, first));
    });
    Fill(sums, 0);
    ForEachPiece(units.count(), kChunkUnits, [&](Index first, Index count) {
      const View<float> chunk = values.Rows(0, count);
      if (offsets_.empty()) {
        simd.multiply(coefficients_.Rows(first, count), points, chunk, kernels::Mode::kAssign);
      } else {
        simd.distances(coefficients_.Rows(first, count), offsets_.Rows(first, count), points,
                       chunk);
      }
      simd.activate(units.basis, chunk, {}, nullptr);
      simd.multiply_transposed(channels_.Rows(first, count), chunk, part, kernels::Mode::kAssign);
      std::ranges::transform(sums.flat(), part.flat(), sums.data(), std::plus<>());
    });
    CombineSums(network_.weights(), units.normalize, sums, inputs.Rows(top, rows),
                outputs.Rows(top, rows));
    if (units.normalize) std::copy_n(&sums(sums.rows() - 1, 0), rows, &totals[top]);
  });
  return totals;
}

bool Float32Units::IsLikeProbes(std::span<const double> row, double total) const {
  double outside = 0;
  for (std::size_t k = 0; k < row.size(); ++k)
    outside = std::max(outside, std::abs(row[k] - middle_[k]) - reach_[k]);
  return outside == 0 && total >= least_total_;
}

void Float32Units::Predict(MatrixView inputs, MutableView outputs) const {
  if (!passed_) {
    network_.Predict(inputs, outputs);
    return;
  }
  const Vector totals = PredictUnchecked(inputs, outputs);
  std::vector<Index> strangers = Iota(inputs.rows());
  std::erase_if(strangers, [&](Index i) { return IsLikeProbes(inputs.Row(i), totals[i]); });
  Matrix exact(std::ssize(strangers), outputs.cols());
  network_.Predict(TakeRows(inputs, strangers), exact);
  for (Index n = 0; n < exact.rows(); ++n) Copy(exact.Rows(n, 1), outputs.Rows(strangers[n], 1));
}

}  // namespace rbfnet
