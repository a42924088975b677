#include "optimize/spike_tuning.h"

#include <ranges>

#include "core/moments.h"
#include "network/spike_covariance.h"
#include "network/spike_layer.h"
#include "optimize/patch_cost.h"

namespace rbfnet {
namespace {

constexpr double kScaleRatio = 10;  // Of their rates, at the start.
constexpr double kLeastNoise = 1e-5;

// The precision of a prior on each log rate, about their mean.
constexpr double kRateCohesion = 0.1;

constexpr int kScatteredOneIn = 4;

constexpr Index kManyTuningRows = 2048;
constexpr Index kNeighborPool = 12'000;

// Draws patches from the first rows.
class Patches {
 public:
  Patches(const Sample& rows, const SpikeShape& shape, Random& random)
      : rows_(rows),
        random_(random),
        order_(Iota(std::min(rows.rows(), kNeighborPool))),
        columns_(SpikeCovariance<float>(shape).AsColumns(rows.inputs.Rows(0, std::ssize(order_)))) {
  }

  Sample Scattered(Index count) {
    if (rows_.rows() <= count) return rows_;
    for (Index n = 0; n < count; ++n)
      std::swap(order_[n], order_[n + random_.Below(std::ssize(order_) - n)]);
    return rows_.Take(std::span(order_).first(count));
  }

  // The nearest to one of them, as the second scale has it.
  Sample Near(Index count, SpikeShape shape) {
    constexpr double kWider =
        1.0 / 16;  // Than that scale, so that far rows do not all tie at zero.
    if (rows_.rows() <= count) return rows_;
    Scale(shape.rates.flat(), kWider);
    const SpikeCovariance<float> spikes(shape);
    const BasicMatrix<float> center =
        spikes.AsRows(rows_.inputs.Rows(random_.Below(std::ssize(order_)), 1));
    BasicMatrix<float> values(2, columns_.cols());
    kernels::Best<float>().spikes(spikes.Between(center, columns_), values.Rows(0, 1),
                                  values.Rows(1, 1));
    std::ranges::nth_element(order_, order_.begin() + count, {},
                             [&](Index i) { return std::pair(-values(1, i), i); });
    return rows_.Take(std::span(order_).first(count));
  }

 private:
  const Sample& rows_;
  Random& random_;
  std::vector<Index> order_;
  BasicMatrix<float> columns_;
};

// An input that adds next to nothing to the distance only costs time.
void DropFaintRates(MutableView rates) {
  constexpr double kFaint = 0.01;
  for (Index s = 0; s < rates.rows(); ++s) {
    const double least = kFaint * Sum(rates.Row(s)) / rates.cols();
    std::ranges::replace_if(rates.Row(s), [&](double rate) { return rate < least; }, 0.0);
  }
}

}  // namespace

Vector SpikeSearch::Start(Random& random) const {
  Vector point;
  for (Index s = 0; s < kSpikeScales; ++s) {
    // The scales must differ from the start if they are to take different inputs.
    for (std::size_t n = 0; n < axes_.size(); ++n)
      point.push_back(std::log(0.5 * std::pow(kScaleRatio, s) / axes_.size()) +
                      0.3 * s * random.Normal());
    point.push_back(-1.0 * s);
  }
  point.push_back(std::log(0.1 / axes_.size()));
  point.push_back(std::log(0.1));
  return point;
}

SpikePrior SpikeSearch::PriorAt(std::span<const double> point) const {
  SpikePrior prior{{Matrix(kSpikeScales, inputs_), {}, coded_}};
  const double* log = point.data();
  for (Index s = 0; s < kSpikeScales; ++s) {
    for (const Index k : axes_) prior.shape.rates(s, k) = std::exp(*log++);
    prior.shape.heights.push_back(std::exp(*log++));
  }
  prior.slope = std::exp(log[0]);
  prior.noise = std::exp(log[1]) + kLeastNoise;
  return prior;
}

SpikeSearch::Cost SpikeSearch::CostAt(std::span<const double> point, const Sample& patch,
                                      double evidence_share, Arithmetic least) const {
  const SpikePrior prior = PriorAt(point);
  std::optional<PatchCost> of_patch;
  if (least == Arithmetic::kSingle) of_patch = CostOfPatch<float>(prior, patch, evidence_share);
  if (!of_patch) of_patch = CostOfPatch<double>(prior, patch, evidence_share);
  Vector gradient(point.size());
  if (!of_patch) return {kInfinity, 0, 0, std::move(gradient)};

  auto& [cost, error, leverage, by_log] = *of_patch;
  const Index axes = std::ssize(axes_);
  double* out = gradient.data();
  for (Index s = 0; s < kSpikeScales; ++s) {
    const std::span<const double> logs = point.subspan(s * (axes + 1), axes);
    const double mean = Sum(logs) / axes;
    for (Index n = 0; n < axes; ++n) {
      *out++ = by_log.shape.rates(s, axes_[n]) + kRateCohesion * (logs[n] - mean);
      cost += kRateCohesion * Square(logs[n] - mean) / 2;
    }
    *out++ = by_log.shape.heights[s];
  }
  out[0] = by_log.slope;
  out[1] = by_log.noise * (1 - kLeastNoise / prior.noise);
  return {cost, error, leverage, std::move(gradient)};
}

void SpikeSearch::Confine(std::span<double> point, std::span<const Moments> inputs) const {
  for (Index s = 0; s < kSpikeScales; ++s) {
    const std::span<double> logs = point.subspan(s * (axes_.size() + 1), axes_.size());
    const auto span = [&](Index n) {
      return std::exp(logs[n]) * (inputs[axes_[n]].high - inputs[axes_[n]].low);
    };
    Vector spans(std::from_range, Iota(std::ssize(logs)) | std::views::transform(span));
    while (Sum(spans) > kMostSpikeSpan) {
      const Index n = ArgMax(spans);
      logs[n] -= 0.05;
      spans[n] = span(n);
    }
  }
}

TunedSpikes TuneSpikes(const Context& context, const SpikeSearch& search, const Sample& rows,
                       std::span<const Moments> inputs, Random& random) {
  constexpr double kRate = 0.3;
  constexpr double kMeanDecay = 0.8;
  constexpr double kSquareDecay = 0.95;
  // More rows have more to tell, and make the rest of the fit longer too.
  const auto steps = static_cast<int>(40 + 1.5 * std::sqrt(std::min(rows.rows(), kNeighborPool)));
  const Index patch_rows = rows.rows() > kManyTuningRows ? 350 : 250;
  // With few rows for each rate, the left-out error would follow their noise.
  const double evidence_share = std::min(1.0, 0.25 + 12.0 * search.axes() / rows.rows());
  Vector point = search.Start(random);
  search.Confine(point, inputs);
  Patches patches(rows, search.PriorAt(point).shape, random);
  Vector mean(point.size());
  Vector square(point.size());
  Vector late_errors;
  Vector late_leverages;
  for (int step = 1; step <= steps && !context.OutOfTime(); ++step) {
    context.Progress("the rates of the spikes", 1.0 * step / steps);
    const bool scattered = step % kScatteredOneIn == 1;
    const Sample patch = scattered ? patches.Scattered(patch_rows)
                                   : patches.Near(patch_rows, search.PriorAt(point).shape);
    const auto [cost, error, leverage, gradient] =
        search.CostAt(point, patch, evidence_share, Arithmetic::kSingle);
    if (!scattered && 3 * step > steps && std::isfinite(cost)) {
      late_errors.push_back(error);
      late_leverages.push_back(leverage);
    }
    const double rate = kRate * std::min(1.0, 2 - 2.0 * step / (steps + 1)) *
                        std::sqrt(1 - std::pow(kSquareDecay, step)) /
                        (1 - std::pow(kMeanDecay, step));
    for (std::size_t n = 0; n < point.size(); ++n) {
      mean[n] = std::lerp(gradient[n], mean[n], kMeanDecay);
      square[n] = std::lerp(Square(gradient[n]), square[n], kSquareDecay);
      point[n] -= rate * mean[n] / (std::sqrt(square[n]) + 1e-6);
    }
    search.Confine(point, inputs);
  }
  SpikePrior prior = search.PriorAt(point);
  DropFaintRates(prior.shape.rates);
  if (late_errors.empty()) return {std::move(prior), kInfinity};
  return {std::move(prior), Sum(late_errors) / late_errors.size(),
          Sum(late_leverages) / late_errors.size()};
}

}  // namespace rbfnet
