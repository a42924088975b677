// The kernels of spikes, on every instruction set that this processor runs.
#include "kernels/kernels.h"
#include "tests/support/reference.h"

namespace rbfnet::testing {
namespace {

// A number, a code and a factor.
Matrix SpikePoints(Random& random, Index count) {
  Matrix points = RandomMatrix(random, count, 3, 0, 2);
  for (Index i = 0; i < count; ++i) points(i, 1) = random.Below(4);
  return points;
}

TEST(Spikes, KernelsAgreeWithPlainLoopsOnEveryTarget) {
  Random random(4);
  const Matrix points = SpikePoints(random, 5);
  const Matrix centers = Transposed(SpikePoints(random, kernels::kSpikeChunk));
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

template <class T>
void CheckTwoScales(const kernels::Kernels<T>& simd) {
  Random random(7);
  BasicMatrix<T> rows = RandomMatrix<T>(random, 7, 2);
  BasicMatrix<T> columns = RandomMatrix<T>(random, 2, 32);
  for (Index i = 0; i < 7; ++i) rows(i, 1) = i % 3;
  for (Index j = 0; j < 32; ++j) columns(1, j) = j % 3;
  BasicMatrix<T> scales = RandomMatrix<T>(random, 2, 3, 0, 2);
  scales(0, 2) = 0;
  scales(1, 2) = -1;
  Matrix values(2, 7 * 32);
  Matrix moments(2, 2);
  for (Index pair = 0; pair < values.cols(); ++pair) {
    const Vector gaps = {std::abs(rows(pair / 32, 0) - columns(0, pair % 32)),
                         pair / 32 % 3 == pair % 32 % 3 ? 0.0 : 1.0};
    for (Index s = 0; s < 2; ++s)
      values(s, pair) = std::exp2(scales(s, 2) - scales(s, 0) * gaps[0] - scales(s, 1) * gaps[1]);
    values(0, pair) += values(1, pair);
    for (Index s = 0; s < 2; ++s) AddScaled(values(s, pair), gaps, moments.Row(s));
  }
  BasicMatrix<T> both(14, 32);
  Matrix fast_moments(2, 2);
  simd.spikes({rows, columns, 1, scales}, both.Rows(0, 7), both.Rows(7, 7));
  simd.spike_moments({rows, columns, 1, scales}, both.Rows(0, 7), both.Rows(7, 7), fast_moments);
  Matrix fast_values = values;
  std::ranges::copy(both.flat(), fast_values.data());
  EXPECT_TRUE(Close(fast_values, values, 16 * std::numeric_limits<T>::epsilon()));
  EXPECT_TRUE(Close(fast_moments, moments, 16 * std::numeric_limits<T>::epsilon()));
}

TEST(Spikes, TwoScalesAgreeWithTheirFormulaOnEveryTarget) {
  for (const kernels::Target& target : kernels::SupportedTargets()) {
    SCOPED_TRACE(target.name);
    CheckTwoScales(target.single);
    CheckTwoScales(target.full);
  }
}

}  // namespace
}  // namespace rbfnet::testing
