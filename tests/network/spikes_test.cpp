#include "kernels/kernels.h"
#include "linalg/dense.h"
#include "network/spike_covariance.h"
#include "optimize/patch_cost.h"
#include "optimize/spike_tuning.h"
#include "rbfnet/network/gradient.h"
#include "rbfnet/table/input_map.h"
#include "tests/support/reference.h"

namespace rbfnet::testing {
namespace {

constexpr Index kCodeInput = 1;

Matrix WithCodes(Matrix points, Random& random) {
  for (Index i = 0; i < points.rows(); ++i) points(i, kCodeInput) = random.Below(4) / kCodeScale;
  return points;
}

SpikeShape RandomShape(Random& random, double most_rate) {
  SpikeShape shape{RandomMatrix(random, 2, 4, 0, most_rate), {2, 0.5}, {kCodeInput}};
  shape.rates(0, 2) = 0;
  return shape;
}

Matrix ReferenceSpikes(const SpikeShape& shape, MatrixView points, MatrixView centers) {
  Matrix values(points.rows(), centers.rows());
  for (Index i = 0; i < points.rows(); ++i) {
    for (Index j = 0; j < centers.rows(); ++j) {
      for (Index s = 0; s < shape.scales(); ++s) {
        double distance = 0;
        for (Index k = 0; k < points.cols(); ++k) {
          const double gap = std::abs(points(i, k) - centers(j, k));
          distance += shape.rates(s, k) * (k == kCodeInput && gap > 0 ? 1 : gap);
        }
        values(i, j) += shape.heights[s] * std::exp(-distance);
      }
    }
  }
  return values;
}

TEST(Spikes, MatchTheirFormulaInsideAndBeyondTheCentres) {
  Random random(1);
  for (const double most_rate : {0.01, 3.0, 95.0}) {
    const Network smooth = RandomNetwork(random, 3, 4, 2, Basis::kGaussian, true);
    const Spikes spikes{RandomShape(random, most_rate),
                        WithCodes(RandomMatrix(random, 70, 4), random),
                        RandomMatrix(random, 70, 2)};
    const Network network(smooth.units(), smooth.weights(), spikes);
    Matrix points = WithCodes(RandomMatrix(random, 21, 4, -1.5, 1.5), random);
    points.Append(spikes.centers);
    Matrix expected = ReferencePredict(smooth, points);
    linalg::AddProduct(ReferenceSpikes(spikes.shape, points, spikes.centers), spikes.weights,
                       expected);
    EXPECT_TRUE(Close(network.Predict(Context(), points), expected, 1e-12));

    Matrix analytic(1, 8);
    Matrix numeric(1, 8);
    for (Index i = 0; i < 21; ++i) {
      InputGradient{network}(points.Rows(i, 1), analytic);
      for (Index n = 0; n < 8; ++n) {
        const Network& varied = n % 4 == kCodeInput ? smooth : network;
        numeric(0, n) = Difference(points(i, n % 4), [&] {
          return varied.Predict(Context(), points.Rows(i, 1))(0, n / 4);
        });
      }
      EXPECT_TRUE(Close(analytic, numeric, 1e-5));
    }
  }
}

TEST(Spikes, CostGradientMatchesDifferencesInBothPrecisions) {
  Random random(2);
  Sample patch = RandomSample(random, 70, 4, 2);
  patch.inputs = WithCodes(patch.inputs, random);
  const SpikeSearch search(4, {0, kCodeInput, 3}, {kCodeInput});
  Vector point = search.Start(random);
  Vector numeric(point.size());
  for (std::size_t n = 0; n < point.size(); ++n)
    numeric[n] = Difference(
        point[n], [&] { return search.CostAt(point, patch, 0.3, Arithmetic::kDouble).value; },
        1e-5);
  EXPECT_TRUE(Close(AsRow(search.CostAt(point, patch, 0.3, Arithmetic::kDouble).gradient),
                    AsRow(numeric), 1e-6));
  EXPECT_TRUE(Close(AsRow(search.CostAt(point, patch, 0.3, Arithmetic::kSingle).gradient),
                    AsRow(numeric), 1e-3));
}

TEST(Spikes, APatchKnowsItsErrorWithEachRowLeftOut) {
  Random random(5);
  Sample rows = RandomSample(random, 37, 4, 2);
  rows.inputs = WithCodes(rows.inputs, random);
  const SpikePrior prior{RandomShape(random, 2), 0.3, 0.05};
  double square = 0;
  for (Index i = 0; i < rows.rows(); ++i) {
    SpikeProblem problem{Iota(rows.rows()), rows.targets};
    std::erase(problem.rows, i);
    const auto [spikes, linear] =
        SolveSpikesExactly(Context(), prior, rows, std::array{problem})[0];
    const MatrixView point = rows.inputs.Rows(i, 1);
    Matrix answer =
        linalg::Product(ReferenceSpikes(prior.shape, point, spikes.centers), spikes.weights);
    linalg::AddProduct(point, linalg::Transpose(linear), answer);
    square += rows.weights[i] * SquaredDistance(answer.flat(), rows.targets.Row(i));
  }
  EXPECT_NEAR(CostOfPatch<double>(prior, rows, 0).value_or(PatchCost()).error, square / rows.rows(),
              1e-8);
}

// Wide spikes and next to no noise, where plain sums in float32 lose all their digits.
TEST(Spikes, SinglePrecisionPredictsAsDoubleDoes) {
  const Context context;
  Random random(6);
  Sample rows = RandomSample(random, 1500, 4, 1);
  rows.inputs = WithCodes(rows.inputs, random);
  for (Index i = 0; i < rows.rows(); ++i)
    rows.targets(i, 0) = std::sin(5 * rows.inputs(i, 0)) * rows.inputs(i, 3);
  const SpikePrior prior{RandomShape(random, 0.5), 0.3, 1e-3};
  const std::array problems = {SpikeProblem{Iota(1400, 100), rows.targets}};
  const auto answers = [&](Arithmetic precision) {
    const SpikeSolution solved =
        SolveSpikesOnCenters(context, prior, rows, problems, Iota(400), precision)[0];
    const MatrixView fresh = rows.inputs.Rows(0, 100);
    Matrix result = linalg::Product(ReferenceSpikes(prior.shape, fresh, solved.spikes.centers),
                                    solved.spikes.weights);
    linalg::AddProduct(fresh, linalg::Transpose(solved.linear), result);
    return result;
  };
  EXPECT_NE(answers(Arithmetic::kSingle), answers(Arithmetic::kDouble));
  EXPECT_TRUE(Close(answers(Arithmetic::kSingle), answers(Arithmetic::kDouble), 1e-2));
}

// With every row chosen, least squares on the centres is the exact process.
TEST(Spikes, BothSolversAgreeAndSeeOnlyTheirOwnRows) {
  const Context context;
  Random random(3);
  Sample rows = RandomSample(random, 90, 4, 2);
  rows.inputs = WithCodes(rows.inputs, random);
  const SpikePrior prior{RandomShape(random, 2), 0.3, 0.05};
  std::vector<SpikeProblem> problems = {{Iota(60, 30), rows.targets}, {Iota(90), rows.targets}};
  const std::vector<SpikeSolution> exact = SolveSpikesExactly(context, prior, rows, problems);
  Fill(problems[0].targets.Rows(0, 30), 1e6);
  const std::vector<SpikeSolution> summed =
      SolveSpikesOnCenters(context, prior, rows, problems, Iota(90), Arithmetic::kDouble);
  for (Index p = 0; p < 2; ++p) {
    EXPECT_EQ(summed[p].spikes.centers, exact[p].spikes.centers);
    EXPECT_TRUE(Close(summed[p].spikes.weights, exact[p].spikes.weights, 1e-7));
    EXPECT_TRUE(Close(summed[p].linear, exact[p].linear, 1e-7));
  }
}

template <class T>
void CheckPairKernels(const kernels::Kernels<T>& simd, double tolerance) {
  Random random(7);
  const SpikeShape shape = RandomShape(random, 3);
  const Matrix rows = WithCodes(RandomMatrix(random, 7, 4), random);
  const Matrix columns = WithCodes(RandomMatrix(random, 32, 4), random);
  const SpikeCovariance<T> covariance(shape);
  const BasicMatrix<T> placed_rows = covariance.AsRows(rows);
  const BasicMatrix<T> placed_columns = covariance.AsColumns(columns);
  std::array<BasicMatrix<T>, 2> values = {BasicMatrix<T>(7, 32), BasicMatrix<T>(7, 32)};
  Matrix moments(2, 4);
  simd.spikes(covariance.Between(placed_rows, placed_columns), values[0], values[1]);
  simd.spike_moments(covariance.Between(placed_rows, placed_columns), values[0], values[1],
                     moments);

  for (Index s = 0; s < 2; ++s) {
    SpikeShape part = shape;
    if (s == 1) part.heights[0] = 0;
    Matrix expected = ReferenceSpikes(part, rows, columns);
    Scale(expected.flat(), 1 / covariance.height());
    Matrix fast(7, 32);
    std::ranges::copy(values[s].flat(), fast.data());
    EXPECT_TRUE(Close(fast, expected, tolerance));
    Matrix sums(1, 4);
    for (Index n = 0; const Index k : covariance.axes()) {
      for (Index pair = 0; pair < std::ssize(expected.flat()); ++pair) {
        const double gap = std::abs(rows(pair / 32, k) - columns(pair % 32, k));
        sums(0, n) += expected.flat()[pair] * (k == kCodeInput && gap > 0 ? 1 : gap);
      }
      ++n;
    }
    EXPECT_TRUE(Close(moments.Rows(s, 1), sums, tolerance));
  }
}

TEST(Spikes, TrainingKernelsAgreeWithTheFormulaOnEveryTarget) {
  for (const kernels::Target& target : kernels::SupportedTargets()) {
    SCOPED_TRACE(target.name);
    CheckPairKernels(target.single, 2e-6);
    CheckPairKernels(target.full, 1e-14);
  }
}

}  // namespace
}  // namespace rbfnet::testing
