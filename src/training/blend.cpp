#include "training/blend.h"

#include <utility>

#include "core/random.h"
#include "linalg/minimize.h"
#include "solvers/orthogonal.h"
#include "training/surgery.h"

namespace rbfnet {
namespace {

Matrix Combine(std::span<const MatrixView> candidates, std::span<const double> factors) {
  Matrix sum(candidates[0].rows(), candidates[0].cols());
  for (std::size_t c = 0; c < candidates.size(); ++c) {
    for (Index i = 0; i < sum.rows(); ++i) AddScaled(factors[c], candidates[c].Row(i), sum.Row(i));
  }
  return sum;
}

// A point is the log of each share, up to a constant, and then the log of their sum.
Vector FactorsAt(std::span<const double> point) {
  Vector factors(point.begin(), point.end() - 1);
  Softmax<double>(factors);
  Scale(factors, std::exp(point.back()));
  return factors;
}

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

Blend BlendOutputs(const Job& job, std::span<const MatrixView> candidates, const Sample& held) {
  constexpr double kEvenness = 0.5;  // A prior that keeps few rows from settling on one candidate.
  const auto objective = [&](std::span<const double> point, std::span<double> gradient) {
    const Vector factors = FactorsAt(point);
    Matrix errors = Combine(candidates, factors);
    const double loss = Sum(RowLosses(job, errors, held)) + 1e-300;
    Vector slopes(factors.size());  // By the log of each factor.
    for (Index i = 0; i < held.rows(); ++i) {
      if (job.classes) Softmax(errors.Row(i));
      AddScaled(-1, held.targets.Row(i), errors.Row(i));
      for (std::size_t c = 0; c < factors.size(); ++c) {
        slopes[c] += (job.classes ? 1 : held.rows() / loss) * held.weights[i] * factors[c] *
                     Dot(errors.Row(i), candidates[c].Row(i));
      }
    }
    // The negative log likelihood, with a prior that keeps the temperature finite when no row is
    // wrong.
    double value =
        (job.classes ? loss : held.rows() * std::log(loss) / 2) + 2 * Square(point.back());
    gradient.back() = job.classes ? Sum(slopes) + 4 * point.back() : 0;
    for (std::size_t c = 0; c < factors.size(); ++c) {
      const double share = factors[c] / Sum(factors);
      value -= kEvenness * std::log(share);
      gradient[c] = slopes[c] - share * Sum(slopes) - kEvenness * (1 - share * factors.size());
    }
    return value;
  };
  const bool fixed = candidates.size() == 1 && !job.classes;
  Blend blend{
      FactorsAt(linalg::Minimize(objective, Vector(candidates.size() + 1), fixed ? 0 : 40, 1e-2)),
      {}};
  blend.held_out = Combine(candidates, blend.factors);
  blend.loss = Sum(RowLosses(job, blend.held_out, held)) / Sum(held.weights);
  if (std::isnan(blend.loss)) blend.loss = kInfinity;
  return blend;
}

double CalibratedLoss(const Job& job, MatrixView outputs, const Sample& held) {
  return BlendOutputs(job, std::span(&outputs, 1), held).loss;
}

std::optional<Network> Compress(const Job& job, const Network& network, const Sample& rows,
                                double tolerance, Index max_units, std::uint64_t seed) {
  constexpr Index kRowsPerUnit = 3;
  constexpr double kLeastDoubt = 0.03;
  Random random(seed, 3);
  Sample taught = rows;
  taught.Append(Between(rows, kRowsPerUnit * network.units().count(), random));

  // The linear term stays as it is: few rows could not pin it down again.
  Weights weights = network.weights();
  Matrix outputs = network.Predict(job.context, taught.inputs);
  const Matrix linear = std::exchange(weights.linear, {});
  taught.targets = Network(network.units(), weights).Predict(job.context, taught.inputs);
  const double total_weight = Sum(taught.weights);
  for (Index i = 0; job.classes && i < taught.rows(); ++i) {
    // An error in a logit costs most where the class is in doubt, and one shared by all costs
    // nothing.
    const std::span<double> target = taught.targets.Row(i);
    const double mean = job.intercept ? Sum(target) / target.size() : 0;
    for (double& value : target) value -= mean;
    Softmax(outputs.Row(i));
    taught.weights[i] *= (kLeastDoubt + 1 - Dot(outputs.Row(i), outputs.Row(i))) /
                         (2 * std::max(1.0, target.size() - 1.0));
  }

  OrthogonalSelection selection(job.context, network.units(), taught, job.intercept,
                                1e-3 * tolerance);
  while ((selection.taken().empty() || Sum(selection.errors()) > tolerance * total_weight) &&
         selection.Step()) {
    job.context.Poll();
    if (std::ssize(selection.taken()) > max_units) return {};
  }
  if (selection.taken().empty()) return {};
  weights = selection.Solve();
  weights.linear = linear;
  return Network(network.units().Take(selection.taken()), std::move(weights));
}

}  // namespace rbfnet
