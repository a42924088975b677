#include <ranges>

#include "induction/descent.h"
#include "network/rounding.h"
#include "tests/support/reference.h"

namespace rbfnet::testing {
namespace {

using enum Clause::Kind;

InputMap LoanColumns() {
  return {{{.name = "income", .flags_empty = true, .fill = 110, .shift = 110, .scale = 40},
           {.name = "job",
            .kind = ColumnKind::kCategory,
            .levels = {"a", "b", "c"},
            .flags_empty = true},
           {.name = "angle", .periods = {360}, .wraps = true},
           {.name = "age", .shift = 1000, .scale = 3},
           {.name = "term", .shift = -5, .scale = 0.1}},
          true};
}

Sample Loans(const InputMap& map, Index rows, Index outputs, Random& random) {
  Matrix raw;
  for (Index i = 0; i < rows; ++i)
    raw.Append(AsRow(Vector{i % 7 == 0 ? kNaN : 110 + 40 * random.Normal(),
                            i % 5 == 0 ? kNaN : random.Below(4) - 1.0, 720 * random.Uniform(),
                            1000 + 3 * random.Normal(), -5 + 0.1 * random.Normal()}));
  Sample sample = RandomSample(random, rows, 1, outputs);
  sample.inputs = map.Encode(raw);
  return sample;
}

std::vector<Clause> EveryKindOfClause() {
  return {{0, kBelow, 90, 25, true},
          {.column = 1, .kind = kNoneOf, .levels = {0, 2}},
          {.column = 2, .kind = kNear, .threshold = 70, .width = 30, .period = 360, .phase = 285},
          {.column = 3, .kind = kAbove, .threshold = 950, .width = 4, .tilts = {{4, 10}}},
          {0, kAbove, 120, 50},
          {.column = 1, .kind = kOneOf, .if_empty = true, .levels = {1}},
          {.column = 0, .kind = kNoneOf}};
}

TEST(Clause, SurvivesAsAGateAndRoundsOnce) {
  const InputMap map = LoanColumns();
  for (const Clause& clause : EveryKindOfClause()) {
    const Clause back = Rounded(map, ClauseOf(map, GateOf(map, clause)));
    EXPECT_EQ(
        std::tie(back.column, back.kind, back.if_empty, back.levels, back.threshold, back.width),
        std::tie(clause.column, clause.kind, clause.if_empty, clause.levels, clause.threshold,
                 clause.width));
    EXPECT_NEAR(back.phase, clause.phase, 1e-9);
    EXPECT_EQ(back.tilts.size(), clause.tilts.size());
  }
}

// The search's float32 terms, beside differences of the loss of the network that a draft stands
// for.
TEST(Objective, PullsAreTheSlopesOfTheLoss) {
  Random random(1);
  const Context context;
  const InputMap map = LoanColumns();
  const Sample rows = Loans(map, 2500, 1, random);
  const Objective objective({context, SquaredLoss()}, map, rows, std::vector<int>(5), {2, 3, 1});
  const std::vector<Clause> clauses = EveryKindOfClause();
  Draft draft = {{{}, {0.3}, {0}},
                 {{clauses[0], clauses[1], clauses[2]}, {1.5}, {0}},
                 {{clauses[3], clauses[4], clauses[5]}, {-2}, {0}},
                 {{clauses[6]}, {0.5}, {0}}};
  const Expansion at = objective.Expand(draft);

  const auto cost_after = [&](Index j, const std::function<void(DraftRule&)>& change) {
    double total = 0;
    Draft changed = draft;
    change(changed[j]);
    for (Index i = 0; i < rows.rows(); ++i) {
      double y = 0;
      for (const DraftRule& rule : changed) {
        double firing = 1;
        for (const Clause& clause : rule.clauses) firing *= GateOf(map, clause)(rows.inputs.Row(i));
        y += firing * rule.weights[0];
      }
      total += rows.weights[i] * Square(y - rows.targets(i, 0));
    }
    return SquaredLoss().LikelihoodOf(total, rows.rows()).value;
  };
  Vector slopes;
  const auto differentiate = [&](Index j, double weight,
                                 const std::function<void(DraftRule&, double)>& move) {
    double step = 0;
    slopes.push_back(-Difference(step, [&] {
      return cost_after(j, [&](DraftRule& rule) { move(rule, step); });
    }) / weight);
  };
  for (const auto& [j, rule] : std::views::enumerate(draft)) {
    differentiate(j, 1, [](DraftRule& moved, double step) { moved.weights[0] += step; });
    for (const auto& [c, clause] : std::views::enumerate(rule.clauses)) {
      if (!clause.soft()) continue;
      const auto [center, slope] = clause.cut();
      differentiate(j, rule.weights[0], [&](DraftRule& moved, double step) {
        moved.clauses[c].SetCut({center - step / slope, slope});
      });
      differentiate(j, rule.weights[0], [&](DraftRule& moved, double step) {
        moved.clauses[c].SetCut({center, slope * std::exp(step)});
      });
      if (clause.tilts.empty()) continue;
      const Feature& other = objective.features().Of(clause.tilts[0]);
      differentiate(j, rule.weights[0], [&](DraftRule& moved, double step) {
        moved.clauses[c].tilts[0].factor += step / (slope * other.spread);
        moved.clauses[c].threshold += other.origin * step / (slope * other.spread);
      });
    }
  }
  EXPECT_TRUE(Close(at.pulls, AsRow(slopes), 1e-4));
  EXPECT_LT(Descend(objective, at, 3).cost, at.cost - 100);
}

TEST(Objective, AdmittingACandidateIsAsGoodAsAnotherPass) {
  Random random(2);
  const Context context;
  const InputMap map = LoanColumns();
  const Sample rows = Loans(map, 300, 2, random);
  const Objective objective({context, SquaredLoss()}, map, rows, std::vector<int>(5), {2, 3, 1});
  const std::vector<Clause> clauses = EveryKindOfClause();
  Draft draft = {{{}, {0, 0}, {0, 1}}, {{clauses[0]}, {1, -1}, {0, 1}}};
  const Draft candidates = {{{clauses[2]}}, {{clauses[1], clauses[6]}, {0, 0}, {1}}};
  const Expansion admitted = objective.Admitted(objective.Expand(draft, candidates),
                                                {candidates[1]}, std::vector<Index>{1});
  draft.push_back(candidates[1]);
  const Expansion expanded = objective.Expand(draft);
  EXPECT_NEAR(admitted.cost, expanded.cost, 1e-9);
  EXPECT_TRUE(Close(admitted.gram, expanded.gram, 1e-6));
  EXPECT_TRUE(Close(admitted.pulls, expanded.pulls, 1e-6));
}

}  // namespace
}  // namespace rbfnet::testing
