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
