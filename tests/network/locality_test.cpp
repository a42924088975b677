#include "network/locality.h"

#include "placement/point_cloud.h"
#include "solvers/sums.h"
#include "tests/support/reference.h"

namespace rbfnet::testing {
namespace {

// Two clumps with a void between them, and widths that differ by unit and by input.
Units NarrowClumps(Random& random, Basis basis, bool normalize) {
  Units units{RandomMatrix(random, 1200, 2), RandomMatrix(random, 1200, 2, 0.01, 0.04), basis,
              normalize};
  for (Index j = 0; j < 600; ++j) units.centers(j, 0) += 6;
  return units;
}

TEST(Locality, PredictsTheFullSumNearAndFar) {
  Random random(1);
  for (const auto& [basis, normalize] :
       {std::pair(Basis::kGaussian, false), {Basis::kGaussian, true}, {Basis::kWendland, false}}) {
    const Network network(
        NarrowClumps(random, basis, normalize),
        {RandomMatrix(random, 1200, 2), RandomMatrix(random, 1200, 4), {}, {1, 2}});
    ASSERT_NE(network.cells(), nullptr);
    Matrix points = RandomMatrix(random, 1500, 2, -1.5, 7.5);
    for (Index i = 100; i < points.rows(); ++i) points(i, 1) = 2 * random.Uniform() - 1;
    const Matrix found = network.Predict(Context({.threads = 3}), points);
    EXPECT_TRUE(Close(found, ReferencePredict(network, points), 1e-9));

    Matrix unsorted(points.rows(), 2);
    network.Predict(points, unsorted);
    EXPECT_EQ(unsorted, found);
  }
}

TEST(Locality, IsOffForWideUnits) {
  Random random(2);
  EXPECT_FALSE(CellsOf({RandomMatrix(random, 1000, 2), Matrix(1000, 2, 0.5)}));
}

TEST(Locality, SumsTheSameGramMatrix) {
  Random random(3);
  Sample sample = RandomSample(random, 1500, 2, 2);
  for (Index i = 0; i < 700; ++i) sample.inputs(i, 0) += 10 * random.Uniform();
  for (const bool normalize : {false, true}) {
    const Pass pass{NarrowClumps(random, Basis::kGaussian, normalize), {.linear = true}};
    // Fewer rows than units are summed in full.
    Sums full = Accumulate(Context(), pass, SampleRows(sample.Head(750)));
    full.Merge(Accumulate(Context(), pass, SampleRows(sample.Take(Iota(750, 750)))));
    EXPECT_TRUE(Close(Accumulate(Context({.threads = 3}), pass, SampleRows(sample)).matrix,
                      full.matrix, 1e-10));
  }
}

TEST(Locality, FindsEachPointsNearestCentre) {
  Random random(4);
  const Matrix points = RandomMatrix(random, 3000, 2, -2, 7);
  const Matrix centers = NarrowClumps(random, Basis::kGaussian, false).centers;
  const PointCloud cloud(points);
  const std::vector<int> local = cloud.Assign(Context(), centers).nearest;
  const std::vector<int> full = cloud.Assign(Context(), centers, true).nearest;
  EXPECT_TRUE(std::equal(local.begin(), local.begin() + points.rows(), full.begin()));
}

}  // namespace
}  // namespace rbfnet::testing
