#include "growth/blend.h"

#include "core/moments.h"
#include "linalg/minimize.h"

namespace rbfnet {
namespace {

Matrix Combine(std::span<const MatrixView> outputs, std::span<const double> factors) {
  Matrix sum(outputs[0].rows(), outputs[0].cols());
  for (std::size_t c = 0; c < outputs.size(); ++c) {
    for (Index i = 0; i < sum.rows(); ++i) AddScaled(factors[c], outputs[c].Row(i), sum.Row(i));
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

}  // namespace

Blend BlendOutputs(const Training& training, std::span<const MatrixView> outputs,
                   const Sample& held) {
  constexpr double kEvenness = 0.5;  // A prior that keeps few rows from settling on one network.
  const bool has_temperature = training.loss.link() == Link::kSoftmax;
  const auto objective = [&](std::span<const double> point, std::span<double> gradient) {
    const Vector factors = FactorsAt(point);
    Matrix residuals = Combine(outputs, factors);
    const double total = Sum(training.loss.ToResiduals(residuals, held)) + 1e-300;
    const Loss::Likelihood likelihood = training.loss.LikelihoodOf(total, held.rows());
    Vector by_log_factor(factors.size());
    for (Index i = 0; i < held.rows(); ++i) {
      for (std::size_t c = 0; c < factors.size(); ++c)
        by_log_factor[c] += likelihood.slope * held.weights[i] * factors[c] *
                            Dot(residuals.Row(i), outputs[c].Row(i));
    }
    // A prior keeps the temperature finite when no row is wrong.
    double value = likelihood.value + 2 * Square(point.back());
    gradient.back() = has_temperature ? Sum(by_log_factor) + 4 * point.back() : 0;
    for (std::size_t c = 0; c < factors.size(); ++c) {
      const double share = factors[c] / Sum(factors);
      value -= kEvenness * std::log(share);
      gradient[c] =
          by_log_factor[c] - share * Sum(by_log_factor) - kEvenness * (1 - share * factors.size());
    }
    return value;
  };
  const auto out_of_time = [&] { return training.context.OutOfTime(1.3); };
  const int steps = (outputs.size() == 1 && !has_temperature) || out_of_time() ? 0 : 40;
  const Vector factors =
      FactorsAt(linalg::Minimize(objective, Vector(outputs.size() + 1), steps, 1e-2, out_of_time));
  Vector losses = training.loss.OfRows(Combine(outputs, factors), held);
  std::ranges::replace_if(losses, [](double loss) { return std::isnan(loss); }, kInfinity);
  return {factors, std::move(losses)};
}

bool GainsMoreThanLuck(std::span<const double> before, std::span<const double> after,
                       const Sample& held) {
  constexpr Index kSpells = 24;  // Rows that are close in time count as one.
  Vector gains;
  for (Index i = 0; i < held.rows(); ++i) {
    const bool independent = i == 0 || held.groups.empty() ||
                             (held.in_time ? i % CeilDiv(held.rows(), kSpells) == 0
                                           : held.groups[i] != held.groups[i - 1]);
    if (independent) gains.push_back(0);
    gains.back() += before[i] - after[i];
  }
  const Moments gain = MomentsOf(gains, Vector(gains.size(), 1));
  return gain.mean >
         (1 + std::min(1.5, 50.0 / held.rows())) * gain.deviation / std::sqrt(gains.size());
}

}  // namespace rbfnet
