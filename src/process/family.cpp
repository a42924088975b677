#include "process/family.h"

#include "linalg/minimize.h"

namespace rbfnet {
namespace {

// A point holds the first four for each input, and then one of each of the rest.
enum Part : Index {
  kMainRate,
  kOtherRate,
  kCurveHeight,
  kCurveDecay,
  kDetailHeight,
  kOtherHeight,
  kLineHeight,
  kNoise,
  kSlopeNoise,
  kParts
};

// A normal prior on the logarithms of one part. The inputs also stray together, by `shared`.
struct PartPrior {
  double mean;
  double deviation;
  double shared = 0;
};

constexpr std::array<PartPrior, kParts> kPriors = {{
    {-1.5, 3, 2},  // kMainRate
    {1.2, 3},      // kOtherRate
    {-2, 2, 3},    // kCurveHeight
    {-1.8, 1, 1},  // kCurveDecay
    {-3.5, 2},     // kDetailHeight
    {-2.5, 3},     // kOtherHeight
    {-3, 3},       // kLineHeight
    {-7, 5},       // kNoise
    {-9, 5},       // kSlopeNoise
}};

constexpr double kDetailSharpness = 13;  // Its rates over the main ones.

// The heights of the curves fall faster with each level, as a smooth function's do.
double Depth(const Trend::Curve& curve) { return curve.level * std::sqrt(curve.level); }

template <class T>
std::span<T> PartOf(std::span<T> point, Index part) {
  const Index inputs = (std::ssize(point) - kParts) / kDetailHeight + 1;
  return part < kDetailHeight ? point.subspan(part * inputs, inputs)
                              : point.subspan(kDetailHeight * (inputs - 1) + part, 1);
}

double PriorCost(std::span<const double> point, std::span<double> gradient) {
  double cost = 0;
  for (Index part = 0; part < kParts; ++part) {
    const auto [mean, deviation, shared] = kPriors[part];
    const std::span<const double> values = PartOf(point, part);
    const double count = values.size();
    const double together = (Sum(values) - count * mean) * Square(shared) /
                            (Square(deviation) + count * Square(shared));
    for (std::size_t k = 0; k < values.size(); ++k) {
      const double slope = (values[k] - mean - together) / Square(deviation);
      PartOf(gradient, part)[k] = slope;
      cost += slope * (values[k] - mean) / 2;
    }
  }
  return cost;
}

}  // namespace

Family::Family(const Runs& runs, Basis basis, std::optional<double> noise)
    : Family(runs, Trend::UnitsFor(runs.points, basis), noise) {}

Family::Family(const Runs& runs, std::pair<Units, std::vector<Trend::Curve>> trend,
               std::optional<double> noise)
    : trend_(std::move(trend.first)),
      curves_(std::move(trend.second)),
      unit_rates_(RangesOf(runs.points)),
      noise_(noise) {
  for (double& rate : unit_rates_) rate = rate > 0 ? 1 / Square(rate) : 0;
  // An input that never varies is ignored, unless a slope shows that it matters.
  for (const Observation& seen : runs.observations) {
    if (seen.is_slope() && unit_rates_[seen.input] == 0) unit_rates_[seen.input] = 1;
  }
}

Optimum Family::Start(Form form, double sharper) const {
  Optimum start{form, Vector(kDetailHeight * (unit_rates_.size() - 1) + kParts)};
  for (Index part = 0; part < kParts; ++part) {
    std::ranges::fill(PartOf<double>(start.point, part),
                      kPriors[part].mean + (part == kMainRate ? sharper : 0));
  }
  // From too little noise, a search may never feel the pull of more.
  if (form.noisy && !noise_) PartOf<double>(start.point, kNoise)[0] = -4;
  return start;
}

Optimum Family::Start(Form form, const Optimum& from) const {
  Optimum start = Start(form, 0);
  for (const Part part : {kMainRate, kNoise}) {
    if (part == kMainRate || (form.noisy && from.form.noisy))
      std::ranges::copy(PartOf<const double>(from.point, part),
                        PartOf<double>(start.point, part).begin());
  }
  return start;
}

Covariance Family::At(const Optimum& optimum) const {
  const auto log = [&](Part part, Index k = 0) {
    return PartOf<const double>(optimum.point, part)[k];
  };
  const auto [basis, rich, noisy] = optimum.form;
  const Index inputs = std::ssize(unit_rates_);
  Covariance covariance{basis, Matrix(3, inputs), {1, std::exp(log(kDetailHeight))}, {}};
  for (Index k = 0; k < inputs; ++k) {
    covariance.rates(0, k) = unit_rates_[k] * std::exp(log(kMainRate, k));
    covariance.rates(1, k) = kDetailSharpness * covariance.rates(0, k);
    covariance.rates(2, k) = unit_rates_[k] * std::exp(log(kOtherRate, k));
    covariance.trend_variances.push_back(unit_rates_[k] * std::exp(log(kLineHeight)));
  }
  if (rich) {
    covariance.heights.push_back(std::exp(log(kOtherHeight)));
    for (const Trend::Curve& curve : curves_) {
      covariance.trend_variances.push_back(
          std::exp(log(kCurveHeight, curve.input) + Depth(curve) * log(kCurveDecay, curve.input)));
    }
  }
  covariance.rates = Matrix(covariance.rates.Rows(0, std::ssize(covariance.heights)));
  if (noisy) {
    // A known noise sets the amplitude instead, and the middle of the prior then makes that one.
    covariance.noise =
        std::exp(log(kNoise)) * (noise_ ? *noise_ / std::exp(kPriors[kNoise].mean) : 1);
    covariance.slope_noise = std::exp(log(kSlopeNoise));
  }
  return covariance;
}

Vector Family::Amplitudes(const Conditioned& process, const Covariance& covariance) const {
  return noise_ > 0 ? Vector(process.constants().size(), noise_.value_or(0) / covariance.noise)
                    : process.Amplitudes();
}

double Family::Cost(const Context& context, const Runs& runs, MatrixView features,
                    const Optimum& optimum, std::span<double> gradient) const {
  const Covariance covariance = At(optimum);
  const Conditioned process(context, runs, features, covariance);
  if (!process.sound()) return kInfinity;
  const Vector amplitudes = Amplitudes(process, covariance);
  const Covariance by = process.Derivatives(amplitudes);
  const double cost = process.Cost(amplitudes) + PriorCost(optimum.point, gradient);

  const auto add = [&](Part part, Index k, double slope) { PartOf(gradient, part)[k] += slope; };
  const Index inputs = std::ssize(unit_rates_);
  for (Index k = 0; k < inputs; ++k) {
    add(kMainRate, k, by.rates(0, k) + by.rates(1, k));
    add(kLineHeight, 0, by.trend_variances[k]);
    if (optimum.form.rich) add(kOtherRate, k, by.rates(2, k));
  }
  add(kDetailHeight, 0, by.heights[1]);
  if (optimum.form.rich) add(kOtherHeight, 0, by.heights[2]);
  for (Index f = inputs; f < std::ssize(by.trend_variances); ++f) {
    const Trend::Curve& curve = curves_[f - inputs];
    add(kCurveHeight, curve.input, by.trend_variances[f]);
    add(kCurveDecay, curve.input, Depth(curve) * by.trend_variances[f]);
  }
  // With the noise fixed, a larger share of it is the same as smaller heights.
  add(kNoise, 0, noise_ > 0 ? -Sum(by.heights) - Sum(by.trend_variances) : by.noise);
  add(kSlopeNoise, 0, by.slope_noise);
  return cost;
}

Optimum Family::Search(const Context& context, const Runs& runs, Optimum start, int steps,
                       double min_gain) const {
  constexpr double kFarthest = 50;  // A wild step of the line search must not overflow.
  const Matrix features = trend_.Features(runs);
  Optimum tried = start;
  start.cost = kInfinity;
  const auto cost = [&](std::span<const double> point, std::span<double> gradient) {
    context.Poll();
    if (std::ranges::any_of(point, [](double log) { return std::abs(log) > kFarthest; }))
      return kInfinity;
    tried.point.assign_range(point);
    tried.cost = Cost(context, runs, features, tried, gradient);
    if (tried.cost < start.cost) start = tried;
    return tried.cost;
  };
  linalg::Minimize(cost, start.point, steps, min_gain, [&] { return context.OutOfTime(); });
  return start;
}

}  // namespace rbfnet
