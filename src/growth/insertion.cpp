#include "growth/insertion.h"

#include "network/hidden_layer.h"
#include "network/surgery.h"
#include "solvers/orthogonal.h"

namespace rbfnet {
namespace {

// A new unit sees its other inputs this faintly. An infinite width would have no gradient.
constexpr double kFaintWidth = 20;

// Each unit's share of each row, whether or not the network is normalized.
Matrix Responsibilities(const Context& context, Units units, MatrixView inputs) {
  units.basis = Basis::kGaussian;
  units.normalize = true;
  return HiddenLayer(units).Activations(context, inputs);
}

// A distance on the scale of the data around this cell, however skewed its column is.
double LocalWidth(MatrixView inputs, Index row, Index input, Random& random) {
  double gap = 0;
  for (int attempt = 0; attempt < 20 && gap == 0; ++attempt)
    gap = std::abs(inputs(row, input) - inputs(random.Below(inputs.rows()), input));
  return std::max(0.01, (gap > 0 ? gap : 1) * (0.2 + 0.8 * random.Uniform()));
}

Units ProposeUnits(const Context& context, const Units& existing, MatrixView inputs,
                   std::span<const double> losses, Index count, Random& random) {
  constexpr double kChildren = 0.6;
  const Matrix shares = Responsibilities(context, existing, inputs);
  Units proposed{Matrix(count, inputs.cols()), Matrix(count, inputs.cols(), kFaintWidth),
                 existing.basis, false};
  for (Index j = 0; j < count; ++j) {
    const Index row = random.Weighted(losses);
    const bool child = random.Uniform() < kChildren;
    const Index parent = random.Weighted(shares.Row(row));
    for (Index k = 0; child && k < inputs.cols(); ++k) {
      if (existing.widths(parent, k) >= kFaintWidth) continue;
      proposed.centers(j, k) = existing.centers(parent, k);
      proposed.widths(j, k) = existing.widths(parent, k);
    }
    for (Index added = child ? 1 : 1 + random.Below(2); added > 0; --added) {
      const Index k = random.Below(inputs.cols());
      proposed.centers(j, k) = inputs(row, k);
      proposed.widths(j, k) = LocalWidth(inputs, row, k, random);
    }
  }
  return proposed;
}

}  // namespace

Network SplitUnits(const Training& training, const Network& network, const Sample& rows,
                   Index count, Random& random) {
  const Index old_count = network.units().count();
  const Vector losses = training.loss.OfRows(network.Predict(training.context, rows.inputs), rows);
  Matrix blame = Transposed(Responsibilities(training.context, network.units(), rows.inputs));
  Vector totals(old_count);
  for (Index j = 0; j < old_count; ++j) {
    std::ranges::transform(blame.Row(j), losses, blame.Row(j).begin(), std::multiplies<>());
    totals[j] = Sum(blame.Row(j));
  }
  std::vector<Index> parents = Iota(old_count);
  while (std::ssize(parents) < old_count + count) {
    parents.push_back(ArgMax(totals));
    totals[parents.back()] /= 2;
  }

  const Network copies = TakeUnits(network, parents);
  Units units = copies.units();
  Weights weights = copies.weights();
  for (Index j = old_count; j < units.count(); ++j) {
    Copy(rows.inputs.Rows(random.Weighted(blame.Row(parents[j])), 1), units.centers.Rows(j, 1));
    units.widths.ScaleUnit(j, 0.9);
    if (units.normalize) continue;
    Fill(weights.constants.Rows(j, 1), 0);
    if (!weights.slopes.empty()) Fill(weights.slopes.Rows(j, 1), 0);
  }
  return {std::move(units), std::move(weights)};
}

Network AddSparseUnits(const Training& training, const Network& network, const Sample& rows,
                       Index count, Random& random) {
  constexpr double kRidge = 3;  // As if each unit had this many more rows with nothing to explain.
  Sample residuals{rows.inputs, network.Predict(training.context, rows.inputs), rows.weights};
  const Vector losses = training.loss.ToResiduals(residuals.targets, rows);
  const Index tried =
      std::max(3 * count, std::min(std::max<Index>(128, rows.rows() / 16), 4 * rows.rows()));
  const Units proposed =
      ProposeUnits(training.context, network.units(), rows.inputs, losses, tried, random);
  OrthogonalSelection selection(training.context, proposed, residuals, training.intercept, kRidge);
  while (std::ssize(selection.taken()) < count && selection.Step()) training.context.Poll();
  if (selection.taken().empty()) return network;
  // Half a Newton step, since the best of many overstates itself.
  const Network step(proposed.Take(selection.taken()), selection.Solve());
  return SumNetworks(std::vector{network, step}, Vector{1, -0.5 / training.loss.usual_curvature()});
}

}  // namespace rbfnet
