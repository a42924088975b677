#include "interpolation/fast_sum.h"

#include "interpolation/direct_sum.h"
#include "interpolation/local_batch.h"
#include "linalg/dense.h"
#include "solvers/small_cholesky.h"
#include "tests/support/reference.h"

namespace rbfnet::testing {
namespace {

// Crowded toward one corner, so that the tree is uneven.
Matrix Crowded(Random& random, Index rows, Index dimensions) {
  Matrix points = RandomMatrix(random, rows, dimensions, 0, 1);
  for (Index i = 0; i < rows; ++i) Scale(points.Row(i), std::pow(random.Uniform(), 2));
  return points;
}

TEST(FastSum, MatchesALoopOnUnevenPoints) {
  Random random(1);
  for (const auto& [basis, dimensions] :
       std::vector<std::pair<Basis, Index>>{{Basis::kCubic, 1},
                                            {Basis::kThinPlateSpline, 2},
                                            {Basis::kGaussian, 2},
                                            {Basis::kMatern32, 2},
                                            {Basis::kLinear, 3}}) {
    const Matrix sources = Crowded(random, 9000, dimensions);
    const Matrix targets = Crowded(random, 8000, dimensions);
    const Matrix coefficients = RandomMatrix(random, 9000, 1);
    const Context context({.threads = 3});
    const Network reference({sources, Matrix(9000, dimensions, 1), basis},
                            {coefficients, {}, {}, {0}});
    for (const MatrixView points : {targets.view(), sources.view()}) {
      // So many uses repay any expansions.
      const FastSum sum(context, basis, sources, points, 1, 1'000'000);
      ASSERT_FALSE(sum.exact());
      EXPECT_TRUE(Close(Transposed(sum(context, Transposed(coefficients))).Rows(0, 150),
                        ReferencePredict(reference, points.Rows(0, 150)), 1e-6))
          << static_cast<int>(basis);
    }
  }
}

TEST(FastSum, GivesDerivativesOfSeveralOutputsAsDirectSumsDo) {
  Random random(5);
  const Context context({.threads = 2});
  const Matrix sources = Crowded(random, 9000, 3);
  const Matrix targets = Crowded(random, 8000, 3);
  const Matrix coefficients = RandomMatrix(random, 3, 9000);
  for (const MatrixView points : {targets.view(), sources.view()}) {
    const FastSum sum(context, Basis::kCubic, sources, points, 1, 1'000'000);
    ASSERT_FALSE(sum.exact());
    for (const Partials& partials :
         {Partials::Value(), Partials::Gradient(3), Partials::Hessian(3)}) {
      EXPECT_TRUE(Close(
          Transposed(sum(context, coefficients, partials)).Rows(0, 200),
          DirectSums(context, Basis::kCubic, partials, sources, coefficients, points.Rows(0, 200)),
          1e-6 * std::pow(30, partials.order())));
    }
  }
}

TEST(SmallCholesky, InvertsTheLastColumnsOfTheFactor) {
  Random random(6);
  const Matrix root = RandomMatrix(random, 60, 37);
  const Matrix gram = linalg::Product(linalg::Transpose(root), root);
  Matrix factor = Columns(gram);
  EXPECT_FALSE(FactorNegated(Matrix(factor)));
  Scale(factor.flat(), -1);
  ASSERT_TRUE(FactorNegated(factor));
  const Matrix columns = LastColumnsOfInverse(factor, 21);
  Matrix identity(21, 21);
  for (Index n = 0; n < 21; ++n) identity(n, n) = 1;
  const Matrix whitened = linalg::Product(root, columns.Cols(0, 21));
  EXPECT_TRUE(Close(linalg::Product(linalg::Transpose(whitened), whitened), identity, 1e-12));
}

TEST(PairSums, GiveTheSlopesOfTheirValuesOnEveryTarget) {
  constexpr double kStep = 1e-6;
  Random random(7);
  for (const kernels::Target& target : kernels::SupportedTargets()) {
    for (const Index dimensions : {1, 2, 3}) {
      const Sample centers = RandomSample(random, 11, dimensions, 1);
      const Network cubic({centers.inputs, Matrix(11, dimensions, 1), Basis::kCubic},
                          {centers.targets, {}, {}, {0}});
      const Matrix points = RandomMatrix(random, 8, dimensions);
      Matrix slopes(dimensions, 8);
      target.sites.sum_slopes(Basis::kCubic, centers.inputs, centers.targets.data(),
                              Columns(points), slopes);
      for (Index k = 0; k < dimensions; ++k) {
        Matrix difference(1, 8);
        for (const double step : {kStep, -kStep}) {
          Matrix moved = points;
          for (Index i = 0; i < 8; ++i) moved(i, k) += step;
          AddScaled(0.5 / step, ReferencePredict(cubic, moved).flat(), difference.flat());
        }
        EXPECT_TRUE(Close(slopes.Rows(k, 1), difference, 1e-7));
      }
    }
  }
}

TEST(PairSums, MatchALoopBothWaysOnEveryTarget) {
  Random random(4);
  for (const kernels::Target& target : kernels::SupportedTargets()) {
    for (const auto& [basis, dimensions] : {std::pair(Basis::kLinear, 3), {Basis::kMatern52, 5}}) {
      const Sample rows = RandomSample(random, 11, dimensions, 1);
      const Sample columns = RandomSample(random, 24, dimensions, 1);
      const auto field = [&, basis = basis](const Sample& from, const Sample& at) {
        const Matrix widths(from.rows(), from.inputs.cols(), 1);
        return ReferencePredict(Network({from.inputs, widths, basis}, {from.targets, {}, {}, {0}}),
                                at.inputs);
      };
      Matrix row_sums(11, 1);
      Matrix column_sums(24, 1);
      target.sites.sum_pairs(basis, {rows.inputs, Transposed(columns.inputs), rows.targets.data(),
                                     columns.targets.data(), row_sums.data(), column_sums.data()});
      EXPECT_TRUE(Close(row_sums, field(columns, rows), 1e-13));
      EXPECT_TRUE(Close(column_sums, field(rows, columns), 1e-13));
    }
  }
}

// The weights are right if they reproduce the polynomials, and the kernel's misfit on the sites is
// one of them.
TEST(LocalSystems, GiveInterpolationWeightsOnEveryTarget) {
  constexpr Index kSites = 7;
  for (const kernels::Target& target : kernels::SupportedTargets()) {
    Random random(2);
    Matrix points = RandomMatrix(random, 1, 8 * (kSites + 1));
    Fill(points.Cols(8 * kSites, 8), 0);
    Matrix matrix(1, 8 * (kSites + 1) * (kSites + 2) / 2);
    Matrix ones(1, 8 * kSites, 1);
    Matrix weights(kSites, 8);
    Matrix work = weights;
    Matrix results(2, 8);
    target.sites.lane_distances(points, matrix.data());
    target.full.activate(Basis::kLinear, matrix, {}, nullptr);
    Matrix moments(1, 8, 1);
    double* const last_row = &matrix(0, 8 * kSites * (kSites + 1) / 2);
    target.sites.solve_local({kSites, 1, 1, matrix.data(), ones.data(), last_row, moments.data(),
                              work.data(), weights.data(), &results(0, 0), &results(1, 0)});
    for (Index lane = 0; lane < 8; ++lane) {
      const auto misfit = [&](double x) {
        double sum = -std::abs(x);
        for (Index n = 0; n < kSites; ++n)
          sum += weights(n, lane) * std::abs(x - points(0, 8 * n + lane));
        return sum;
      };
      EXPECT_NEAR(Sum(Transposed(weights.Cols(lane, 1)).flat()), 1, 1e-12);
      for (Index n = 1; n < kSites; ++n)
        EXPECT_NEAR(misfit(points(0, 8 * n + lane)), misfit(points(0, lane)), 1e-12);
      EXPECT_NEAR(results(0, lane), misfit(0) - misfit(points(0, lane)), 1e-12);
    }
  }
}

TEST(Interpolant, TheIterationPassesThroughTheData) {
  Random random(3);
  const Sample sample = RandomSample(random, 3000, 2, 2);
  const Interpolant surface(sample.inputs, sample.targets, {}, Context({.threads = 3}));
  EXPECT_TRUE(Close(surface.Evaluate(sample.inputs), sample.targets, 3e-6));
  const std::string bytes = Serialize(SavedInterpolant{surface});
  EXPECT_EQ(DeserializeInterpolant(bytes).interpolant.Evaluate(sample.inputs),
            surface.Evaluate(sample.inputs));
}

}  // namespace
}  // namespace rbfnet::testing
