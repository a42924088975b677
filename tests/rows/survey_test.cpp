#include "rows/survey.h"

#include "optimize/weights.h"
#include "solvers/solve.h"
#include "tests/support/reference.h"

namespace rbfnet::testing {
namespace {

TEST(Survey, DoesNotDependOnHowTheRowsAreSplit) {
  Random random(1);
  Sample rows = RandomSample(random, 5000, 3, 1);
  for (Index i = 0; i < rows.rows(); ++i) rows.targets(i, 0) = i < 4990 ? i % 2 : 2;
  rows.Append(rows.Head(1000));
  const SurveyPlan plan{.most_rows = 200, .most_values = 1e6, .stratify = true};
  const auto survey = [&](Index size) {
    const Batches batches = [&](const auto& visit) {
      ForEachPiece(rows.rows(), size, [&](Index first, Index count) {
        visit({Table::Borrow(rows.inputs.Rows(first, count)),
               Table::Borrow(rows.targets.Rows(first, count)),
               std::span(rows.weights).subspan(first, count)});
      });
    };
    return Survey::Of(Context({.threads = 3}), batches, plan);
  };

  const Survey whole = survey(6000);
  const Matrix labels = GatherRows(whole.sample.targets);
  EXPECT_EQ(std::ranges::count(labels.flat(), 2.0), 10);
  for (const Index size : {7, 333}) {
    const Survey split = survey(size);
    EXPECT_EQ(GatherRows(split.sample.inputs), GatherRows(whole.sample.inputs));
    Vector weights;
    Vector expected;
    EXPECT_TRUE(Close(AsRow(split.Representative(plan, weights).weights),
                      AsRow(whole.Representative(plan, expected).weights), 1e-12));
    const Moments moments = ColumnMoments(rows.inputs, rows.weights)[1];
    EXPECT_NEAR(split.moments[1].mean, moments.mean, 1e-13);
    EXPECT_NEAR(split.moments[1].deviation, moments.deviation, 1e-13);
  }
}

TEST(StepWeights, TakesASamplesWeightsMostOfTheWayToThoseOfAllTheRows) {
  const Context context;
  const Training training{context, CrossEntropy()};
  Random random(2);
  Sample rows = RandomSample(random, 8000, 2, 2);
  for (Index i = 0; i < rows.rows(); ++i) {
    rows.targets(i, 0) = rows.inputs(i, 0) + 0.6 * random.Normal() > 0 ? 1 : 0;
    rows.targets(i, 1) = 1 - rows.targets(i, 0);
  }
  const Units units{RandomMatrix(random, 12, 2), Matrix(12, 2, 0.6)};
  const auto solved = [&](const Sample& some) {
    return Network(
        units,
        SolveWeights(training, units, Population::Of(SampleRows(some)), {.alpha = 0.01}).weights);
  };
  const auto excess = [&](const Network& network) {
    return training.MeanLoss(network, rows) - training.MeanLoss(solved(rows), rows);
  };
  const Network rough = solved(rows.Head(600));
  EXPECT_LT(excess(StepWeights(training, rough, Population::Of(SampleRows(rows)))),
            excess(rough) / 5);
}

}  // namespace
}  // namespace rbfnet::testing
