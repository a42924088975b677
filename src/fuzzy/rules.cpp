#include "rbfnet/fuzzy/rules.h"

#include "basis/facts.h"
#include "core/numeric.h"
#include "network/rounding.h"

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

// Scaling there and back leaves noise in the last digits of what was rounded for a reader.
double Restored(double value, double scale) { return RoundedTo(value, 1e-11 * scale); }

// `network` is in the user's units.
std::vector<Rule> ClauseRules(const Model& model, const Network& network) {
  const auto rule_of = [&](std::optional<Index> unit, std::span<const double> constants) {
    Rule rule{unit, unit ? model.profile().unit_shares[*unit] : 1, Vector(network.inputs()),
              Vector(network.inputs(), kInfinity), Vector(constants.size())};
    std::ranges::transform(constants, model.outputs().scale, rule.constants.begin(), Restored);
    return rule;
  };
  std::vector<Rule> rules = {rule_of({}, network.weights().intercept)};
  rules[0].slopes = network.weights().linear;
  for (Index j = 0; j < network.units().count(); ++j) {
    if (network.units().gates[j].empty()) continue;
    Rule& rule = rules.emplace_back(rule_of(j, network.weights().constants.Row(j)));
    rule.gates = network.units().gates[j];
    for (const Gate& gate : model.network().units().gates[j]) {
      Clause& clause = rule.clauses.emplace_back(ClauseOf(model.encoder(), gate));
      for (double* number : {&clause.threshold, &clause.phase, &clause.width})
        *number = Restored(*number, std::max(clause.width, std::abs(*number) / 100));
    }
  }
  return rules;
}

std::vector<Rule> RadialRules(const Model& model, const Network& network) {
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
  return rules;
}

}  // namespace

std::vector<Rule> PartsOf(const Model& model) {
  if (model.outputs().names.empty())
    Fail("this model is a hidden layer alone, so it has no THEN-parts");
  const Network network = model.InUserUnits();
  const bool gated = network.units().gated();
  std::vector<Rule> rules = (gated ? ClauseRules : RadialRules)(model, network);
  AddSpikeRules(network, model.profile().unit_shares, rules);
  for (Index n = 0; n < std::ssize(rules); ++n) rules[n].number = gated ? n : n + 1;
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
