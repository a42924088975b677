#include "rbfnet/fuzzy/rules.h"

#include "basis/facts.h"
#include "core/numeric.h"

namespace rbfnet {
namespace {

void AddSpikeRules(const Network& network, std::span<const double> unit_shares,
                   std::vector<Rule>& rules) {
  const auto& [shape, centers, weights] = network.spikes();
  const Index first = network.units().count();
  for (const Index n : LargestFirst(unit_shares.subspan(first))) {
    const Index scale = n / centers.rows();
    const Index j = n % centers.rows();
    Rule rule{first + n,
              unit_shares[first + n],
              {std::from_range, centers.Row(j)},
              {std::from_range, shape.rates.Row(scale)},
              {std::from_range, weights.Row(j)},
              {},
              true};
    for (double& width : rule.widths) width = 1 / width;
    Scale(rule.constants, shape.heights[scale]);
    rules.push_back(std::move(rule));
  }
}

}  // namespace

std::vector<Rule> PartsOf(const Model& model) {
  if (model.outputs().names.empty())
    Fail("this model is a hidden layer alone, so it has no THEN-parts");
  const Network network = model.InUserUnits();
  const Units& units = network.units();
  const Weights& weights = network.weights();
  const auto copy = [](std::span<const double> values) {
    return Vector(values.begin(), values.end());
  };

  std::vector<Rule> rules;
  if (!units.normalize &&
      (!weights.linear.empty() || std::ranges::count(weights.intercept, 0.0) < network.outputs())) {
    rules.push_back({{},
                     1,
                     Vector(units.inputs()),
                     Vector(units.inputs(), kInfinity),
                     weights.intercept,
                     weights.linear});
  }
  for (const Index j : LargestFirst(std::span(model.profile().unit_shares).first(units.count()))) {
    Rule rule{j, model.profile().unit_shares[j], copy(units.centers.Row(j)),
              copy(units.widths.Row(j)), copy(weights.constants.Row(j))};
    if (!weights.slopes.empty())
      rule.slopes = Matrix(MatrixView(&weights.slopes(j, 0), network.outputs(), units.inputs()));
    if (units.normalize) {
      // The activations add up to one, so what is common to all can move into each.
      AddScaled(1, weights.intercept, rule.constants);
      if (rule.slopes.empty()) rule.slopes = Matrix(weights.linear.rows(), weights.linear.cols());
      AddScaled(1, weights.linear.flat(), rule.slopes.flat());
    }
    rules.push_back(std::move(rule));
  }
  AddSpikeRules(network, model.profile().unit_shares, rules);
  return rules;
}

std::vector<Rule> RulesOf(const Model& model) {
  const Basis basis = model.network().units().basis;
  if (basis != Basis::kGaussian) {
    Fail(
        "only Gaussian units are fuzzy rules, since the {} basis is not a product over the inputs; "
        "fit with basis='gaussian'",
        kBasisNames[basis]);
  }
  return PartsOf(model);
}

}  // namespace rbfnet
