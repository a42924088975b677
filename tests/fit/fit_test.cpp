#include <thread>

#include "tests/support/reference.h"

namespace rbfnet::testing {
namespace {

constexpr std::array kPlacements = {Placement::kSample, Placement::kKMeans, Placement::kLbg,
                                    Placement::kLbgU,   Placement::kOls,    Placement::kGas,
                                    Placement::kGrow};

// Its file, but for how long each recipe took.
std::string Untimed(const Model& model) {
  Summary summary = model.summary();
  for (Candidate& candidate : summary.candidates) candidate.seconds = 0;
  return Serialize({model.encoder(), model.network(), model.outputs(), summary, model.profile()});
}

TEST(Fit, EveryPlacementLearnsAndIgnoresThreadsAndRowOrder) {
  Random random(1);
  const Sample sample = RandomSample(random, 4200, 3, 2);
  const Sample fresh = RandomSample(random, 200, 3, 2, 0);
  std::vector<Index> order = Iota(sample.rows());
  random.Shuffle(order);
  const Sample shuffled = sample.Take(order);
  for (const Placement placement : kPlacements) {
    SCOPED_TRACE(static_cast<int>(placement));
    const FitOptions options{.unit_count = placement == Placement::kGrow ? 8 : 40,
                             .centers = placement};
    const Model one =
        Fit(sample.inputs, sample.targets, options, sample.weights, Context({.threads = 1})).model;
    const Model three =
        Fit(shuffled.inputs, shuffled.targets, options, shuffled.weights, Context({.threads = 3}))
            .model;
    EXPECT_EQ(Untimed(one), Untimed(three));
    EXPECT_LT(ErrorOf(one.Predict(fresh.inputs), fresh.targets, fresh.weights, false), 0.12);
  }
}

TEST(Fit, ManyThreadsMayShareAModel) {
  Random random(2);
  const Sample sample = RandomSample(random, 3000, 4, 1);
  const Model model =
      Fit(sample.inputs, sample.targets, {.centers = Placement::kSample, .widths = 1.0}).model;
  std::vector<Matrix> results(4);
  {
    std::vector<std::jthread> threads;
    threads.reserve(results.size());
    for (Matrix& result : results)
      threads.emplace_back([&] { result = model.Predict(sample.inputs); });
  }
  for (const Matrix& result : results) EXPECT_EQ(result, model.Predict(sample.inputs));
}

TEST(Fit, RefusesBeforeItAllocatesTooMuch) {
  Random random(3);
  const Sample sample = RandomSample(random, 5000, 2, 1);
  EXPECT_THROW((void)Fit(sample.inputs, sample.targets, {.centers = Placement::kAll}, {},
                         Context({.memory = 1e8})),
               TooLarge);
}

TEST(Fit, Float32AgreesWithFloat64OnAnyNumberOfRows) {
  Random random(5);
  const Sample rows = RandomSample(random, 333, 6, 2);
  const Model model =
      Fit(rows.inputs, rows.targets,
          {.unit_count = 70, .centers = Placement::kSample, .widths = 1.5, .alpha = 1.0})
          .model;
  const Context context({.threads = 2});
  for (const Index count : {1, 33, 65, 333}) {
    const MatrixView some = rows.inputs.Rows(0, count);
    const Matrix rounded = model.Predict(some, context, Precision::kFloat32);
    EXPECT_NE(rounded, model.Predict(some));
    EXPECT_TRUE(Close(rounded, model.Predict(some), 2e-6));
  }
}

TEST(Fit, SparseUnitsFindOneInputAmongMany) {
  Random random(6);
  const Matrix inputs = RandomMatrix(random, 80, 400);
  Matrix targets(80, 1);
  for (Index i = 0; i < targets.rows(); ++i) targets(i, 0) = std::abs(inputs(i, 399));
  EXPECT_EQ(ArgMax(Fit(inputs, targets, {.recipes = {"sparse"}}).model.profile().importances), 399);
}

}  // namespace
}  // namespace rbfnet::testing
