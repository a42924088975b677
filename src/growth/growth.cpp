#include "growth/growth.h"

#include "core/format.h"
#include "growth/choice.h"
#include "growth/compress.h"
#include "growth/race.h"
#include "growth/sample.h"
#include "growth/spikes.h"
#include "network/surgery.h"
#include "optimize/weights.h"
#include "rbfnet/centers/clustering.h"
#include "rbfnet/core/error.h"
#include "validation/ridge_by_folds.h"

namespace rbfnet {
namespace {

constexpr double kCompressionLoss = 0.01;  // As a share of the held-out loss.
constexpr Index kCompressionRows = 50'000;

// Its stream of random numbers comes after those of the folds.
constexpr Index kFinalStream = 8;

class Growth {
 public:
  Growth(const Context& context, const TrainingRows& source, const Population& population,
         const FitOptions& options)
      : context_(context),
        loss_(MakeLoss(source.outputs().classifies() ? LossChoice{LossKind::kCrossEntropy}
                                                     : source.outputs().loss)),
        training_{context, *loss_, options.fit_intercept},
        population_(population),
        options_(options),
        map_(source.input_map()),
        outputs_(source.outputs()),
        sample_(GrowthSample::Of(training_, source, options)) {
    outputs_.link = training_.loss.link();
  }

  Trained Run() {
    const std::vector<Recipe> recipes = RecipesFor(rows_, outputs_.classifies(), options_);
    const std::optional<SpikePlan> spikes =
        options_.TriesSpikes() ? SpikePlan::For(training_, sample_, map_, options_) : std::nullopt;
    if (spikes && options_.recipes.empty()) contest_.spike_loss = spikes->expected_loss;
    CrossFit fit = folds_.count() == 0 ? Unvalidated(recipes) : Chosen(recipes);
    if (spikes) Record(AddSpikes(training_, sample_, *spikes, outputs_, options_, fit));
    sample_.WeighClasses();
    fit.network = sample_.Tilted(fit.network);
    for (auto& [part, twin] : fit.twins) twin = sample_.Tilted(twin);
    if (options_.alpha || (options_.solver != Solver::kAuto && training_.loss.quadratic()))
      SolveAsAsked(fit);
    summary_.method.insert(0, "grown: ");
    return {Validate(context_, fit, folds_), outputs_.link, std::move(summary_), std::move(sums_)};
  }

 private:
  // With too few rows to choose by, a baseline has to do.
  CrossFit Unvalidated(std::span<const Recipe> recipes) {
    const Recipe recipe = RichestBaseline(recipes);
    const TrainedNetwork trained =
        Trainer(training_, rows_, recipe, options_.seed, 0).Begin(options_.basis);
    summary_ = {.alpha = trained.alpha, .method = recipe.description};
    return {sample_.IgnoringConstants(trained.network)};
  }

  CrossFit Chosen(std::span<const Recipe> recipes) {
    // The networks of folds in time have not seen the latest rows, so their average would not do.
    bool blends = folds_.count() > 1 && rows_.rows() >= population_.rows && !rows_.in_time;
    const auto [runs, lost_heats] = Race(contest_, recipes, blends);
    context_.Progress("final weights", 1);
    blends = blends && !context_.OutOfTime();

    const std::vector<Index> all_held = Iota(folds_.held.rows());
    Choice choice = Choice::Of(contest_, runs, all_held, blends);
    std::optional<Network> network =
        choice.blended ? Blended(choice, Iota(folds_.count()), rows_) : std::nullopt;
    if (choice.blended && !network) {
      blends = false;  // It needs more units than are allowed.
      choice = Choice::Of(contest_, runs, all_held, blends);
    }
    CrossFit fit{network ? *network : Finished(choice, Converged(choice), rows_, population_)};
    fit.AddTwins(context_, folds_.SeveralParts(),
                 [&](HeldPart part) { return Twin(runs, part, blends); });
    Record(runs, choice, all_held);
    summary_.candidates.append_range(lost_heats);
    return fit;
  }

  Network Twin(std::span<const RecipeRun> runs, HeldPart part, bool blends) const {
    std::vector<Index> judges = Iota(folds_.held.rows());
    if (part.count < folds_.held.rows())
      judges.erase(judges.begin() + part.first, judges.begin() + part.first + part.count);
    const Choice choice = Choice::Of(contest_, runs, judges, blends);
    const Sample& seen = folds_.training[part.fold];
    const std::vector<Index> fold = {part.fold};
    if (choice.blended) return Blended(choice, fold, seen).value_or(choice.Average(fold));
    return Finished(choice, choice.Average(fold), seen.Head(kSurgeryRows),
                    Population::Of(SampleRows(seen)));
  }

  // Averaging the folds' networks removes much of what each got wrong by chance.
  std::optional<Network> Blended(const Choice& choice, std::span<const Index> folds,
                                 const Sample& rows) const {
    const Index max_units =
        DistinctRows(rows.inputs, options_.unit_count.value_or(kMaxGrownUnits)).rows();
    return Compress(training_, choice.Average(folds), rows, kCompressionLoss * choice.mean_loss,
                    max_units, options_.seed)
        .transform([&](const Network& network) { return sample_.IgnoringConstants(network); });
  }

  // One recipe's network, trained on with all the rows unless that spoils it.
  Network Converged(const Choice& choice) {
    const auto& [stage, temperature] = choice.members[0];
    const TrainedNetwork& start = stage->of_folds[0];
    const TrainedNetwork end =
        context_.OutOfTime() ? start
                             : Trainer(training_, rows_, stage->recipe, options_.seed, kFinalStream)
                                   .Converge(stage->of_folds);
    const Sample seen = rows_.Head(kHeldOutRows);
    const bool sound =
        training_.MeanLoss(end.network, seen) <= 2 * training_.MeanLoss(start.network, seen) &&
        (!stage->meets_target || contest_.MeetsTarget(end.network, rows_));
    summary_.alpha = (sound ? end : start).alpha;
    return Scaled((sound ? end : start).network, temperature);
  }

  Network Finished(const Choice& choice, Network network, const Sample& rows,
                   const Population& all) const {
    const GrownStage& stage = *choice.members[0].stage;
    const Recipe& recipe = stage.recipe;
    // Descent under a ridge leaves plain units in pairs that one could do for.
    if (recipe.minibatch && recipe.plain() && !stage.meets_target && !context_.OutOfTime()) {
      const double loss =
          std::min(choice.mean_loss, training_.MeanLoss(network, rows.Head(kHeldOutRows)));
      network = Compress(training_, network, rows.Head(kCompressionRows), kCompressionLoss * loss,
                         network.units().count() - 1, options_.seed)
                    .value_or(network);
    }
    network = sample_.IgnoringConstants(network);
    // Variable projection sees only the first rows, and nothing sees past the sample, until here.
    const Index seen = recipe.minibatch ? rows_.rows() : std::min(rows_.rows(), kProjectedRows);
    return population_.rows <= seen || context_.OutOfTime() ? network : OnAllRows(network, all);
  }

  Network OnAllRows(const Network& network, const Population& all) const try {
    if (!training_.loss.quadratic()) {
      const double tilt =
          &all == &population_ ? 1 : 0;  // Only those rows carry the classes' weights.
      return sample_.Tilted(StepWeights(training_, sample_.Tilted(network, tilt), all), -tilt);
    }
    return {network.units(), SolveAgain(network, all, {}).weights};
  } catch (const TooLarge&) {
    if (&all == &population_)
      context_.Note(
          "the weights come from a sample of the rows, since solving on them all needs more "
          "memory");
    return network;
  }

  SummedSolution SolveAgain(const Network& network, const Population& rows,
                            std::optional<double> alpha) const {
    const SolveOptions solve{Terms::Of(network.weights(), options_.fit_intercept), alpha,
                             options_.solver};
    return SolveWeights(training_, network.units(), rows,
                        WithRidgeForGroups(context_, network.units(), rows, solve));
  }

  void SolveAsAsked(CrossFit& fit) {
    fit.Apply(context_, folds_, population_, [&](const Network& network, const Population& rows) {
      // A fold's share of a given ridge is that of its weight.
      const double share =
          &rows == &population_ ? 1 : rows.TotalWeight() / population_.TotalWeight();
      SummedSolution solved = SolveAgain(
          network, rows, options_.alpha.transform([&](double alpha) { return share * alpha; }));
      if (&rows == &population_)
        std::tie(summary_.alpha, sums_) = std::pair(solved.alpha, std::move(solved.sums));
      return Network(network.units(), std::move(solved.weights));
    });
  }

  void Record(std::span<const RecipeRun> runs, const Choice& choice,
              std::span<const Index> judges) {
    summary_.method = choice.Describe();
    for (const RecipeRun& run : runs) {
      const GrownStage& best = run.Best(judges);
      summary_.candidates.push_back({best.recipe.name, best.errors.units,
                                     best.errors.validation_error, run.seconds,
                                     choice.ShareOf(best)});
      if (&best != choice.members[0].stage) continue;
      for (const GrownStage& stage : run.stages) summary_.history.push_back(stage.errors);
    }
  }

  void Record(const std::optional<Candidate>& spikes) {
    if (!spikes) return;
    for (Candidate& other : summary_.candidates) other.share *= 1 - spikes->share;
    summary_.candidates.push_back(*spikes);
    if (spikes->units > 0) summary_.method += Format("; then {} spikes", spikes->units);
  }

  const Context& context_;
  std::unique_ptr<const Loss> loss_;
  Training training_;
  const Population& population_;
  const FitOptions& options_;
  const InputMap& map_;
  Outputs outputs_;
  GrowthSample sample_;
  const Sample& rows_ = sample_.rows;
  const Folds& folds_ = sample_.folds;
  Contest contest_{training_, folds_, outputs_, options_};
  Summary summary_;
  Sums sums_;
};

}  // namespace

bool GrowsFreely(const FitOptions& options) {
  return options.Places(Placement::kGrow) && options.Sizes(WidthRule::kAuto) &&
         options.refine != false && CanNormalize(options.basis);
}

Trained Grow(const Context& context, const TrainingRows& rows, const Population& population,
             const FitOptions& options) {
  return Growth(context, rows, population, options).Run();
}

}  // namespace rbfnet
