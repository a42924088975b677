#include "process/surrogate.h"

#include "core/fail.h"
#include "core/machine.h"
#include "process/search.h"
#include "process/signs.h"
#include "rbfnet/loss/errors.h"
#include "table/learn_warps.h"

namespace rbfnet {
namespace {

constexpr Index kMostInputsUnasked = 30;
constexpr Index kMostOutputsApart = 8;
constexpr double kDoubtOfNoiseInDesign = 4;  // In the logarithm of the evidence.

// As variances of the scaled targets.
constexpr double kFaintNoise = Square(0.02);
constexpr double kSmallError = Square(0.05);
constexpr double kFairError = Square(0.3);

// One process's share of the table: all the targets, or one with the rows that measured it.
struct Portion {
  Index first_output = 0;
  std::vector<Index> rows;
  Runs runs;
  SearchOptions options;
  FirstLook look = {};
};

bool SameGaps(MatrixView values, Index outputs) {
  const Index width = values.cols() / outputs;
  for (Index i = 0; i < values.rows(); ++i) {
    for (Index n = width; n < values.cols(); ++n) {
      if (std::isnan(values(i, n)) != std::isnan(values(i, n % width))) return false;
    }
  }
  return true;
}

class Study {
 public:
  // Takes the first look.
  Study(const Context& context, Encoding encoding, Sample rows, MatrixView gradients,
        const FitOptions& options)
      : context_(context),
        encoding_(std::move(encoding)),
        rows_(std::move(rows)),
        designed_(IsSpaceFilling(rows_.inputs)) {
    const Index outputs = rows_.targets.cols();
    const bool together = outputs > kMostOutputsApart && !(options.noise > 0) &&
                          AllFinite(rows_.targets) && SameGaps(gradients, outputs);
    const Index width = together ? outputs : 1;
    for (Index o = 0; o < outputs; o += width)
      portions_.push_back(PortionOf(o, width, gradients, options));
    context.ParallelFor(std::ssize(portions_), [&](Index n) {
      portions_[n].look = FirstLook::At(context, portions_[n].runs, portions_[n].options);
    });
  }

  double cost() const {
    double sum = 0;
    for (const Portion& portion : portions_) sum += portion.look.cost();
    return sum;
  }

  // Few runs for their inputs can hardly tell noise from detail, and are cheap to fit.
  bool Promising() const {
    return std::ranges::all_of(portions_, [&](const Portion& portion) {
      const FirstLook& look = portion.look;
      return std::isfinite(look.cost()) &&
             (sparse() ||
              (look.noise < kFaintNoise && (designed_ || look.mean_error < kFairError)));
    });
  }

  Surrogate Finish() const {
    context_.Progress("Gaussian process", 0);
    std::vector<std::optional<FittedProcess>> fitted(portions_.size());
    context_.ParallelFor(std::ssize(portions_), [&](Index n) {
      fitted[n] = FitProcess(context_, portions_[n].runs, portions_[n].look, portions_[n].options);
    });
    auto posterior = std::make_shared<Posterior>(Posterior{encoding_.input_map, {}, true});
    std::vector<FittedProcess> all;
    for (const std::optional<FittedProcess>& one : fitted) {
      if (one) posterior->processes.push_back(all.emplace_back(*one).process);
    }
    const Network network = posterior->Mean();
    const Matrix fit = network.Predict(context_, rows_.inputs);
    HeldOut held_out = HeldOutOf(all, fit);
    const double benefit = held_out.rows.rows() > 0 ? BenefitOfDoubt(all) : kInfinity;
    const double error = held_out.rows.rows() > 0
                             ? ErrorInUserUnits(encoding_.outputs, held_out.outputs, held_out.rows)
                             : kNaN;
    Summary summary{
        .method = "a Gaussian process " +
                  (all.size() == 1 ? "of " + all[0].method : std::string("for each target")),
        .history = {{network.unit_count(), ErrorInUserUnits(encoding_.outputs, fit, rows_), error}},
        .candidates = {{kProcessRecipe, network.unit_count(), error, Now() - start_, 1}}};
    return {{.fit = Validate(network, std::move(held_out)),
             .summary = std::move(summary),
             .posterior = std::move(posterior)},
            benefit};
  }

 private:
  bool sparse() const { return rows_.rows() <= std::min<Index>(200, 20 * rows_.inputs.cols()); }

  Portion PortionOf(Index first, Index outputs, MatrixView gradients,
                    const FitOptions& options) const {
    std::vector<Index> measured = Iota(rows_.rows());
    std::erase_if(measured, [&](Index i) { return std::isnan(rows_.targets(i, first)); });
    Sample own = rows_.Take(measured);
    own.targets = Matrix(own.targets.Cols(first, outputs));
    const Index inputs = own.inputs.cols();
    Runs runs =
        Runs::Of(own, gradients.empty()
                          ? Matrix()
                          : TakeRows(gradients.Cols(first * inputs, outputs * inputs), measured));
    if (runs.size() > kMostObservations) FailTooManyForProcess();
    const auto variance = [&](double noise) {
      return Square(std::min(noise / encoding_.outputs.scale[first], 1e6));
    };
    const bool free_basis =
        options.basis == Basis::kGaussian && !runs.has_slopes() && outputs == rows_.targets.cols();
    return {first,
            std::move(measured),
            std::move(runs),
            {options.basis, free_basis, options.noise.transform(variance),
             designed_ ? kDoubtOfNoiseInDesign : 0}};
  }

  // Where a target has a gap, the model's own answer stands beside it.
  HeldOut HeldOutOf(std::span<const FittedProcess> fitted, Matrix outputs) const {
    for (std::size_t n = 0; n < fitted.size(); ++n) {
      const Matrix& of_runs = fitted[n].held_out;
      if (of_runs.empty()) return {};
      const Portion& portion = portions_[n];
      for (std::size_t i = 0; i < portion.rows.size(); ++i) {
        Copy(of_runs.Rows(portion.runs.run_of_row[i], 1),
             outputs.Rows(portion.rows[i], 1).Cols(portion.first_output, of_runs.cols()));
      }
    }
    return {rows_, std::move(outputs)};
  }

  // Growth gives a smaller model, and a process can win by luck on pure noise. So on rows that are
  // not laid out as a design it must do clearly better.
  double BenefitOfDoubt(std::span<const FittedProcess> fitted) const {
    constexpr double kWithoutDesign = 0.8;
    double benefit = kInfinity;
    for (const auto& [process, held_out, method] : fitted) {
      const Runs& runs = process.runs();
      const double error = SquaredDistance(Transposed(held_out).flat(),
                                           Matrix(runs.values.Cols(0, runs.count())).flat()) /
                           held_out.flat().size();
      const bool quiet = process.Noise(0) < std::max(kFaintNoise, error / 5);
      const bool settled = sparse() ? designed_ || error < kFairError / 2 : error < kSmallError;
      if (!quiet || !settled) benefit = std::min(benefit, designed_ ? 1 : kWithoutDesign);
    }
    return benefit;
  }

  const Context& context_;
  double start_ = Now();
  Encoding encoding_;
  Sample rows_;
  bool designed_;
  std::vector<Portion> portions_;
};

// The name of something that was asked for and that a process cannot keep to; null if there is
// none.
const char* ConflictOf(const FitOptions& options, const Sample& rows, bool has_gradients) {
  const std::pair<const char*, bool> conflicts[] = {
      {"groups or validation", !rows.groups.empty()},
      {"basis", has_gradients ? options.basis != Basis::kGaussian : !CanNormalize(options.basis)},
      {"n_units", options.unit_count.has_value()},
      {"loss", options.loss != LossKind::kSquared},
      {"forgetting", options.forgetting != 1},
      {"max_conditions or monotonic_cst", options.InducesRules()},
      {"recipes", !options.recipes.empty() && options.recipes[0] != kProcessRecipe}};
  for (const auto& [name, conflicting] : conflicts) {
    if (conflicting) return name;
  }
  return options.TextbookOption();
}

}  // namespace

bool NeedsProcess(const FitOptions& options, bool has_gradients) {
  return has_gradients || options.noise == 0 ||
         std::ranges::contains(options.recipes, kProcessRecipe);
}

void FailTooManyForProcess() {
  Fail<TooLarge>(
      "noise=0, gradients and the recipe 'process' take at most {} values and derivatives, all in "
      "one table; keep fewer, or pass through many points with RBFInterpolator",
      kMostObservations);
}

std::optional<Surrogate> TrySurrogate(const Context& context, TrainingRows rows,
                                      const FitOptions& options) {
  const bool needed = NeedsProcess(options, rows.has_gradients());
  if (rows.outputs().names.empty()) return {};
  if (rows.outputs().classifies()) {
    if (needed || options.noise)
      Fail<InvalidOption>("noise, gradients and the recipe 'process' are for a regression");
    return {};
  }
  if (const char* const conflict = ConflictOf(options, rows.Head(1), rows.has_gradients())) {
    if (!needed) return {};
    Fail<InvalidOption>(
        "noise=0, gradients and the recipe 'process' put a unit on every row, which cannot be done "
        "with this {0}; leave {0} at its default",
        conflict);
  }
  if (needed && rows.rows() > kMostObservations) FailTooManyForProcess();
  const bool asked = needed || options.noise;
  if (!needed && (rows.rows() > kMostRunsUnasked || rows.input_map().width() > kMostInputsUnasked))
    return {};
  if (!asked && (!options.IsDefaultMethod() || options.warp == false || !MayBeRuns(context, rows)))
    return {};

  const auto study = [&](const InputMap& map) {
    rows.SetInputMap(map);
    return Study(context, rows.encoding(), rows.Head(rows.rows()), rows.Gradients(), options);
  };
  const InputMap straight = rows.input_map();
  const Matrix raw = rows.RawHead(rows.rows());
  const InputMap bent = WithWarps(context, straight, raw, Warping::kRanks);
  std::vector studies = {study(options.warp == false ? straight
                               : options.warp == true
                                   ? bent
                                   : WithWarps(context, straight, raw, Warping::kClamp))};
  // A scale that bends at knots would give a slope two values there.
  if (!options.warp && !rows.has_gradients() &&
      std::ranges::any_of(bent.columns(), [](const auto& column) { return column.warp.bends(); }))
    studies.push_back(study(bent));
  constexpr double kClearEvidence = 3;
  const Study& best =
      studies.back().cost() + kClearEvidence < studies[0].cost() ? studies.back() : studies[0];
  if (!asked && !best.Promising()) return {};
  Surrogate surrogate = best.Finish();
  if (asked) surrogate.benefit_of_doubt = kInfinity;
  return surrogate;
}

Trained FitSurrogate(const Context& context, const Encoding& encoding, const Sample& rows,
                     MatrixView gradients, const FitOptions& options) {
  return Study(context, encoding, rows, gradients, options).Finish().trained;
}

}  // namespace rbfnet
