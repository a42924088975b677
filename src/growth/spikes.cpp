#include "growth/spikes.h"

#include "core/machine.h"
#include "core/random.h"
#include "growth/blend.h"
#include "growth/recipe.h"
#include "network/surgery.h"
#include "rbfnet/loss/errors.h"

namespace rbfnet {
namespace {

// Spikes must cut the held-out error by this share, and a trial with few centres by that.
constexpr double kLeastSpikeGain = 0.02;
constexpr double kLeastTrialGain = 0.01;
constexpr Index kTrialCenters = 384;

// Unless all the centres cut this much more, the trial's few are kept.
constexpr double kLeastGainOfMore = 0.003;

// From a probability to a logit, roughly. The blend sets the rest.
constexpr double kLogitsPerShare = 5;

// What the held rows must show.
struct Bar {
  double trial_gain;
  double gain;
  bool beyond_luck;
};

struct Verdict {
  Vector factors;
  double gain = 0;  // As a share of the error.
  bool beyond_luck = false;

  bool Clears(Bar bar) const { return gain >= bar.gain && (beyond_luck || !bar.beyond_luck); }
};

// Spikes on one set of centres.
struct Attempt {
  std::vector<SpikeSolution> solutions;  // One for each twin, and last the network's.
  std::vector<Matrix> held_outputs;      // For each member of the blend.
  Verdict verdict = {};
};

class SpikeFit {
 public:
  SpikeFit(const Training& training, const Folds& folds, const SpikePlan& plan,
           const CrossFit& smooth)
      : training_(training),
        context_(training.context),
        folds_(folds),
        plan_(plan),
        smooth_(smooth) {
    for (const auto& [part, twin] : smooth.twins) {
      std::vector<Index> seen = folds_.kept[part.fold];
      std::erase_if(seen, [&](Index row) { return row >= rows_.rows(); });
      Pose(twin, std::move(seen));
      held_.Append(folds_.held.Take(Iota(part.count, part.first)));
    }
    Pose(smooth.network, Iota(rows_.rows()));
  }

  const Sample& held() const { return held_; }

  // Corners would only spoil a function that is already known so well.
  bool NothingToGain() const {
    constexpr double kNearlyExact = 1e-4;  // As a share of the targets' variance.
    const Matrix residuals(
        problems_.back().targets.Cols(plan_.centred.cols(), plan_.centred.cols()));
    const double square = Dot(residuals.flat(), residuals.flat()) / residuals.flat().size();
    return !training_.loss.of_classes() && square < kNearlyExact * Square(plan_.spread);
  }

  Attempt Try(Index centers, Random& random) const {
    Attempt attempt{centers >= rows_.rows()
                        ? SolveSpikesExactly(context_, plan_.prior, rows_, problems_)
                        : SolveSpikesOnCenters(context_, plan_.prior, rows_, problems_,
                                               DrawCenters(centers, random), Arithmetic::kSingle),
                    std::vector<Matrix>(kMembers)};
    for (std::size_t n = 0; n < smooth_.twins.size(); ++n) {
      const auto& [part, twin] = smooth_.twins[n];
      for (Index member = 0; member < kMembers; ++member) {
        Vector factors(kMembers);
        factors[member] = 1;
        attempt.held_outputs[member].Append(
            (member == 0 ? twin : Mixed(twin, attempt.solutions[n], factors))
                .Predict(context_, folds_.InputsOf(part)));
      }
    }
    attempt.verdict = Judge(attempt);
    return attempt;
  }

  CrossFit Mixed(const Attempt& attempt, Bar bar) const {
    CrossFit fit = smooth_;
    if (attempt.verdict.Clears(bar))
      fit.network = Mixed(fit.network, attempt.solutions.back(), attempt.verdict.factors);
    Index first = 0;
    for (std::size_t n = 0; n < fit.twins.size(); ++n) {
      auto& [part, twin] = fit.twins[n];
      if (const Verdict verdict = Judge(attempt, first, first + part.count); verdict.Clears(bar))
        twin = Mixed(twin, attempt.solutions[n], verdict.factors);
      first += part.count;
    }
    return fit;
  }

 private:
  static constexpr Index kMembers = 3;

  // As the held rows see it, but for those from `first` on to `end`.
  Verdict Judge(const Attempt& attempt, Index first = 0, Index end = 0) const {
    std::vector<Index> judges = Iota(held_.rows());
    if (end - first < held_.rows()) judges.erase(judges.begin() + first, judges.begin() + end);
    const Sample rows = held_.Take(judges);
    std::vector<Matrix> outputs;
    outputs.reserve(kMembers);
    for (const Matrix& all : attempt.held_outputs) outputs.push_back(TakeRows(all, judges));
    Blend blend =
        BlendOutputs(training_, std::vector<MatrixView>(outputs.begin(), outputs.end()), rows);
    const Vector before = training_.loss.OfRows(outputs[0], rows);
    Scale(blend.row_losses, 1 + plan_.optimism);
    const double gain = 1 - std::sqrt(Sum(blend.row_losses) / Sum(before));
    return {blend.factors, gain, GainsMoreThanLuck(before, blend.row_losses, rows)};
  }

  void Pose(const Network& network, std::vector<Index> seen) {
    Matrix residuals = network.Predict(context_, rows_.inputs);
    for (Index i = 0; i < rows_.rows(); ++i) {
      const double curvature =
          training_.loss.Evaluate(residuals.Row(i), rows_.targets.Row(i)).curvature;
      Scale(residuals.Row(i), -1 / std::max(curvature, 1.0));
    }
    problems_.push_back({std::move(seen), SideBySide(plan_.centred, residuals)});
  }

  // A row's chance grows with its residual.
  std::vector<Index> DrawCenters(Index count, Random& random) const {
    const MatrixView residuals =
        problems_.back().targets.Cols(plan_.centred.cols(), plan_.centred.cols());
    Vector keys(rows_.rows());
    for (Index i = 0; i < rows_.rows(); ++i) {
      const double size = std::sqrt(rows_.weights[i] * Dot(residuals.Row(i), residuals.Row(i)));
      keys[i] = size / -std::log(random.Uniform());
    }
    std::vector<Index> drawn = LargestFirst(keys);
    drawn.resize(count);
    return drawn;
  }

  // `factors` are those of the smooth network, the spikes alone, and the mended network.
  Network Mixed(const Network& smooth, const SpikeSolution& solution, const Vector& factors) const {
    const Index outputs = smooth.outputs();
    const double gain = training_.loss.of_classes() ? kLogitsPerShare : 1;
    Weights weights = Scaled(smooth, factors[0] + factors[2]).weights();
    AddScaled(gain * factors[1], plan_.means, weights.intercept);
    Matrix mixing(2 * outputs, outputs);
    for (Index o = 0; o < outputs; ++o) {
      mixing(o, o) = gain * factors[1];
      mixing(outputs + o, o) = gain * factors[2];
    }
    return solution.AddedTo({smooth.units(), std::move(weights)}, mixing);
  }

  const Training& training_;
  const Context& context_;
  const Folds& folds_;
  const SpikePlan& plan_;
  const CrossFit& smooth_;
  const Sample& rows_ = plan_.rows;
  Sample held_;
  std::vector<SpikeProblem> problems_;  // One for each twin, and last the network's.
};

// Merged copies weigh a whole multiple of a single row. Other uneven weights are no sign of them.
double ShareOfCopies(std::span<const double> weights) {
  const double single = std::ranges::min(weights);
  double rows = 0;
  for (const double weight : weights) {
    const double multiple = weight / single;
    rows += std::abs(multiple - std::round(multiple)) < 1e-4 ? multiple : 1;
  }
  return 1 - weights.size() / rows;
}

// Copies of a row are held out together. But where many rows have copies, fresh rows will be copies
// too, and spikes recall those. The held rows cannot show that gain, so less is asked of them.
Bar BarFor(const Sample& rows) {
  constexpr double kManyCopies = 0.1;
  const double copies = ShareOfCopies(rows.weights);
  if (copies > kManyCopies) return {-kInfinity, 0, false};
  const double share = 1 - copies / kManyCopies;
  return {share * kLeastTrialGain, share * kLeastSpikeGain, true};
}

}  // namespace

std::optional<Candidate> AddSpikes(const Training& training, const GrowthSample& sample,
                                   const SpikePlan& plan, const Outputs& outputs,
                                   const FitOptions& options, CrossFit& fit) {
  const double start = Now();
  const Index rows = plan.rows.rows();
  const Index affordable = plan.AffordableCenters(training.context, options,
                                                  fit.network.unit_count(), std::ssize(fit.twins));
  // A centre on every row is quicker to solve than on a third of them.
  const Index centers = affordable >= rows && 3 * plan.useful_centers > rows
                            ? rows
                            : std::min(affordable, std::max(plan.useful_centers, kTrialCenters));
  if (centers == 0 || fit.twins.empty()) return {};
  const SpikeFit spikes(training, sample.folds, plan, fit);
  if (spikes.NothingToGain()) return {};
  Random random(options.seed, 9);
  const Bar bar = BarFor(sample.rows);
  const bool tries_few = centers < rows && centers > 2 * kTrialCenters;
  Attempt attempt = spikes.Try(tries_few ? kTrialCenters : centers, random);
  if (tries_few && attempt.verdict.gain > bar.trial_gain) {
    Attempt all = spikes.Try(centers, random);
    const bool few_will_do = bar.beyond_luck && attempt.verdict.Clears(bar) &&
                             all.verdict.gain < attempt.verdict.gain + kLeastGainOfMore;
    if (!few_will_do) attempt = std::move(all);
  }

  const Vector& factors = attempt.verdict.factors;
  const double error = ErrorInUserUnits(outputs, attempt.held_outputs[1], spikes.held());
  fit = spikes.Mixed(attempt, bar);
  const Index units = fit.network.spikes().count();
  return Candidate{kSpikesRecipe, units, error, plan.seconds + Now() - start,
                   units > 0 ? 1 - factors[0] / Sum(factors) : 0};
}

}  // namespace rbfnet
