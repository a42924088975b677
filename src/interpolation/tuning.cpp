#include "interpolation/tuning.h"

#include "interpolation/reach.h"
#include "interpolation/sites.h"
#include "interpolation/trial.h"
#include "linalg/dense.h"
#include "linalg/minimize.h"

namespace rbfnet {
namespace {

constexpr Index kMostJudgingOutputs = 16;

// A point of the search holds these logarithms, and then a change to the metric.
enum Slot : std::size_t {
  kSmoothing,  // Over how much the kernel changes from one site to the next.
  kSharpness,  // The spacing over the range.
  kShape
};

struct Contender {
  Basis kernel;
  Vector point;
  double cost = kInfinity;
};

// The values are scaled to a range of one, and `units` has their own.
Soundings SoundingsOf(const Context& context, MatrixView sites, MatrixView values,
                      std::span<const double> variances, Vector& units) {
  const Sites merged(
      context, sites,
      {.kernel = Basis::kMatern12, .smoothing = {std::from_range, variances}, .neighbors = 1});
  Soundings soundings{merged.system().sites,
                      merged.Merge(values.Cols(0, std::min(values.cols(), kMostJudgingOutputs))),
                      merged.system().smoothing};
  for (Index o = 0; o < soundings.values.rows(); ++o)
    Scale(soundings.values.Row(o),
          1 / units.emplace_back(std::max(Yardstick(soundings.values.Row(o)), 1e-290)));
  return soundings;
}

// A Gaussian is too smooth for the iteration.
std::vector<Basis> KernelsFor(const InterpolationOptions& options, Index sites) {
  using enum Basis;
  if (!options.auto_kernel) return {options.kernel};
  std::vector kernels = {kLinear, kThinPlateSpline};
  if (sites <= kMostForMatern) kernels.append_range(std::array{kMatern12, kMatern32, kMatern52});
  if (sites <= kAlwaysDense) kernels.push_back(kGaussian);
  std::erase_if(kernels,
                [&](Basis kernel) { return MinimumDegree(kernel) > options.degree.value_or(1); });
  return kernels;
}

// A kernel that is too smooth does far more harm than one that is too rough, and wins by luck on
// few sites. So it must lead by this much in the likelihood.
double DoubtOf(Basis kernel) {
  using enum Basis;
  return kernel == kGaussian          ? 15
         : kernel == kMatern52        ? 10
         : kernel == kMatern32        ? 6
         : kernel == kThinPlateSpline ? 3
                                      : 0;
}

class Tuner {
 public:
  Tuner(const Context& context, const Soundings& soundings, Index tied,
        const InterpolationOptions& options)
      : context_(context), soundings_(soundings), options_(options), metric_(axes(), axes()) {
    const Vector scales =
        options.auto_anisotropy ? NaturalScales(soundings.sites, tied) : Vector(axes(), 1);
    for (Index k = 0; k < axes(); ++k) metric_(k, k) = scales[k];
    // The change is lower triangular. In many dimensions, or on the globe, it only stretches axes.
    for (Index a = std::max<Index>(tied, 1); a < axes() && options.auto_anisotropy; ++a) {
      for (Index b = axes() <= 3 && tied < 3 ? 0 : a; b <= a; ++b) entries_.emplace_back(a, b);
    }
    for (const Basis kernel : KernelsFor(options, soundings.sites.rows()))
      contenders_.push_back({kernel, Vector(kShape + entries_.size())});
  }

  // A new metric has new neighbours, and may suit another kernel.
  void Run() {
    constexpr int kMostRounds = 4;
    constexpr double kLeadOfShape = 8;  // In the likelihood, for each number of an anisotropy.
    constexpr Index kStillRunning = 3;  // After the first round, so many kernels are tuned again.
    constexpr double kSmallChange = 0.5;
    for (int round = 0;; ++round) {
      context_.Progress("choosing the model", 1.0 * round / kMostRounds);
      trial_ = std::make_unique<Trial>(
          context_, soundings_, metric_,
          options_.degree.value_or(options_.auto_kernel ? 1 : MinimumDegree(options_.kernel)));
      const Bounds bounds = Bounds::Of(AfterMap(soundings_.sites, metric_));
      extent_ = 2 * bounds.Radius(bounds.Widest());
      context_.ParallelFor(std::ssize(contenders_), [&](Index n) {
        Contender& contender = contenders_[n];
        if (n >= kStillRunning && round > 0) {
          contender.cost = Cost(contender);
        } else {
          contender = round == 0 ? Scanned(contender) : contender;
          contender =
              HasRange(contender.kernel) ? Descended(contender, kShape) : Smoothed(contender);
        }
      });
      std::ranges::stable_sort(contenders_, {}, &Contender::cost);
      if (entries_.empty()) return;

      Contender shaped = Descended(contenders_[0], kShape + entries_.size());
      if (!(shaped.cost < contenders_[0].cost - kLeadOfShape * entries_.size())) return;
      metric_ = OptionsOf(shaped).anisotropy;
      const std::span<double> change = std::span(shaped.point).subspan(kShape);
      const bool settled = Dot(change, change) < Square(kSmallChange);
      std::ranges::fill(change, 0);
      contenders_[0] = shaped;
      if (settled || round + 1 == kMostRounds) return;
    }
  }

  std::vector<InterpolationChoice> Choices(double unit) const {
    std::vector<InterpolationChoice> choices;
    for (const Contender& contender : contenders_) {
      InterpolationOptions options = OptionsOf(contender);
      // The whole survey averages noise over more sites than a judge does, so a smooth one bears
      // more smoothing.
      if (options_.auto_smoothing && trial_->pooled() && !IsRough(options.kernel))
        options.smoothing[0] *= 2;
      const auto [near, across] = trial_->Judge(options).errors;
      choices.push_back(
          {.options = options, .held_out_errors = std::pair(unit * near, unit * across)});
    }
    return choices;
  }

 private:
  Index axes() const { return soundings_.sites.cols(); }
  bool HasRange(Basis kernel) const { return ScalingPower(kernel) == 0 && options_.auto_epsilon; }

  InterpolationOptions OptionsOf(const Contender& contender) const {
    const auto& [kernel, point, cost] = contender;
    InterpolationOptions options = options_;
    options.kernel = kernel;
    options.degree = options_.degree.value_or(std::max(MinimumDegree(kernel), 0));
    options.epsilon = HasRange(kernel) ? std::exp(point[kSharpness]) / trial_->spacing()
                                       : options_.epsilon.value_or(1);
    if (options_.auto_smoothing) {
      // The floors keep rounding out of the solve.
      const double step = *options.epsilon * trial_->spacing();
      const double power = kernel == Basis::kMatern12 ? step : Square(step);
      options.smoothing = {ScalingPower(kernel) > 0
                               ? (std::exp(point[kSmoothing]) + 1e-6) *
                                     std::pow(step, ScalingPower(kernel))
                               : std::exp(point[kSmoothing]) * power / (1 + power) +
                                     1e-11 * std::sqrt(soundings_.sites.rows())};
    }
    Matrix change(axes(), axes());
    for (Index k = 0; k < axes(); ++k) change(k, k) = 1;
    double log_volume = 0;
    for (std::size_t n = 0; n < entries_.size(); ++n) {
      const auto [a, b] = entries_[n];
      change(a, b) = a == b ? std::exp(point[kShape + n]) : point[kShape + n];
      log_volume += a == b ? point[kShape + n] : 0;
    }
    Scale(change.flat(), std::exp(-log_volume / axes()));
    options.anisotropy = linalg::Product(change, metric_);
    return options;
  }

  // Weak priors. A range far past the survey's own only spoils the arithmetic, and one
  // near the spacing would pass noise off as detail.
  double Cost(const Contender& contender) const {
    const Vector& point = contender.point;
    if (std::ranges::any_of(point, [](double value) { return std::abs(value) > 40; }))
      return kInfinity;
    const std::span<const double> change = std::span(point).subspan(kShape);
    double prior = Square((point[kSmoothing] + 2) / 8) + Dot(change, change);
    if (HasRange(contender.kernel)) {
      const double beyond = std::log(trial_->spacing() / extent_) - point[kSharpness];
      prior += Square((beyond + 1.5) / 2) + Square(std::max(beyond, 0.0) / 0.2) + 2;
      prior += Square(std::max(point[kSharpness] + 1, 0.0) / 0.2);
    }
    return trial_->Judge(OptionsOf(contender)).cost + prior / 2 + DoubtOf(contender.kernel);
  }

  // The cost is flat where the smoothing is too small to matter, so a descent needs a fair start.
  Contender Scanned(Contender best) const {
    const double share = std::log(trial_->spacing() / std::max(extent_, trial_->spacing()));
    for (const double log_smoothing : {-5.0, -1.0, 3.0, 7.0}) {
      for (const double toward_extent : {0.3, 0.7}) {
        Contender tried = best;
        tried.point[kSmoothing] = log_smoothing;
        tried.point[kSharpness] = HasRange(best.kernel) ? toward_extent * share : 0;
        tried.cost = Cost(tried);
        if (!(tried.cost >= best.cost) || std::isinf(best.cost)) best = tried;
        if (!HasRange(best.kernel)) break;
      }
      if (!options_.auto_smoothing) break;
    }
    return best;
  }

  // With only the smoothing to find, it walks downhill, and then tries the foot of a parabola.
  Contender Smoothed(Contender best) const {
    constexpr double kStep = 2;
    const auto moved = [&](Contender from, double step) {
      context_.Poll();
      from.point[kSmoothing] += std::round(64 * step) / 64;
      from.cost = Cost(from);
      return from;
    };
    if (!options_.auto_smoothing) return moved(best, 0);
    std::array three = {best, best, best};
    context_.ParallelFor(3, [&](Index n) { three[n] = moved(best, kStep * (n - 1)); });
    auto& [less, middle, more] = three;
    while (std::min(less.cost, more.cost) < middle.cost - 0.1) {
      three = less.cost < more.cost ? std::array{moved(less, -kStep), less, middle}
                                    : std::array{middle, more, moved(more, kStep)};
    }
    const double foot =
        kStep / 2 * (less.cost - more.cost) / (less.cost - 2 * middle.cost + more.cost);
    return std::abs(foot) < kStep
               ? std::ranges::min({middle, moved(middle, foot)}, {}, &Contender::cost)
               : middle;
  }

  // Over the first `slots` of the point, with differences for a gradient.
  Contender Descended(Contender start, std::size_t slots) const {
    constexpr double kDifference = 1e-3;
    const auto cost = [&](std::span<const double> point, std::span<double> gradient) {
      context_.Poll();
      Contender here{start.kernel, {std::from_range, point}};
      const double value = Cost(here);
      std::ranges::fill(gradient, 0);
      for (std::size_t n = 0; n < slots && std::isfinite(value); ++n) {
        if ((n == kSmoothing && !options_.auto_smoothing) ||
            (n == kSharpness && !HasRange(here.kernel)))
          continue;
        here.point[n] += kDifference;
        gradient[n] = (Cost(here) - value) / kDifference;
        here.point[n] = point[n];
      }
      return value;
    };
    start.point = linalg::Minimize(cost, start.point, slots > kShape ? 14 : 7, 1);
    // So that rounding in the units of the sites leaves no trace.
    for (double& value : start.point) value = std::round(64 * value) / 64;
    start.cost = Cost(start);
    return start;
  }

  const Context& context_;
  const Soundings& soundings_;
  const InterpolationOptions& options_;
  Matrix metric_;
  std::vector<std::pair<Index, Index>> entries_;  // Of the change, that are searched.
  std::vector<Contender> contenders_;
  std::unique_ptr<Trial> trial_;
  double extent_ = 0;
};

// With too few sites to judge by, the plainest model has to do.
InterpolationChoice Untuned(const Soundings& soundings, InterpolationOptions options) {
  const double spacing = std::max(Levels(soundings.sites).Spacing(0), 0.0);
  if (options.auto_kernel) options.kernel = Basis::kLinear;
  const int power = ScalingPower(options.kernel);
  options.degree = options.degree.value_or(std::max(MinimumDegree(options.kernel), 0));
  options.epsilon = power == 0 && options.auto_epsilon && spacing > 0 ? 0.5 / spacing
                                                                      : options.epsilon.value_or(1);
  if (options.auto_smoothing)
    options.smoothing = {1e-6 * std::pow(spacing > 0 ? *options.epsilon * spacing : 1, power)};
  return {options};
}

}  // namespace

std::vector<InterpolationChoice> Tuned(const Context& context, MatrixView sites, MatrixView values,
                                       std::span<const double> variances, Index tied,
                                       const InterpolationOptions& options) {
  Vector units;
  const Soundings soundings = SoundingsOf(context, sites, values, variances, units);
  const double terms = Monomials::Count(
      sites.cols(), options.degree.value_or(std::max(MinimumDegree(options.kernel), 1)));
  if (soundings.sites.rows() < terms + 3) return {Untuned(soundings, options)};
  Tuner tuner(context, soundings, tied, options);
  tuner.Run();
  return tuner.Choices(units[0]);
}

}  // namespace rbfnet
