#include "growth/spikes.h"

#include <set>

#include "core/machine.h"
#include "core/moments.h"
#include "growth/blend.h"
#include "growth/recipe.h"
#include "network/surgery.h"
#include "optimize/spike_evidence.h"
#include "rbfnet/loss/errors.h"

namespace rbfnet {
namespace {

constexpr Index kMostCenters = 2048;
constexpr Index kFewestSpikeRows = 40;
constexpr Index kMostSpikeRows = 50'000;
constexpr Index kMostSpikeAxes = 300;
constexpr Index kEnoughTuningRows = 1000;

// Spikes must cut the held-out error by this share, and a trial with few centres by that.
constexpr double kLeastSpikeGain = 0.02;
constexpr double kLeastTrialGain = 0.01;
constexpr Index kTrialCenters = 384;

// From a probability to a logit, roughly. The blend sets the rest.
constexpr double kLogitsPerShare = 5;

// One of two indicators says all, and so does a code.
SpikeEvidence EvidenceFor(const InputMap& map, const Sample& rows) {
  using enum InputMap::Input::Role;
  const std::vector<Moments> moments = ColumnMoments(rows.inputs, rows.weights);
  std::vector<Index> axes;
  std::vector<Index> coded;
  for (Index k = 0; k < map.width(); ++k) {
    const auto [role, position, level] = map.inputs()[k];
    const bool implied =
        role == kLevel && (map.columns()[position].coded ||
                           (map.columns()[position].levels.size() == 2 && level == 1));
    if (implied || moments[k].deviation == 0) continue;
    axes.push_back(k);
    if (role == kCode) coded.push_back(k);
  }
  return {map.width(), std::move(axes), std::move(coded)};
}

class SpikeFit {
 public:
  SpikeFit(const Training& training, const GrowthSample& sample, const CrossFit& smooth)
      : training_(training),
        context_(training.context),
        folds_(sample.folds),
        smooth_(smooth),
        rows_(sample.rows.Head(kMostSpikeRows)),
        centred_(training.loss.StandIns({{}, rows_.targets, {}}).targets),
        times_held_(rows_.rows()) {
    for (const Moments& moments : ColumnMoments(centred_, rows_.weights)) {
      means_.push_back(moments.mean);
      spread_ = std::hypot(spread_, moments.deviation / std::sqrt(centred_.cols()));
    }
    for (Index i = 0; i < rows_.rows(); ++i) AddScaled(-1, means_, centred_.Row(i));
    for (const auto& [part, twin] : smooth.twins) {
      std::vector<Index> seen = folds_.kept[part.fold];
      std::erase_if(seen, [&](Index row) { return row >= rows_.rows(); });
      for (double& times : times_held_) ++times;
      for (const Index row : seen) --times_held_[row];
      Pose(twin, std::move(seen));
      const Sample judges = folds_.held.Take(Iota(part.count, part.first));
      held_.Append(judges);
    }
    Pose(smooth.network, Iota(rows_.rows()));
    // The rows of a group share their noise, so together they count as one.
    std::map<double, Index> sizes;
    for (const double group : rows_.groups) ++sizes[group];
    for (Index i = 0; grouped() && i < rows_.rows(); ++i)
      rows_.weights[i] /= sizes[rows_.groups[i]];
  }

  const Sample& held() const { return held_; }

  // Corners would only spoil a function that is already known so well.
  bool NothingToGain() const {
    constexpr double kNearlyExact = 1e-4;  // As a share of the targets' variance.
    const Matrix residuals(problems_.back().targets.Cols(centred_.cols(), centred_.cols()));
    const double square = Dot(residuals.flat(), residuals.flat()) / residuals.flat().size();
    return spread_ == 0 ||
           (!training_.loss.of_classes() && square < kNearlyExact * Square(spread_));
  }

  // Where there are rows to spare, the held ones have no say in the rates.
  void Tune(const SpikeEvidence& evidence, Random& random) {
    std::vector<Index> spare = Iota(rows_.rows());
    if (std::ranges::count(times_held_, 0.0) >= kEnoughTuningRows)
      std::erase_if(spare, [&](Index row) { return times_held_[row] > 0; });
    const bool sees_held =
        std::ranges::any_of(spare, [&](Index row) { return times_held_[row] > 0; });
    std::set<double> groups;
    if (grouped())
      std::erase_if(spare, [&](Index row) { return !groups.insert(rows_.groups[row]).second; });
    optimism_ = sees_held ? Optimism(evidence.axes(), std::ssize(spare)) : 0;
    Sample rows{TakeRows(rows_.inputs, spare), TakeRows(centred_, spare),
                Take(rows_.weights, spare)};
    Scale(rows.targets.flat(), 1 / spread_);
    Scale(rows.weights, rows.rows() / Sum(rows.weights));
    prior_ =
        TuneSpikes(context_, evidence, rows, ColumnMoments(rows_.inputs, rows_.weights), random);
  }

  void Solve(Index centers, Random& random) {
    solutions_ = centers >= rows_.rows() ? SolveSpikes(context_, prior_, rows_, problems_)
                                         : SolveSpikes(context_, prior_, rows_, problems_,
                                                       DrawCenters(centers, random));
    held_outputs_.assign(kMembers, {});
    for (std::size_t n = 0; n < smooth_.twins.size(); ++n) {
      const auto& [part, twin] = smooth_.twins[n];
      for (Index member = 0; member < kMembers; ++member) {
        Vector factors(kMembers);
        factors[member] = 1;
        held_outputs_[member].Append((member == 0 ? twin : Mixed(twin, solutions_[n], factors))
                                         .Predict(context_, folds_.InputsOf(part)));
      }
    }
  }

  struct Verdict {
    Vector factors;
    double gain = 0;  // As a share of the error; zero if it may be luck.
  };

  // As the held rows see it, but for those from `first` on to `end`.
  Verdict Judge(Index first = 0, Index end = 0) const {
    std::vector<Index> judges = Iota(held_.rows());
    if (end - first < held_.rows()) judges.erase(judges.begin() + first, judges.begin() + end);
    const Sample rows = held_.Take(judges);
    std::vector<Matrix> outputs;
    outputs.reserve(kMembers);
    for (const Matrix& all : held_outputs_) outputs.push_back(TakeRows(all, judges));
    const Blend blend =
        BlendOutputs(training_, std::vector<MatrixView>(outputs.begin(), outputs.end()), rows);
    const Vector before = training_.loss.OfRows(outputs[0], rows);
    const double gain = 1 - std::sqrt((1 + optimism_) * Sum(blend.row_losses) / Sum(before));
    return {blend.factors, GainsMoreThanLuck(before, blend.row_losses, rows) ? gain : 0};
  }

  const Matrix& HeldOutputsAlone() const { return held_outputs_[1]; }

  CrossFit Mixed(double least_gain) const {
    CrossFit fit = smooth_;
    if (const Verdict verdict = Judge(); verdict.gain >= least_gain)
      fit.network = Mixed(fit.network, solutions_.back(), verdict.factors);
    Index first = 0;
    for (std::size_t n = 0; n < fit.twins.size(); ++n) {
      auto& [part, twin] = fit.twins[n];
      if (const Verdict verdict = Judge(first, first + part.count); verdict.gain >= least_gain)
        twin = Mixed(twin, solutions_[n], verdict.factors);
      first += part.count;
    }
    return fit;
  }

 private:
  static constexpr Index kMembers = 3;

  bool grouped() const { return !rows_.groups.empty() && !rows_.in_time; }

  // How much the rates flatter the rows that chose them, as a share of the loss: Akaike's two for
  // each free parameter. The scales' rates go together in part, and of many most stay near their
  // prior.
  double Optimism(double axes, Index rows) const {
    const double parameters = 1.5 * std::min(axes, 4 * std::sqrt(axes));
    const double outputs =
        std::max<Index>(1, centred_.cols() - (training_.loss.of_classes() ? 1 : 0));
    return 2 * parameters / (rows * std::sqrt(outputs));
  }

  void Pose(const Network& network, std::vector<Index> seen) {
    Matrix residuals = network.Predict(context_, rows_.inputs);
    for (Index i = 0; i < rows_.rows(); ++i) {
      const double curvature =
          training_.loss.Evaluate(residuals.Row(i), rows_.targets.Row(i)).curvature;
      Scale(residuals.Row(i), -1 / std::max(curvature, 1.0));
    }
    problems_.push_back({std::move(seen), SideBySide(centred_, residuals)});
  }

  // A row's chance grows with its residual.
  std::vector<Index> DrawCenters(Index count, Random& random) const {
    const MatrixView residuals = problems_.back().targets.Cols(centred_.cols(), centred_.cols());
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
    AddScaled(gain * factors[1], means_, weights.intercept);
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
  const CrossFit& smooth_;
  Sample rows_;
  Matrix centred_;
  Vector times_held_;  // For each row, how many twins did not see it.
  Vector means_;
  double spread_ = 0;
  double optimism_ = 0;
  Sample held_;
  std::vector<SpikeProblem> problems_;  // One for each twin, and last the network's.
  SpikePrior prior_;
  std::vector<SpikeSolution> solutions_;
  std::vector<Matrix> held_outputs_;  // For each member of the blend.
};

// Copies of a row are held out together. But where many rows have copies, fresh rows will be copies
// too, and spikes recall those. The held rows cannot show that gain, so less is asked of them.
double ShareOfBar(const Sample& rows) {
  constexpr double kManyCopies = 0.15;
  const double copies = 1 - rows.rows() * std::ranges::min(rows.weights) / Sum(rows.weights);
  return std::max(1 - copies / kManyCopies, 0.25);
}

// As many as the units, the memory and the time allow.
Index AffordableCenters(const Context& context, const FitOptions& options, const CrossFit& fit,
                        Index rows) {
  constexpr double kOperationsPerSecond = 1e10;
  const double solves = fit.twins.size() + 1.0;
  const double units =
      options.unit_count ? (*options.unit_count - fit.network.unit_count()) / 2 : kMostCenters;
  const double seconds = std::max(0.0, context.SecondsLeft(1.3));
  return static_cast<Index>(std::min(
      {1.0 * kMostCenters, units, std::sqrt(context.memory() / (32 * (solves + 3))),
       std::sqrt(seconds * kOperationsPerSecond / (solves * std::min(rows, kMostSpikeRows)))}));
}

}  // namespace

std::optional<Candidate> AddSpikes(const Training& training, const GrowthSample& sample,
                                   const InputMap& map, const Outputs& outputs,
                                   const FitOptions& options, CrossFit& fit) {
  const double start = Now();
  const Context& context = training.context;
  const Index rows = sample.rows.rows();
  const Index centers = AffordableCenters(context, options, fit, rows);
  const SpikeEvidence evidence = EvidenceFor(map, sample.rows);
  if (rows < kFewestSpikeRows || centers < std::min(rows, kTrialCenters / 2) ||
      evidence.axes() == 0 || evidence.axes() > std::min(kMostSpikeAxes, rows / 4) ||
      fit.twins.empty() || context.OutOfTime())
    return {};
  SpikeFit spikes(training, sample, fit);
  if (spikes.NothingToGain()) return {};
  Random random(options.seed, 7);
  spikes.Tune(evidence, random);
  const double bar = ShareOfBar(sample.rows);
  const bool tries_few = centers < rows && centers > 2 * kTrialCenters;
  if (tries_few) spikes.Solve(kTrialCenters, random);
  if (!tries_few || spikes.Judge().gain > bar * kLeastTrialGain) spikes.Solve(centers, random);

  const Vector factors = spikes.Judge().factors;
  const double error = ErrorInUserUnits(outputs, spikes.HeldOutputsAlone(), spikes.held());
  fit = spikes.Mixed(bar * kLeastSpikeGain);
  const Index units = fit.network.spikes().count();
  return Candidate{kSpikesRecipe, units, error, Now() - start,
                   units > 0 ? 1 - factors[0] / Sum(factors) : 0};
}

}  // namespace rbfnet
