#include "optimize/batch_gradient.h"
#include "optimize/evidence.h"
#include "tests/support/reference.h"

namespace rbfnet::testing {
namespace {

void ExpectBatchGradient(const Network& start, Sample sample, bool classes) {
  for (Index i = 0; classes && i < sample.rows(); ++i)
    std::ranges::copy(Vector{1.0 * (i % 2), 1.0 - i % 2}, sample.targets.Row(i).begin());
  const Loss& kind = classes ? CrossEntropy() : SquaredLoss();
  for (Index i = 0; i < sample.rows(); ++i) sample.inputs(i, 1) = i % 3 == 0 ? 1 : 0;
  const std::vector<Index> squared = InputsToSquare(sample.inputs);
  ASSERT_EQ(squared, (std::vector<Index>{0, 2}));
  TrainableNetwork<double> network(start, squared);
  BatchGradient<double> gradient(network);
  gradient.Compute(
      network,
      {Powers<double>(sample.inputs, squared), sample.targets, Transposed(AsRow(sample.weights))},
      Iota(sample.rows()), kind);
  network.layer.Finish(gradient.moments);

  const auto loss = [&] {
    return Sum(kind.OfRows(ReferencePredict(network.ToNetwork(), sample.inputs), sample)) /
           (classes ? 1 : 2);
  };
  const auto expect = [&](MatrixView analytic, Matrix& values, Index cols) {
    Matrix numeric(values.rows(), cols);
    for (Index i = 0; i < values.rows(); ++i) {
      for (Index j = 0; j < cols; ++j) numeric(i, j) = Difference(values(i, j), loss);
    }
    EXPECT_TRUE(Close(analytic.Cols(0, cols), numeric, 1e-4));
  };
  const Index units = start.units().count();
  expect(gradient.moments.Rows(1, start.inputs()), network.layer.centers, units);
  expect(gradient.moments.Rows(1 + start.inputs(), start.inputs()), network.layer.sharpness, units);
  expect(gradient.weights, network.weights, units);
  expect(gradient.affine, network.affine, start.outputs());
}

TEST(Gradients, OfABatchMatchDifferences) {
  Random random(1);
  for (const Basis basis : kBases) {
    for (int variant = 0; variant < 4; ++variant) {
      SCOPED_TRACE(10 * static_cast<int>(basis) + variant);
      const Network network =
          RandomNetwork(random, 5, 3, 2, basis, CanNormalize(basis) && variant % 2 == 0,
                        {true, variant >= 2, variant == 1});
      ExpectBatchGradient(network, RandomSample(random, 41, 3, 2),
                          CanNormalize(basis) && variant % 3 == 0);
    }
  }
}

TEST(Gradients, OfEachLossMatchDifferences) {
  using enum LossKind;
  Random random(3);
  for (const LossKind kind : {kSquared, kHuber, kAbsolute, kQuantile, kPoisson, kGamma}) {
    const auto loss = MakeLoss({kind, 0.8, 0.7});
    for (int trial = 0; trial < 100; ++trial) {
      const Vector target = {0.1 + random.Uniform()};
      double output = random.Normal();
      Vector residual = {output};
      EXPECT_GE(loss->Evaluate(residual, target).value, 0);
      const double slope = Difference(output, [&] {
        Vector outputs = {output};
        return loss->Evaluate(outputs, target).value;
      });
      EXPECT_NEAR(2 * residual[0], slope, 1e-5) << kLossNames[kind];
    }
  }
}

TEST(Gradients, OfTheEvidenceMatchDifferences) {
  const Context context;
  const Training training{context, SquaredLoss()};
  Random random(2);
  const Sample sample = RandomSample(random, 50, 3, 2);
  for (const Basis basis : {Basis::kGaussian, Basis::kMatern52, Basis::kCubic}) {
    for (unsigned variant = 0; variant < 16; ++variant) {
      SCOPED_TRACE(100 * static_cast<unsigned>(basis) + variant);
      const auto has = [&](unsigned bit) { return (variant & bit) != 0; };
      const Network start = RandomNetwork(random, 6, 3, 2, basis, has(1) && CanNormalize(basis));
      Evidence evidence(training, sample, start.units(), {true, has(2), has(4)}, has(8));
      Vector point = evidence.Start({});
      Vector analytic(point.size());
      Vector numeric(point.size());
      for (std::size_t n = 0; n < point.size(); ++n)
        numeric[n] = Difference(point[n], [&] { return evidence(point, analytic); }, 1e-4);
      evidence(point, analytic);
      EXPECT_TRUE(Close(AsRow(analytic), AsRow(numeric), 1e-4));
    }
  }
}

}  // namespace
}  // namespace rbfnet::testing
