#include "process/process.h"

#include "model/improvement.h"
#include "process/family.h"
#include "tests/support/reference.h"

namespace rbfnet::testing {
namespace {

constexpr Index kInputs = 3;

// Two outputs, with unequal weights, one repeat, and if asked two thirds of the slopes.
Runs RandomRuns(Random& random, bool sloped) {
  Sample rows = RandomSample(random, 11, kInputs, 2);
  Copy(rows.inputs.Rows(0, 1), rows.inputs.Rows(10, 1));
  Matrix gradients(rows.rows(), 2 * kInputs);
  for (Index i = 0; i < gradients.rows(); ++i) {
    for (Index n = 0; n < gradients.cols(); ++n)
      gradients(i, n) = (i + n) % kInputs == 0 ? kNaN : random.Normal();
  }
  return Runs::Of(rows, sloped ? gradients : Matrix());
}

Optimum RandomOptimum(Random& random, const Family& family, Form form) {
  Optimum optimum = family.Start(form, 4);
  for (double& log : optimum.point) log += random.Normal() / 2;
  return optimum;
}

TEST(Process, EvidenceMatchesDifferences) {
  Random random(1);
  const Context context;
  for (int variant = 0; variant < 12; ++variant) {
    SCOPED_TRACE(variant);
    const Form form{variant % 3 == 2 ? Basis::kMatern52 : Basis::kGaussian, variant % 2 == 0,
                    variant >= 4};
    const Runs runs = RandomRuns(random, variant % 3 == 1);
    const Family family(runs, form.basis, variant >= 8 ? std::optional(0.3) : std::nullopt);
    const Matrix features = family.trend().Features(runs);
    Optimum optimum = RandomOptimum(random, family, form);
    Vector analytic(optimum.point.size());
    Vector numeric = analytic;
    Vector unused = analytic;
    family.Cost(context, runs, features, optimum, analytic);
    for (std::size_t n = 0; n < numeric.size(); ++n) {
      numeric[n] = Difference(
          optimum.point[n], [&] { return family.Cost(context, runs, features, optimum, unused); });
    }
    EXPECT_TRUE(Close(AsRow(analytic), AsRow(numeric), 1e-4));
  }
}

TEST(Process, LeavingARunOutMatchesFittingWithoutIt) {
  Random random(2);
  const Context context;
  for (const bool sloped : {false, true}) {
    const Runs runs = RandomRuns(random, sloped);
    const Family family(runs, Basis::kGaussian, {});
    const Covariance covariance =
        family.At(RandomOptimum(random, family, {.rich = true, .noisy = true}));
    const Trend& trend = family.trend();
    Matrix slow;
    for (Index i = 0; i < runs.count(); ++i) {
      std::vector<Index> others = Iota(runs.count());
      std::erase(others, i);
      const Runs rest = runs.Take(others);
      const Probes point(Matrix(runs.points.Rows(i, 1)));
      slow.Append(Conditioned(context, rest, trend.Features(rest), covariance)
                      .Moments(point, trend.Features(point)));
      slow(i, 2) += covariance.noise / runs.weights[i];
    }
    EXPECT_TRUE(Close(Conditioned(context, runs, trend.Features(runs), covariance).LeftOutMoments(),
                      slow, 1e-7));
  }
}

TEST(Process, ItsNetworkIsItsMeanAndKeepsToTheRuns) {
  Random random(3);
  const Runs runs = RandomRuns(random, true);
  const Family family(runs, Basis::kGaussian, {});
  const auto member = [&](bool rich, double share) {
    return Process::Member{family.At(RandomOptimum(random, family, {.rich = rich})), {1, 2}, share};
  };
  const Posterior posterior{
      InputMap(std::vector<ColumnEncoding>(kInputs), false),
      {Process(runs, family.trend(), {member(true, 0.7), member(false, 0.3)})}};
  const Network network = posterior.Mean();
  const Matrix points = RandomSample(random, 40, kInputs, 1).inputs;
  EXPECT_TRUE(Close(ReferencePredict(network, points), posterior.Predict(points).Cols(0, 2), 1e-8));

  const Matrix values = ReferencePredict(network, runs.points);
  Matrix slopes(runs.count(), 2 * kInputs);
  const InputGradient gradient(network);
  gradient(runs.points, slopes);
  Matrix seen(2, runs.size());
  for (Index a = 0; a < runs.size(); ++a) {
    const auto [i, k] = runs.observations[a];
    for (Index o = 0; o < 2; ++o) seen(o, a) = k < 0 ? values(i, o) : slopes(i, o * kInputs + k);
  }
  EXPECT_TRUE(Close(seen, runs.values, 1e-6));
}

TEST(Process, ExpectedImprovementMatchesItsIntegral) {
  for (const double z : {3.0, 0.0, -2.0, -24.0, -26.0, -300.0}) {
    // With the density at the threshold taken out, the integrand cannot underflow.
    const double step = 1e-3 / std::max(1.0, -z);
    double sum = 0;
    for (int n = 1; n < 40'000; ++n)
      sum += n * step * std::exp(z * n * step - Square(n * step) / 2);
    const double expected = std::log(2 * sum * step / std::sqrt(2 * std::numbers::pi)) - z * z / 2;
    EXPECT_NEAR(LogExpectedImprovement(2 * z, 2), expected, 1e-3) << z;
  }
}

}  // namespace
}  // namespace rbfnet::testing
