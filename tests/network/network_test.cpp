#include "network/hidden_layer.h"
#include "tests/support/reference.h"

namespace rbfnet::testing {
namespace {

TEST(Network, MatchesTheReferenceForEveryBasisAndShape) {
  const Context context;
  Random random(1);
  for (int trial = 0; trial < 120; ++trial) {
    SCOPED_TRACE(trial);
    const Basis basis = kBases[trial % 2 == 0 ? 0 : trial / 2 % kBases.size()];
    const Index inputs = 1 + random.Below(20);
    Network network = RandomNetwork(random, 1 + random.Below(150), inputs, 1 + random.Below(3),
                                    basis, CanNormalize(basis) && random.Below(2) == 0,
                                    {true, random.Below(2) == 0, random.Below(2) == 0});
    Units units = network.units();
    if (trial % 3 == 0) units.widths = RoundWidths(Transposed(units.widths).Row(0), inputs);
    if (trial % 7 == 0) units.widths(0, 0) = kInfinity;
    network = Network(units, network.weights());
    const Matrix points = RandomMatrix(random, 1 + random.Below(100), inputs);
    EXPECT_TRUE(Close(network.Predict(context, points), ReferencePredict(network, points), 1e-11));
    EXPECT_TRUE(Close(network.hidden().Activations(context, points),
                      ReferenceActivations(units, points), 1e-12));
  }
}

TEST(Network, ARowAloneGivesTheSameBitsAsInABatch) {
  const Context context;
  Random random(2);
  const Network network =
      RandomNetwork(random, 70, 5, 3, Basis::kGaussian, true, {true, true, true});
  Matrix points = RandomMatrix(random, 45, 5);
  points(7, 2) = 1e4;
  const Matrix batch = network.Predict(context, points);
  for (Index i = 0; i < points.rows(); ++i)
    EXPECT_TRUE(Close(network.Predict(context, points.Rows(i, 1)), batch.Rows(i, 1), 0));
}

TEST(Network, FarFromEveryCentreTheNearestOneSpeaks) {
  const auto column = [](const Vector& values) { return Transposed(AsRow(values)); };
  const Matrix far = column({-50, 7, 1e6, 1e30, -1e308, kInfinity});
  for (const Basis basis : {Basis::kGaussian, Basis::kMatern12, Basis::kMatern52}) {
    const Network network({column({0, 1, 2}), Matrix(3, 1, 0.01), basis, true},
                          {column({10, 20, 30}), {}, {}, {0}});
    EXPECT_TRUE(Close(network.Predict(Context(), far), column({10, 30, 30, 30, 10, 30}), 1e-12));
  }
}

TEST(Network, NormalizedIsNeverNaN) {
  Random random(3);
  for (const Basis basis : kBases) {
    if (!CanNormalize(basis)) continue;
    const Network network = RandomNetwork(random, 9, 6, 2, basis, true, {true, true, true});
    Matrix points = RandomMatrix(random, 62, 6);
    for (Index i = 0; i < points.rows(); ++i) Scale(points.Row(i), std::pow(1e5, i));
    EXPECT_TRUE(AllFinite(network.Predict(Context(), points)));
  }
}

TEST(Network, RescalingKeepsTheFunction) {
  Random random(4);
  const Network network =
      RandomNetwork(random, 9, 2, 1, Basis::kGaussian, true, {true, true, true});
  Matrix points = RandomMatrix(random, 20, 2);
  Matrix expected = network.Predict(Context(), points);
  for (Index i = 0; i < 20; ++i) {
    std::ranges::copy(Vector{3 + 10 * points(i, 0), -2 + 0.1 * points(i, 1)},
                      points.Row(i).begin());
    expected(i, 0) = 5 + 7 * expected(i, 0);
  }
  EXPECT_TRUE(Close(network.Rescaled(Vector{3, -2}, Vector{10, 0.1}, Vector{5}, Vector{7})
                        .Predict(Context(), points),
                    expected, 1e-12));
}

TEST(Network, GradientMatchesDifferences) {
  Random random(5);
  for (int trial = 0; trial < 36; ++trial) {
    const Basis basis = kBases[trial / 3];
    const Network network =
        RandomNetwork(random, 7, 3, 2, basis, CanNormalize(basis) && trial % 3 > 0,
                      {true, trial % 2 == 0, trial % 5 == 0});
    Matrix points = RandomMatrix(random, 35, 3);
    Matrix analytic(35, 6);
    Matrix numeric = analytic;
    InputGradient{network}(points, analytic);
    for (Index i = 0; i < 35; ++i) {
      for (Index n = 0; n < 6; ++n)
        numeric(i, n) = Difference(points(i, n % 3), [&] {
          return ReferencePredict(network, points.Rows(i, 1))(0, n / 3);
        });
    }
    EXPECT_TRUE(Close(analytic, numeric, 1e-6)) << trial;
  }
}

TEST(Network, RefusesBadParts) {
  const Weights weights{Matrix(2, 1), {}, {}, {0}};
  EXPECT_THROW(Network({Matrix(2, 1), Matrix(2, 1, 0)}, weights), InvalidData);
  EXPECT_THROW(Network({Matrix(3, 1), Matrix(3, 1, 1)}, weights), InvalidData);
  EXPECT_THROW(Network({Matrix(2, 1), Matrix(2, 1, 1), Basis::kCubic, true}, weights), InvalidData);
}

}  // namespace
}  // namespace rbfnet::testing
