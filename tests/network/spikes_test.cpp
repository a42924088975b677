#include "kernels/kernels.h"
#include "linalg/dense.h"
#include "optimize/spike_evidence.h"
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

TEST(Spikes, EvidenceGradientMatchesDifferences) {
  const Context context;
  Random random(2);
  Sample patch = RandomSample(random, 70, 4, 2);
  patch.inputs = WithCodes(patch.inputs, random);
  const SpikeEvidence evidence(4, {0, kCodeInput, 3}, {kCodeInput});
  Vector point = evidence.Start(random);
  Vector analytic(point.size());
  Vector numeric(point.size());
  for (std::size_t n = 0; n < point.size(); ++n)
    numeric[n] =
        Difference(point[n], [&] { return evidence(context, patch, point, analytic); }, 1e-5);
  evidence(context, patch, point, analytic);
  EXPECT_TRUE(Close(AsRow(analytic), AsRow(numeric), 1e-6));
}

// With every row chosen, least squares on the centres is the exact process.
TEST(Spikes, BothSolversAgreeAndSeeOnlyTheirOwnRows) {
  const Context context;
  Random random(3);
  Sample rows = RandomSample(random, 90, 4, 2);
  rows.inputs = WithCodes(rows.inputs, random);
  const SpikePrior prior{RandomShape(random, 2), 0.3, 0.05};
  std::vector<SpikeProblem> problems = {{Iota(60, 30), rows.targets}, {Iota(90), rows.targets}};
  const std::vector<SpikeSolution> exact = SolveSpikes(context, prior, rows, problems);
  Fill(problems[0].targets.Rows(0, 30), 1e6);
  const std::vector<SpikeSolution> summed = SolveSpikes(context, prior, rows, problems, Iota(90));
  for (Index p = 0; p < 2; ++p) {
    EXPECT_EQ(summed[p].spikes.centers, exact[p].spikes.centers);
    EXPECT_TRUE(Close(summed[p].spikes.weights, exact[p].spikes.weights, 1e-7));
    EXPECT_TRUE(Close(summed[p].linear, exact[p].linear, 1e-7));
  }
}

TEST(Spikes, KernelsAgreeWithPlainLoopsOnEveryTarget) {
  Random random(4);
  const Matrix points = WithCodes(RandomMatrix(random, 5, 3, 0, 2), random);
  const Matrix centers =
      Transposed(WithCodes(RandomMatrix(random, kernels::kSpikeChunk, 3, 0, 2), random));
  const Matrix pulls = RandomMatrix(random, 5, kernels::kSpikeChunk);
  Matrix values = pulls;
  Matrix sides(5, 2);
  for (Index i = 0; i < 5; ++i) {
    for (Index j = 0; j < centers.cols(); ++j) {
      const bool same = points(i, 1) == centers(1, j);
      values(i, j) +=
          std::min(points(i, 0), centers(0, j)) * (same ? 1 : 0.25) * points(i, 2) * centers(2, j);
      sides(i, 0) += centers(0, j) < points(i, 0) ? pulls(i, j) : -pulls(i, j);
      sides(i, 1) += same ? 0 : pulls(i, j);
    }
  }
  for (const kernels::Target& target : kernels::SupportedTargets()) {
    SCOPED_TRACE(target.name);
    Matrix fast_values = pulls;
    Matrix fast_sides(5, 2);
    target.spikes.activate(points, centers, Vector{0.25}, fast_values, kernels::Mode::kAdd);
    target.spikes.sum_by_side(points, centers, 1, pulls, fast_sides);
    EXPECT_TRUE(Close(fast_values, values, 1e-14));
    EXPECT_TRUE(Close(fast_sides, sides, 1e-14));
  }
}

}  // namespace
}  // namespace rbfnet::testing
