#include "induction/induction.h"

#include <ranges>

#include "core/format.h"
#include "core/machine.h"
#include "growth/blend.h"
#include "induction/descent.h"
#include "induction/free_spikes.h"
#include "induction/rule_set.h"
#include "induction/trend_line.h"
#include "network/surgery.h"
#include "rbfnet/loss/errors.h"

namespace rbfnet {
namespace {

constexpr Index kSearchRows = 5000;
constexpr Index kFoldSearchRows = 3000;
constexpr Index kMostTrainingRows = 200'000;

// The rounds of a search: for a member of an average; for all of a readable fit's folds together,
// and for any one of them; and for its last search, which starts from their rules.
constexpr int kMemberRounds = 20;
constexpr int kRoundsOfFolds = 54;
constexpr int kMostFoldRounds = 32;
constexpr int kLastRounds = 44;

class Induction {
 public:
  Induction(const Context& context, const TrainingRows& source, const FitOptions& options)
      : context_(context),
        loss_(MakeLoss(source.outputs().classifies() ? LossChoice{LossKind::kCrossEntropy}
                                                     : source.outputs().loss)),
        training_{context, *loss_},
        options_(options),
        map_(source.input_map()),
        outputs_(source.outputs()),
        rules_(map_, source.outputs(), options),
        sample_(GrowthSample::Of(training_, source, options)) {
    outputs_.link = loss_->link();
    // Each fold takes a whole search. Unless it joins an average, it is only there to state the
    // error.
    const Index enough =
        std::clamp(sample_.rows.rows() * 2 / 5, kEnoughHeldRows / 2, kEnoughHeldRows);
    if (!averages_) sample_.folds = Folds::Of(sample_.rows, loss_->of_classes(), enough);
  }

  Trained Run() {
    const double start = Now();
    CrossFit fit = Rules();
    Record("rules", fit, start, 1);
    if (folds_.count() > 0 && !context_.OutOfTime()) {
      const double searched = Now();
      const CrossFit linear = Linear();
      const double share = averages_ ? BlendWith(linear, fit) : 0;
      Record("linear", linear, searched, share);
    }
    if (averages_) fit.network = MostUsefulFirst(fit.network);
    if (averages_ && loss_->quadratic() && options_.warp != false) {
      if (const auto spikes = AddFreeSpikes(training_, sample_, map_, outputs_, rules_.trends(),
                                            options_.seed, fit))
        summary_.candidates.push_back(
            {spikes->name, spikes->units, spikes->validation_error, spikes->seconds});
    }
    sample_.WeighClasses();
    summary_.method = rules_.readable() ? "readable rules" : "monotonic rules";
    if (const Index spikes = fit.network.spikes().count(); spikes > 0)
      summary_.method += Format("; then {} spikes on the free columns", spikes);
    return {Validate(context_, fit, folds_), loss_->link(), std::move(summary_)};
  }

 private:
  // The search looks at some of the rows, and then its rules are trained on the rest too. Stream 0
  // is the last search, and the others are the folds.
  Network Search(const Sample& rows, const Draft& seeds, int rounds, Index stream,
                 Draft& found) const {
    Random random(options_.seed, stream);
    const Sample some = rows.Head(stream == 0 ? kSearchRows : kFoldSearchRows);
    const Objective objective = rules_.ObjectiveOn(training_, some);
    found = SearchRules(objective, seeds, rules_.limits(), rounds, random);
    if (rows.rows() == some.rows() || context_.OutOfTime())
      return rules_.NetworkOf(objective, found, sample_.class_factors);
    const Sample more = rows.Head(kMostTrainingRows);
    const Objective whole = rules_.ObjectiveOn(training_, more);
    return rules_.NetworkOf(whole, Descend(whole, whole.Expand(found), 6).draft,
                            sample_.class_factors);
  }

  CrossFit Rules() const {
    std::vector<Draft> drafts(folds_.count());
    std::vector<std::unique_ptr<Network>> twins(folds_.count());
    context_.Progress("searching for rules", 0);
    {
      const Context::TimeLimit limit(context_, 0.6 * context_.SecondsLeft());
      const int share = kRoundsOfFolds / std::clamp<int>(folds_.count(), 1, 3);
      const int rounds = averages_ ? kMemberRounds : std::min(kMostFoldRounds, share);
      context_.ParallelFor(folds_.count(), [&](Index f) {
        twins[f] =
            std::make_unique<Network>(Search(folds_.training[f], {}, rounds, 1 + f, drafts[f]));
      });
    }
    context_.Progress("searching for rules", 0.6);
    // The last search starts from the folds' rules, unless it is to differ from them in an average.
    Draft seeds;
    for (const Draft& draft : averages_ ? std::vector<Draft>() : drafts)
      seeds.insert(seeds.end(), draft.begin() + 1, draft.end());
    Draft found;
    CrossFit fit{Search(sample_.rows, seeds, averages_ ? kMemberRounds : kLastRounds, 0, found)};
    std::vector members = {fit.network};
    for (const HeldPart part : folds_.parts) {
      fit.twins.push_back({part, *twins[part.fold]});
      if (averages_ && !sample_.rows.in_time) members.push_back(*twins[part.fold]);
    }
    if (members.size() > 1)
      fit.network = SumNetworks(members, Vector(members.size(), 1.0 / members.size()));
    return fit;
  }

  CrossFit Linear() const {
    const auto line = [&](const Sample& rows) {
      return FitTrendLine(training_, sample_, rows, map_, rules_.trends());
    };
    CrossFit fit{line(sample_.rows)};
    fit.AddTwins(context_, folds_.parts,
                 [&](HeldPart part) { return line(folds_.training[part.fold]); });
    return fit;
  }

  // Sigmoids need many rows to learn that something is straight. Returns the other's share.
  double BlendWith(const CrossFit& other, CrossFit& fit) {
    if (other.twins.size() < fit.twins.size()) return 0;
    const HeldOut held = Validate(context_, fit, folds_).held_out();
    const Matrix others = Validate(context_, other, folds_).held_out().outputs;
    const Vector factors =
        BlendOutputs(training_, std::vector<MatrixView>{held.outputs, others}, held.rows).factors;
    fit.network = SumNetworks(std::vector{fit.network, other.network}, factors);
    for (std::size_t n = 0; n < fit.twins.size(); ++n)
      fit.twins[n].network =
          SumNetworks(std::vector{fit.twins[n].network, other.twins[n].network}, factors);
    summary_.candidates[0].share = factors[0] / Sum(factors);
    return factors[1] / Sum(factors);
  }

  Network MostUsefulFirst(const Network& network) const {
    std::vector<Index> order =
        LargestFirst(Utilities(context_, network, sample_.rows.Head(kHeldOutRows)));
    const auto idle = [&](Index j) { return j != order[0] && network.units().gates[j].empty(); };
    return TakeUnits(network,
                     std::vector(std::from_range, order | std::views::filter(std::not_fn(idle))));
  }

  void Record(std::string name, const CrossFit& fit, double start, double share) {
    const auto [held, values] = Validate(context_, fit, folds_).held_out();
    summary_.candidates.push_back(
        {std::move(name), fit.network.unit_count(),
         held.rows() > 0 ? ErrorInUserUnits(outputs_, values, held) : kNaN, Now() - start, share});
  }

  const Context& context_;
  std::unique_ptr<const Loss> loss_;
  Training training_;
  const FitOptions& options_;
  const InputMap& map_;
  Outputs outputs_;
  RuleSet rules_;
  GrowthSample sample_;
  const Folds& folds_ = sample_.folds;
  bool averages_ = !rules_.readable() && !options_.unit_count;  // Its size does not matter.
  Summary summary_;
};

}  // namespace

Trained InduceRules(const Context& context, const TrainingRows& rows, const FitOptions& options) {
  return Induction(context, rows, options).Run();
}

}  // namespace rbfnet
