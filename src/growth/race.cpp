#include "growth/race.h"

#include <mutex>

namespace rbfnet {
namespace {

// A plain network this much worse than the best may still add to the blend.
constexpr double kBlendableLoss = 1.3;

// Spikes take the small gains that a second kind of smooth network would bring, so beside them a
// slow recipe must lead, and one in a heat must be level.
constexpr double kLeadBesideSpikes = 0.95;
constexpr double kHeatBesideSpikes = 1.05;

class Racecourse {
 public:
  Racecourse(const Contest& contest, bool will_blend)
      : contest_(contest), will_blend_(will_blend) {}

  // Returns the recipes that did not run.
  std::vector<Recipe> Run(std::span<const Recipe> recipes) {
    std::map<Index, RecipeRun> finished;
    std::vector<Recipe> passed_over;
    Index settled = 0;  // So many runs have been judged against those before them.
    contest_.training.context.ParallelFor(std::ssize(recipes), [&](Index r) {
      // A run that meets a target can become the best with a higher loss, so until it is its turn
      // a recipe cannot trust the best so far.
      const auto known = [&] {
        const std::scoped_lock lock(mutex_);
        const bool in_turn = settled == r;
        return std::pair(contest_.options.target_error && !in_turn ? Hurdles() : best_, in_turn);
      };
      RecipeRun run;
      if (IsWorthTrying(recipes[r], known().first.forecast, r == 0)) {
        run = RunRecipe(contest_, recipes[r], [&] {
          const auto [best, in_turn] = known();
          return HurdlesFor(recipes[r], best, in_turn);
        });
      }
      const std::scoped_lock lock(mutex_);
      finished[r] = std::move(run);
      for (; finished.contains(settled); ++settled) {
        if (finished[settled].stages.empty() && finished[settled].heat.empty()) {
          passed_over.push_back(recipes[settled]);
        } else {
          Settle(std::move(finished[settled]), recipes[settled]);
        }
      }
    });
    return passed_over;
  }

  RaceResult TakeResult() { return {std::move(runs_), std::move(lost_heats_)}; }

 private:
  bool IsWorthTrying(const Recipe& recipe, double known_loss, bool first) const {
    if (recipe.baseline || (first && runs_.empty())) return true;
    return !contest_.training.context.OutOfTime() &&
           known_loss <= recipe.only_below_loss * contest_.folds.held.targets.cols();
  }

  Hurdles HurdlesFor(const Recipe& recipe, Hurdles best, bool in_turn) const {
    const bool spikes = contest_.options.TriesSpikes();
    const double leeway = recipe.normalize ? (spikes ? kLeadBesideSpikes : 1)
                          : will_blend_    ? kBlendableLoss
                                           : 1;
    const double in_heat = recipe.normalize ? leeway : spikes ? kHeatBesideSpikes : kBlendableLoss;
    const double of_spikes =
        recipe.normalize ? kLeadBesideSpikes * contest_.spike_loss : contest_.LossNearSpikes();
    // As a share of the best, since the first fold may be easier or harder than the rest.
    const double near_spikes =
        recipe.runs_heat && std::isfinite(best.forecast) ? of_spikes / best.forecast : kInfinity;
    // In a heat that share may still rise until the recipe's turn, and a run that has given up
    // cannot be taken up again.
    return {std::fmin(leeway, near_spikes) * best.forecast,
            (in_turn ? std::fmin(in_heat, near_spikes) : in_heat) * best.heat};
  }

  // A run that got ahead of its rivals is cut back to the stage where it would have given up.
  void Settle(RecipeRun run, const Recipe& recipe) {
    const Hurdles hurdles = HurdlesFor(recipe, best_, true);
    const auto hopeless = [](std::vector<GrownStage>& stages, double hurdle) {
      return std::ranges::find_if(stages,
                                  [&](const GrownStage& stage) { return stage.forecast > hurdle; });
    };
    if (const auto lost = hopeless(run.heat, hurdles.heat); lost != run.heat.end()) {
      lost_heats_.push_back(
          {recipe.name, lost->errors.units, lost->errors.validation_error, run.seconds});
      return;
    }
    if (const auto last = hopeless(run.stages, hurdles.forecast); last != run.stages.end())
      run.stages.erase(last + 1, run.stages.end());
    const Folds& folds = contest_.folds;
    const std::vector<Index> all = Iota(folds.held.rows());
    const std::vector<Index> first = Iota(folds.parts[0].count);
    best_.heat =
        std::min(best_.heat, LossOn(run.Best(all), first) / Sum(Take(folds.held.weights, first)));
    runs_.push_back(std::move(run));
    best_.forecast = Sum(Winner(runs_, all).row_losses) / Sum(folds.held.weights);
  }

  const Contest& contest_;
  bool will_blend_;
  std::mutex mutex_;
  std::vector<RecipeRun> runs_;
  std::vector<Candidate> lost_heats_;
  Hurdles best_;  // The least losses so far.
};

}  // namespace

RaceResult Race(const Contest& contest, std::span<const Recipe> recipes, bool will_blend) {
  Racecourse course(contest, will_blend);
  // A recipe may have been passed over before the others showed it to be worth trying.
  course.Run(course.Run(recipes));
  return course.TakeResult();
}

const GrownStage& Winner(std::span<const RecipeRun> runs, std::span<const Index> judges) {
  const auto rank = [&](const RecipeRun& run) {
    const GrownStage& stage = run.Best(judges);
    return std::tuple(!stage.meets_target, stage.meets_target ? stage.errors.units : 0,
                      LossOn(stage, judges));
  };
  return std::ranges::min_element(runs, {}, rank)->Best(judges);
}

}  // namespace rbfnet
