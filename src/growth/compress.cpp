#include "growth/compress.h"

#include <utility>

#include "core/random.h"
#include "linalg/dense.h"
#include "solvers/orthogonal.h"

namespace rbfnet {
namespace {

// Points on the lines between rows, where fresh rows are likely to fall.
Sample Between(const Sample& rows, Index count, Random& random) {
  Sample mixed{Matrix(count, rows.inputs.cols()), Matrix(count, rows.targets.cols()),
               Vector(count, 1)};
  for (Index i = 0; i < count; ++i) {
    const double part = 0.4 * random.Uniform();
    AddScaled(1 - part, rows.inputs.Row(i % rows.rows()), mixed.inputs.Row(i));
    AddScaled(part, rows.inputs.Row(random.Below(rows.rows())), mixed.inputs.Row(i));
  }
  return mixed;
}

}  // namespace

std::optional<Network> Compress(const Training& training, const Network& network,
                                const Sample& rows, double tolerance, Index max_units,
                                std::uint64_t seed) {
  constexpr Index kFewestRows = 1000;
  constexpr double kLeastDoubt = 0.03;
  Random random(seed, 3);
  // The answers to be learned have no noise, so a few points for each unit pin them down.
  const Sample some = rows.Head(std::max(kFewestRows, 3 * network.units().count()));
  Sample taught = some;
  taught.Append(Between(some, 2 * network.units().count(), random));

  // The linear term stays as it is: few rows could not pin it down again.
  Weights weights = network.weights();
  const Matrix linear = std::exchange(weights.linear, {});
  taught.targets = Network(network.units(), weights).Predict(training.context, taught.inputs);
  Matrix outputs = taught.targets;
  if (!linear.empty()) linalg::AddProduct(taught.inputs, linalg::Transpose(linear), outputs);
  const double total_weight = Sum(taught.weights);
  for (Index i = 0; training.loss.link() == Link::kSoftmax && i < taught.rows(); ++i) {
    // An error in a logit costs most where the class is in doubt, and one shared by all costs
    // nothing.
    const std::span<double> target = taught.targets.Row(i);
    const double mean = training.intercept ? Sum(target) / target.size() : 0;
    for (double& value : target) value -= mean;
    const double doubt = training.loss.Evaluate(outputs.Row(i), target).curvature;
    taught.weights[i] *= (kLeastDoubt + doubt) / (2 * std::max(1.0, target.size() - 1.0));
  }

  OrthogonalSelection selection(training.context, network.units(), taught, training.intercept,
                                1e-3 * tolerance);
  while ((selection.taken().empty() || Sum(selection.errors()) > tolerance * total_weight) &&
         selection.Step()) {
    training.context.Poll();
    if (std::ssize(selection.taken()) > max_units) return {};
  }
  if (selection.taken().empty()) return {};
  weights = selection.Solve();
  weights.linear = linear;
  return Network(network.units().Take(selection.taken()), std::move(weights));
}

}  // namespace rbfnet
