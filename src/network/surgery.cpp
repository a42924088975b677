#include "network/surgery.h"

#include "linalg/dense.h"
#include "network/hidden_layer.h"

namespace rbfnet {

namespace {

// Input k becomes what `sources[k]` was, or is ignored if that is negative. The matrix may have
// several blocks of `old_inputs` columns.
Matrix Rearranged(MatrixView matrix, Index old_inputs, std::span<const Index> sources,
                  double ignored = 0) {
  const Index inputs = std::ssize(sources);
  Matrix result(matrix.rows(), matrix.cols() / old_inputs * inputs, ignored);
  for (Index i = 0; i < matrix.rows(); ++i) {
    for (Index block = 0; block < matrix.cols() / old_inputs; ++block) {
      for (Index k = 0; k < inputs; ++k) {
        if (sources[k] >= 0)
          result(i, block * inputs + k) = matrix(i, block * old_inputs + sources[k]);
      }
    }
  }
  return result;
}

}  // namespace

Matrix TakeColumns(MatrixView matrix, std::span<const Index> chosen) {
  return Rearranged(matrix, matrix.cols(), chosen);
}

Network TakeInputs(const Network& network, std::span<const Index> chosen) {
  const Index inputs = network.inputs();
  const Units& units = network.units();
  const auto& [constants, slopes, linear, intercept] = network.weights();
  return {{Rearranged(units.centers, inputs, chosen),
           Rearranged(units.widths, inputs, chosen, kInfinity), units.basis, units.normalize},
          {constants, Rearranged(slopes, inputs, chosen), Rearranged(linear, inputs, chosen),
           intercept}};
}

Network SpreadInputs(const Network& network, std::span<const Index> places, Index inputs) {
  std::vector<Index> sources(inputs, -1);
  for (Index k = 0; k < std::ssize(places); ++k) sources[places[k]] = k;
  return TakeInputs(network, sources);
}

Network TakeUnits(const Network& network, std::span<const Index> chosen) {
  const auto& [constants, slopes, linear, intercept] = network.weights();
  return {network.units().Take(chosen),
          {TakeRows(constants, chosen), slopes.empty() ? slopes : TakeRows(slopes, chosen), linear,
           intercept}};
}

Vector Utilities(const Context& context, const Network& network, const Sample& rows) {
  const Matrix activations = network.hidden().Activations(context, rows.inputs);
  const Weights& weights = network.weights();
  const bool normalize = network.units().normalize;
  const Index count = network.units().count();
  Vector utilities(count);
  for (Index o = 0; o < network.outputs(); ++o) {
    const Matrix constants = Transposed(weights.constants.Cols(o, 1));
    Matrix values(rows.rows(), count);
    if (!weights.slopes.empty())
      linalg::AddProduct(
          rows.inputs,
          linalg::Transpose(weights.slopes.Cols(o * network.inputs(), network.inputs())), values);
    for (Index i = 0; i < rows.rows(); ++i) {
      const std::span<const double> h = activations.Row(i);
      AddScaled(1, constants.flat(), values.Row(i));
      // Without a normalized unit, the others fill in for it.
      const double mean = normalize ? Dot(h, values.Row(i)) : 0;
      for (Index j = 0; j < count; ++j) {
        const double change = normalize && h[j] > 1 - 1e-9
                                  ? 1
                                  : (values(i, j) - mean) * h[j] / (normalize ? 1 - h[j] : 1);
        utilities[j] += rows.weights[i] * Square(change);
      }
    }
  }
  return utilities;
}

Network DropIdleUnits(const Context& context, const Network& network, const Sample& rows,
                      double threshold, Index limit) {
  const Vector utilities = Utilities(context, network, rows);
  std::vector<Index> kept = LargestFirst(utilities);
  for (; limit > 0 && kept.size() > 1 && utilities[kept.back()] < threshold; --limit)
    kept.pop_back();
  std::ranges::sort(kept);
  return TakeUnits(network, kept);
}

Network Scaled(const Network& network, double factor) {
  Weights weights = network.weights();
  for (const std::span<double> part : {weights.constants.flat(), weights.slopes.flat(),
                                       weights.linear.flat(), std::span(weights.intercept)})
    Scale(part, factor);
  return {network.units(), std::move(weights)};
}

Network SumNetworks(std::span<const Network> networks, std::span<const double> factors) {
  const Network& first = networks.front();
  Units units{{}, {}, first.units().basis, false};
  Weights sum{{}, {}, {}, Vector(first.outputs())};
  for (std::size_t n = 0; n < networks.size(); ++n) {
    const Network term = Scaled(networks[n], factors[n]);
    const Weights& weights = term.weights();
    assert(!term.units().normalize && weights.slopes.empty());
    units.centers.Append(term.units().centers);
    units.widths.Append(term.units().widths);
    units.gates.append_range(term.units().gates);
    sum.constants.Append(weights.constants);
    if (sum.linear.empty()) sum.linear = Matrix(weights.linear.rows(), weights.linear.cols());
    AddScaled(1, weights.linear.flat(), sum.linear.flat());
    AddScaled(1, weights.intercept, sum.intercept);
  }
  return {std::move(units), std::move(sum)};
}

}  // namespace rbfnet
