// Interpolation's kernels, on every instruction set that this processor runs.
#include "kernels/kernels.h"
#include "tests/support/reference.h"

namespace rbfnet::testing {
namespace {

// The sum over the sources of each one's target times the kernel.
Matrix Field(Basis basis, const Sample& sources, MatrixView points) {
  Matrix field(points.rows(), 1);
  for (Index i = 0; i < points.rows(); ++i) {
    for (Index j = 0; j < sources.rows(); ++j)
      field(i, 0) += sources.targets(j, 0) *
                     Phi(basis, std::sqrt(SquaredDistance(points.Row(i), sources.inputs.Row(j))));
  }
  return field;
}

TEST(PairSums, GiveTheSlopesOfTheirValuesOnEveryTarget) {
  constexpr double kStep = 1e-6;
  Random random(7);
  for (const kernels::Target& target : kernels::SupportedTargets()) {
    for (const Index dimensions : {1, 2, 3}) {
      const Sample centers = RandomSample(random, 11, dimensions, 1);
      const Matrix points = RandomMatrix(random, 8, dimensions);
      Matrix slopes(dimensions, 8);
      target.sites.sum_slopes(Basis::kCubic, centers.inputs, centers.targets.data(),
                              Transposed(points), slopes);
      for (Index k = 0; k < dimensions; ++k) {
        Matrix difference(1, 8);
        for (const double step : {kStep, -kStep}) {
          Matrix moved = points;
          for (Index i = 0; i < 8; ++i) moved(i, k) += step;
          AddScaled(0.5 / step, Field(Basis::kCubic, centers, moved).flat(), difference.flat());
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
      Matrix row_sums(11, 1);
      Matrix column_sums(24, 1);
      target.sites.sum_pairs(basis, {rows.inputs, Transposed(columns.inputs), rows.targets.data(),
                                     columns.targets.data(), row_sums.data(), column_sums.data()});
      EXPECT_TRUE(Close(row_sums, Field(basis, columns, rows.inputs), 1e-13));
      EXPECT_TRUE(Close(column_sums, Field(basis, rows, columns.inputs), 1e-13));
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

}  // namespace
}  // namespace rbfnet::testing
