#include "growth/race.h"

#include <mutex>

namespace rbfnet {
namespace {

// A plain network this much worse than the best may still add to the blend.
constexpr double kBlendableLoss = 1.3;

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
      const auto known_loss = [&] {
        const std::scoped_lock lock(mutex_);
        return contest_.options.target_error && settled < r ? kInfinity : best_loss_;
      };
      RecipeRun run;
      if (IsWorthTrying(recipes[r], known_loss(), r == 0))
        run = RunRecipe(contest_, recipes[r], [&] { return Leeway(recipes[r]) * known_loss(); });
      const std::scoped_lock lock(mutex_);
      finished[r] = std::move(run);
      for (; finished.contains(settled); ++settled) {
        if (finished[settled].stages.empty()) {
          passed_over.push_back(recipes[settled]);
        } else {
          Settle(std::move(finished[settled]), recipes[settled]);
        }
      }
    });
    return passed_over;
  }

  std::vector<RecipeRun> TakeRuns() { return std::move(runs_); }

 private:
  bool IsWorthTrying(const Recipe& recipe, double known_loss, bool first) const {
    if (recipe.baseline || (first && runs_.empty())) return true;
    return !contest_.training.context.OutOfTime() &&
           known_loss <= recipe.only_below_loss * contest_.folds.held.targets.cols();
  }

  double Leeway(const Recipe& recipe) const {
    return will_blend_ && !recipe.normalize ? kBlendableLoss : 1;
  }

  // A run that got ahead of its rivals is cut back to the stage where it would have given up.
  void Settle(RecipeRun run, const Recipe& recipe) {
    const auto hopeless = std::ranges::find_if(run.stages, [&](const GrownStage& stage) {
      return stage.forecast > Leeway(recipe) * best_loss_;
    });
    if (hopeless != run.stages.end()) run.stages.erase(hopeless + 1, run.stages.end());
    runs_.push_back(std::move(run));
    const Sample& held = contest_.folds.held;
    best_loss_ = Sum(Winner(runs_, Iota(held.rows())).row_losses) / Sum(held.weights);
  }

  const Contest& contest_;
  bool will_blend_;
  std::mutex mutex_;
  std::vector<RecipeRun> runs_;
  double best_loss_ = kInfinity;
};

}  // namespace

std::vector<RecipeRun> Race(const Contest& contest, std::span<const Recipe> recipes,
                            bool will_blend) {
  Racecourse course(contest, will_blend);
  // A recipe may have been passed over before the others showed it to be worth trying.
  course.Run(course.Run(recipes));
  return course.TakeRuns();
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
