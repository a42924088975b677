#include "induction/search.h"

#include <bit>

#include "induction/descent.h"
#include "induction/proposals.h"
#include "induction/stepwise.h"
#include "induction/tilts.h"

namespace rbfnet {
namespace {

constexpr double kGrowth = 0.55;       // A round adds this many rules for each that there is.
constexpr double kLossPerRow = 0.003;  // In nats: what a round may lose, to leave a local minimum.
constexpr double kSpareRounds = 0.65;  // The share of the rounds over which the spare rules go.
constexpr Index kMostAdded = 10;
constexpr int kMostStalls = 10;
constexpr int kRoundsPerWeeding = 6;

class Search {
 public:
  Search(const Objective& objective, RuleLimits limits) : objective_(objective), limits_(limits) {}

  void Seed(const Draft& seeds) {
    if (seeds.empty()) return;
    const Index most = limits_.rules + limits_.spare;
    current_ =
        Descend(objective_, WithBestRules(objective_, current_.draft, seeds, most, limits_.outputs),
                2 * limits_.steps + 1);
  }

  // Whether it lowered the cost by much.
  bool Round(Index most, Random& random) {
    const Index count = std::clamp<Index>(kGrowth * current_.rules(), 2, kMostAdded);
    Expansion larger = WithBestRules(objective_, current_.draft,
                                     ProposeRules(objective_, current_, limits_.columns, random),
                                     count, limits_.outputs);
    if (larger.rules() == current_.rules() && current_.rules() <= most) return false;
    Expansion trial = Trimmed(Descend(objective_, std::move(larger), limits_.steps), most);
    const double gain = current_.cost - trial.cost;
    if (gain > -kLossPerRow * objective_.rows() || current_.rules() > most)
      current_ = std::move(trial);
    Remember();
    return gain > 1;
  }

  void DropIdleClauses() {
    const std::optional<Draft> shorter = WithoutIdleClauses(objective_, current_.draft);
    if (!shorter) return;
    KeepIfBetter(Descend(objective_, objective_.Expand(*shorter), limits_.steps));
  }

  void Tilt() { KeepIfBetter(WithTilts(objective_, current_.draft, limits_.steps)); }

  Draft Finish() {
    current_ = Trimmed(std::move(current_), limits_.rules);
    Remember();
    current_ = Descend(objective_, best_, 2 * Square(limits_.steps));
    DropIdleClauses();
    return Trimmed(std::move(current_), limits_.rules).draft;
  }

 private:
  Expansion Trimmed(Expansion at, Index most) const {
    Draft smaller = WithoutWorstRules(objective_, at, most);
    if (smaller.size() == at.draft.size()) return at;
    return Descend(objective_, objective_.Expand(std::move(smaller)), limits_.steps);
  }

  void KeepIfBetter(Expansion trial) {
    if (trial.cost < current_.cost) current_ = std::move(trial);
    Remember();
  }

  void Remember() {
    if (current_.rules() <= limits_.rules && current_.cost < best_.cost) best_ = current_;
  }

  const Objective& objective_;
  RuleLimits limits_;
  Expansion current_ = Descend(objective_, objective_.Expand(objective_.StartingValue()), 5);
  Expansion best_ = current_;
};

}  // namespace

Draft SearchRules(const Objective& objective, const Draft& seeds, RuleLimits limits, int rounds,
                  Random& random) {
  Search search(objective, limits);
  search.Seed(seeds);
  for (int round = 0, stalls = 0; round < rounds && stalls < kMostStalls; ++round) {
    if (objective.context().OutOfTime()) break;
    const double left = std::max(0.0, 1 - round / (kSpareRounds * rounds));
    const Index spare = std::lround(left * limits.spare);
    stalls = search.Round(limits.rules + spare, random) || spare > 0 ? 0 : stalls + 1;
    // Mostly early, before straight clauses have built a staircase in the place of a tilted one.
    if (limits.tilts && std::has_single_bit(round + 1U)) search.Tilt();
    if (round % kRoundsPerWeeding == 2) search.DropIdleClauses();
  }
  return search.Finish();
}

}  // namespace rbfnet
