#include "solvers/conjugate.h"
#include "solvers/orthogonal.h"
#include "tests/support/reference.h"

namespace rbfnet::testing {
namespace {

// At the minimum, each feature's weighted correlation with the errors is alpha times its weight.
void ExpectStationary(const Units& units, const Sample& sample, const SolveResult& solved,
                      bool intercept, double tolerance) {
  const Matrix h = ReferenceActivations(units, sample.inputs);
  const Matrix y = ReferencePredict(Network(units, solved.weights), sample.inputs);
  Matrix gradient = solved.weights.constants;
  Scale(gradient.flat(), solved.alpha);
  Matrix by_intercept(1, y.cols());
  for (Index i = 0; i < y.rows(); ++i) {
    for (Index o = 0; o < y.cols(); ++o) {
      const double error = sample.weights[i] * (y(i, o) - sample.targets(i, o));
      by_intercept(0, o) += error;
      for (Index j = 0; j < h.cols(); ++j) gradient(j, o) += error * h(i, j);
    }
  }
  EXPECT_TRUE(Close(gradient, Matrix(h.cols(), y.cols()), tolerance));
  EXPECT_TRUE(Close(intercept ? by_intercept.view() : AsRow(solved.weights.intercept),
                    Matrix(1, y.cols()), tolerance));
}

Units NarrowUnits(Random& random, Index count, Index inputs) {
  return {RandomMatrix(random, count, inputs), Matrix(count, inputs, 0.4)};
}

TEST(OutputWeights, EveryPathFindsTheMinimum) {
  const Context context;
  Random random(1);
  for (const Index rows : {90, 9001}) {
    const Sample sample = RandomSample(random, rows, 3, 2);
    const Units units = NarrowUnits(random, 21, 3);
    for (const bool intercept : {false, true}) {
      for (const std::optional<double> alpha :
           std::vector<std::optional<double>>{0, 1e-14, 0.3, {}}) {
        for (const Solver solver :
             {Solver::kDirect, Solver::kConjugateGradient, Solver::kGradient}) {
          ExpectStationary(
              units, sample,
              SolveOutputWeights(context, units, SampleRows(sample), {{intercept}, alpha, solver}),
              intercept, 1e-6);
        }
      }
    }
  }
}

TEST(OutputWeights, ManyUnitsShareOneMatrixAmongTheThreads) {
  Random random(2);
  const Sample sample = RandomSample(random, 500, 6, 1);
  const Units units = NarrowUnits(random, 2050, 6);
  ExpectStationary(units, sample, SolveOutputWeights(Context(), units, SampleRows(sample)), true,
                   1e-8);
}

TEST(OutputWeights, ConjugateGradientsReachTheMinimumFromEitherPreconditioner) {
  const Context context({.threads = 3});
  Random random(7);
  const Sample sample = RandomSample(random, 5000, 4, 2);
  const Units units{Matrix(sample.inputs.Rows(0, 100)), Matrix(100, 4, 0.5)};
  const SampleRows rows(sample);
  for (const bool intercept : {false, true}) {
    for (const Index sample_rows : {0, 400}) {
      const SummedSolution solved =
          SolveConjugate(context, {units, {intercept}}, Population::Of(rows), 0.1, {sample_rows})
              .solution;
      ExpectStationary(units, sample, solved, intercept, 1e-6);
    }
  }
}

TEST(OutputWeights, TwinUnitsShareTheirWeightEquallyAtZeroRidge) {
  Random random(3);
  const Sample sample = RandomSample(random, 60, 2, 1);
  Units units = NarrowUnits(random, 6, 2);
  Copy(units.centers.Rows(0, 1), units.centers.Rows(5, 1));
  const SolveResult solved = SolveOutputWeights(Context(), units, SampleRows(sample), {.alpha = 0});
  ExpectStationary(units, sample, solved, true, 1e-10);
  EXPECT_NEAR(solved.weights.constants(0, 0), solved.weights.constants(5, 0), 1e-10);
}

TEST(OutputWeights, LeaveOneOutEqualsRefits) {
  const Context context;
  Random random(4);
  const Sample sample = RandomSample(random, 40, 2, 2);
  const Units units = NarrowUnits(random, 4, 2);
  for (const std::optional<double> alpha : std::vector<std::optional<double>>{0, 0.1, {}}) {
    const Terms terms{true, true, true};
    const SolveResult solved =
        SolveOutputWeights(context, units, SampleRows(sample), {terms, alpha});
    for (Index i = 0; i < sample.rows(); ++i) {
      std::vector<Index> others = Iota(sample.rows());
      others.erase(others.begin() + i);
      const Sample rest = sample.Take(others);
      const Network refit(
          units,
          SolveOutputWeights(context, units, SampleRows(rest), {terms, solved.alpha}).weights);
      EXPECT_TRUE(Close(solved.held_out.Rows(i, 1),
                        refit.Predict(context, sample.inputs.Rows(i, 1)), 1e-7));
    }
  }
}

TEST(OrthogonalSelection, EachStepIsTheBestOfAllRefits) {
  const Context context;
  Random random(5);
  const Sample sample = RandomSample(random, 80, 2, 2);
  const Units candidates = NarrowUnits(random, 25, 2);
  const auto refit = [&](const std::vector<Index>& chosen) {
    const Units units{TakeRows(candidates.centers, chosen), TakeRows(candidates.widths, chosen)};
    return Network(units,
                   SolveOutputWeights(context, units, SampleRows(sample), {.alpha = 0}).weights);
  };
  OrthogonalSelection selection(context, candidates, sample, true, 0);
  for (int step = 0; step < 6; ++step) {
    Vector errors;
    for (Index j = 0; j < candidates.count(); ++j) {
      std::vector<Index> chosen = selection.taken();
      chosen.push_back(j);
      errors.push_back(ErrorOf(refit(chosen).Predict(context, sample.inputs), sample.targets,
                               sample.weights, false));
    }
    ASSERT_TRUE(selection.Step());
    EXPECT_EQ(selection.taken().back(), ArgMin(errors));
  }
  EXPECT_TRUE(
      Close(selection.Solve().constants, refit(selection.taken()).weights().constants, 1e-9));
}

}  // namespace
}  // namespace rbfnet::testing
