#include "tests/support/reference.h"

namespace rbfnet::testing {
namespace {

// Tight groups along a line, far from the origin.
Matrix Groups(Random& random, Index groups) {
  Matrix points = RandomMatrix(random, 50 * groups, 2, 0, 0.01);
  for (Index i = 0; i < points.rows(); ++i) points(i, 0) += 6e6 + i % groups;
  return points;
}

TEST(Clustering, KMeansEndsAtTheWeightedMeanOfEachGroup) {
  Random random(1);
  const Matrix points = Groups(random, 7);
  const Vector weights = RandomSample(random, points.rows(), 1, 1).weights;
  Matrix means(7, 2);
  Vector masses(7);
  for (Index i = 0; i < points.rows(); ++i) masses[i % 7] += weights[i];
  for (Index i = 0; i < points.rows(); ++i)
    AddScaled(weights[i] / masses[i % 7], points.Row(i), means.Row(i % 7));
  const Matrix centers = FitKMeans(Context(), points, weights, {.center_count = 7}).centers;
  ASSERT_EQ(centers.rows(), 7);
  for (Index j = 0; j < 7; ++j)
    EXPECT_TRUE(
        Close(centers.Rows(j, 1), means.Rows(static_cast<Index>(centers(j, 0) - 6e6), 1), 1e-13));
}

TEST(Clustering, JumpsEscapeTheLocalMinimaOfLbg) {
  Random random(2);
  const Matrix points = Groups(random, 12);
  const Vector weights(points.rows(), 1);
  EXPECT_GT(FitLbg(Context(), points, weights, {.center_count = 12}).distortion, 0.01);
  EXPECT_LT(FitLbgU(Context(), points, weights, {.center_count = 12}).distortion, 1e-4);
}

TEST(Clustering, ThereAreNeverMoreCentresThanDistinctPoints) {
  Matrix points(30, 1);
  for (Index i = 0; i < 30; ++i) points(i, 0) = i % 3;
  for (const auto fit : {FitKMeans, FitLbg, FitLbgU})
    EXPECT_EQ(fit(Context(), points, Vector(30, 1), {.center_count = 9}).centers.rows(), 3);
}

TEST(Widths, CopiesOfACentreAreNotItsNeighbours) {
  const Matrix centers = Transposed(AsRow(Vector{0, 0, 1, 4}));
  EXPECT_EQ(NearestDistances(Context(), centers, 1), (Vector{1, 1, 1, 3}));
  EXPECT_EQ(NearestDistances(Context(), centers, 2), (Vector{2.5, 2.5, 1, 3.5}));
  EXPECT_EQ(NearestDistances(Context(), centers.Rows(0, 2), 1, 7), (Vector{7, 7}));
}

}  // namespace
}  // namespace rbfnet::testing
