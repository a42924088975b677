#include "growth/choice.h"

#include <ranges>

#include "core/format.h"
#include "growth/blend.h"
#include "growth/race.h"
#include "network/surgery.h"

namespace rbfnet {
namespace {

// The mean of the folds' networks beats what each does on its own fold, which is all that
// validation sees.
constexpr double kAveragingGain = 1.05;

constexpr double kSmallestShare = 0.04;

using Stages = std::vector<const GrownStage*>;

class Jury {
 public:
  Jury(const Contest& contest, std::span<const RecipeRun> runs, std::span<const Index> judges)
      : training_(contest.training),
        runs_(runs),
        judges_(judges),
        held_(contest.folds.held.Take(judges)),
        winner_(Winner(runs, judges)) {
    for (const RecipeRun& run : runs) {
      const GrownStage& stage = run.Best(judges);
      if (stage.recipe.baseline &&
          (baseline_ == nullptr || LossOn(stage, judges) < LossOn(*baseline_, judges)))
        baseline_ = &stage;
    }
  }

  Choice Single() const {
    const bool keeps = winner_.meets_target || BeatsBaseline(Take(winner_.row_losses, judges_));
    const GrownStage* const stage = keeps ? &winner_ : baseline_;
    const Blend calibrated = BlendOf({stage});
    return {
        {{stage, calibrated.factors[0]}}, false, Sum(calibrated.row_losses) / Sum(held_.weights)};
  }

  std::optional<Choice> Blended() const {
    Stages plain;
    for (const RecipeRun& run : runs_) {
      const GrownStage& stage = run.Best(judges_);
      if (stage.recipe.plain() && (!stage.recipe.baseline || &stage == baseline_))
        plain.push_back(&stage);
    }
    if (winner_.meets_target ||
        std::ranges::all_of(plain, [](auto* stage) { return stage->recipe.baseline; }))
      return {};
    Blend blend = BlendOf(plain);
    if (Sum(blend.row_losses) > kAveragingGain * LossOn(winner_, judges_) ||
        !BeatsBaseline(blend.row_losses))
      return {};

    const double total = Sum(blend.factors);
    for (double& factor : blend.factors) factor = factor < kSmallestShare * total ? 0 : factor;
    Choice choice{{}, true, Sum(blend.row_losses) / Sum(held_.weights)};
    for (const Index c : LargestFirst(blend.factors)) {
      if (blend.factors[c] > 0)
        choice.members.push_back({plain[c], total * (blend.factors[c] / Sum(blend.factors))});
    }
    return choice;
  }

 private:
  Blend BlendOf(const Stages& stages) const {
    std::vector<Matrix> outputs;
    for (const GrownStage* stage : stages) outputs.push_back(TakeRows(stage->held_out, judges_));
    return BlendOutputs(training_, std::vector<MatrixView>(outputs.begin(), outputs.end()), held_);
  }

  bool BeatsBaseline(std::span<const double> losses) const {
    return baseline_ == nullptr ||
           GainsMoreThanLuck(Take(baseline_->row_losses, judges_), losses, held_);
  }

  const Training& training_;
  std::span<const RecipeRun> runs_;
  std::span<const Index> judges_;
  Sample held_;
  const GrownStage& winner_;
  const GrownStage* baseline_ = nullptr;  // The best of them, if any ran.
};

}  // namespace

Choice Choice::Of(const Contest& contest, std::span<const RecipeRun> runs,
                  std::span<const Index> judges, bool may_blend) {
  const Jury jury(contest, runs, judges);
  const std::optional<Choice> blend = may_blend ? jury.Blended() : std::nullopt;
  return blend ? *blend : jury.Single();
}

double Choice::ShareOf(const GrownStage& stage) const {
  const auto member = std::ranges::find(members, &stage, &Member::stage);
  if (member == members.end()) return 0;
  return member->factor / std::ranges::fold_left(members | std::views::transform(&Member::factor),
                                                 0.0, std::plus<>());
}

Network Choice::Average(std::span<const Index> folds) const {
  std::vector<Network> networks;
  Vector factors;
  for (const auto& [stage, factor] : members) {
    for (const Index f : folds) networks.push_back(stage->of_folds[f].network);
    factors.resize(networks.size(), factor / folds.size());
  }
  return networks.size() == 1 ? Scaled(networks[0], factors[0]) : SumNetworks(networks, factors);
}

std::string Choice::Describe() const {
  if (!blended) return members[0].stage->recipe.description;
  std::vector<std::string> shares;
  shares.reserve(members.size());
  for (const auto& [stage, factor] : members)
    shares.push_back(Format("{} ({:.0f}%)", stage->recipe.description, 100 * ShareOf(*stage)));
  return "a blend of " + Join(shares, ", ");
}

}  // namespace rbfnet
