#include "optimize/spike_evidence.h"

#include <ranges>

#include "core/moments.h"
#include "linalg/dense.h"
#include "network/spike_layer.h"

namespace rbfnet {
namespace {

constexpr Index kScales = 2;
constexpr double kScaleRatio = 10;  // Of their rates, at the start.
constexpr double kLeastNoise = 1e-5;
constexpr double kRateCohesion =
    0.1;  // The precision of a prior on each log rate, about their mean.
constexpr double kAmplitudeTrust =
    0.02;  // The prior on a patch's amplitude, as a share of its rows.

constexpr int kSteps = 100;
constexpr Index kPatchRows = 256;
constexpr Index kNeighborPool = 12'000;

Sample PatchOf(const Sample& rows, const SpikeShape& shape, bool local, Random& random) {
  if (rows.rows() <= kPatchRows) return rows;
  const Index pool = std::min(rows.rows(), kNeighborPool);
  Vector keys(pool);
  if (local) {
    const std::span<const double> rates = shape.rates.Row(shape.scales() - 1);
    const std::span<const double> center = rows.inputs.Row(random.Below(pool));
    for (Index i = 0; i < pool; ++i) {
      for (Index k = 0; k < rows.inputs.cols(); ++k)
        keys[i] += rates[k] * std::abs(rows.inputs(i, k) - center[k]);
      for (const Index k : shape.coded) keys[i] += rows.inputs(i, k) == center[k] ? 0 : rates[k];
      keys[i] = static_cast<float>(keys[i]);  // Rounding must not decide among ties.
    }
  } else {
    for (double& key : keys) key = random.Uniform();
  }
  std::vector<Index> order = Iota(pool);
  std::ranges::nth_element(order, order.begin() + kPatchRows, {},
                           [&](Index i) { return std::pair(keys[i], i); });
  order.resize(kPatchRows);
  return rows.Take(order);
}

// An input that adds next to nothing to the distance only costs time.
void DropFaintRates(MutableView rates) {
  constexpr double kFaint = 0.01;
  for (Index s = 0; s < rates.rows(); ++s) {
    const double least = kFaint * Sum(rates.Row(s)) / rates.cols();
    std::ranges::replace_if(rates.Row(s), [&](double rate) { return rate < least; }, 0.0);
  }
}

}  // namespace

Vector SpikeEvidence::Start(Random& random) const {
  Vector point;
  for (Index s = 0; s < kScales; ++s) {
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

SpikePrior SpikeEvidence::PriorAt(std::span<const double> point) const {
  SpikePrior prior{{Matrix(kScales, inputs_), {}, coded_}};
  const double* log = point.data();
  for (Index s = 0; s < kScales; ++s) {
    for (const Index k : axes_) prior.shape.rates(s, k) = std::exp(*log++);
    prior.shape.heights.push_back(std::exp(*log++));
  }
  prior.slope = std::exp(log[0]);
  prior.noise = std::exp(log[1]) + kLeastNoise;
  return prior;
}

// With a = inverse(K) y, the derivative by K is a matrix of pulls, (inverse(K) - gain a a') / 2.
double SpikeEvidence::operator()(const Context& context, const Sample& patch,
                                 std::span<const double> point, std::span<double> gradient) const {
  const SpikePrior prior = PriorAt(point);
  const SpikeLayer layer(prior.shape, patch.inputs);
  const Index rows = patch.rows();
  Matrix factor(rows, rows);
  linalg::AddGram(patch.inputs, factor, prior.slope);
  std::vector<Matrix> parts;
  for (Index s = 0; s < kScales; ++s) {
    layer.Activate(s, patch.inputs, parts.emplace_back(rows, layer.width()));
    for (Index i = 0; i < rows; ++i) AddScaled(1, parts[s].Row(i).first(i + 1), factor.Row(i));
  }
  for (Index i = 0; i < rows; ++i) factor(i, i) += prior.noise / patch.weights[i];
  std::ranges::fill(gradient, 0.0);
  if (!linalg::Cholesky(context, factor)) return kInfinity;

  double value = 0;
  for (Index i = 0; i < rows; ++i) value += std::log(factor(i, i));
  Matrix pulls = linalg::InverseFromCholesky(std::move(factor));
  const Matrix solved = linalg::Product(pulls, patch.targets);
  const double misfit =
      kAmplitudeTrust + Dot(solved.flat(), patch.targets.flat()) / solved.flat().size();
  value += rows * (1 + kAmplitudeTrust) * std::log(misfit) / 2;
  linalg::AddProduct(solved, linalg::Transpose(solved), pulls,
                     -(1 + kAmplitudeTrust) / (misfit * solved.cols()));
  Scale(pulls.flat(), 0.5);

  Matrix sides(rows, inputs_);
  const Index axes = std::ssize(axes_);
  for (Index s = 0; s < kScales; ++s) {
    const std::span<const double> logs = point.subspan(s * (axes + 1), axes);
    const std::span<double> own = gradient.subspan(s * (axes + 1), axes + 1);
    for (Index i = 0; i < rows; ++i) {
      for (Index j = 0; j < rows; ++j) parts[s](i, j) *= pulls(i, j);
    }
    own[axes] = std::reduce(parts[s].flat().begin(), parts[s].flat().end());
    layer.SumBySide(s, patch.inputs, parts[s], sides);
    const double mean = Sum(logs) / axes;
    for (Index n = 0; n < axes; ++n) {
      const Index k = axes_[n];
      const bool coded = std::ranges::contains(coded_, k);
      for (Index i = 0; i < rows; ++i)
        own[n] -= prior.shape.rates(s, k) * sides(i, k) * (coded ? 1 : 2 * patch.inputs(i, k));
      own[n] += kRateCohesion * (logs[n] - mean);
      value += kRateCohesion * Square(logs[n] - mean) / 2;
    }
  }
  gradient[point.size() - 2] =
      prior.slope * Dot(linalg::Product(pulls, patch.inputs).flat(), patch.inputs.flat());
  for (Index i = 0; i < rows; ++i)
    gradient.back() += (prior.noise - kLeastNoise) * pulls(i, i) / patch.weights[i];
  return value;
}

void SpikeEvidence::Confine(std::span<double> point, std::span<const Moments> inputs) const {
  for (Index s = 0; s < kScales; ++s) {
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

SpikePrior TuneSpikes(const Context& context, const SpikeEvidence& evidence, const Sample& rows,
                      std::span<const Moments> inputs, Random& random) {
  constexpr double kRate = 0.5;
  constexpr double kMeanDecay = 0.8;
  constexpr double kSquareDecay = 0.95;
  Vector point = evidence.Start(random);
  evidence.Confine(point, inputs);
  Vector gradient(point.size());
  Vector mean(point.size());
  Vector square(point.size());
  for (int step = 1; step <= kSteps && !context.OutOfTime(); ++step) {
    context.Progress("spikes", 0.5 * step / kSteps);
    evidence(context, PatchOf(rows, evidence.PriorAt(point).shape, step % 2 == 0, random), point,
             gradient);
    const double rate = kRate * std::min(1.0, 2 - 2.0 * step / (kSteps + 1)) *
                        std::sqrt(1 - std::pow(kSquareDecay, step)) /
                        (1 - std::pow(kMeanDecay, step));
    for (std::size_t n = 0; n < point.size(); ++n) {
      mean[n] = std::lerp(gradient[n], mean[n], kMeanDecay);
      square[n] = std::lerp(Square(gradient[n]), square[n], kSquareDecay);
      point[n] -= rate * mean[n] / (std::sqrt(square[n]) + 1e-6);
    }
    evidence.Confine(point, inputs);
  }
  SpikePrior prior = evidence.PriorAt(point);
  DropFaintRates(prior.shape.rates);
  return prior;
}

}  // namespace rbfnet
