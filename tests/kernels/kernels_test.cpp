// Every kernel, on every instruction set that this processor runs, in both precisions.
#include "kernels/kernels.h"

#include "tests/support/reference.h"

namespace rbfnet::testing {
namespace {

using kernels::Kernels;
using kernels::Mode;

template <class T>
constexpr double kTolerance = 64 * std::numeric_limits<T>::epsilon();

void OnEveryTarget(const auto& check) {
  for (const kernels::Target& target : kernels::SupportedTargets()) {
    SCOPED_TRACE(target.name);
    Random random(1);
    check(target.single, random);
    check(target.full, random);
  }
}

template <class T>
void ExpectEach(const BasicMatrix<T>& actual, const std::function<double(Index, Index)>& expected,
                double tolerance = kTolerance<T>) {
  Matrix got(actual.rows(), actual.cols());
  Matrix wanted = got;
  for (Index i = 0; i < got.rows(); ++i) {
    for (Index j = 0; j < got.cols(); ++j) {
      got(i, j) = actual(i, j);
      wanted(i, j) = expected(i, j);
    }
  }
  EXPECT_TRUE(Close(got, wanted, tolerance));
}

double SumOver(Index count, const std::function<double(Index)>& term) {
  double sum = 0;
  for (Index k = 0; k < count; ++k) sum += term(k);
  return sum;
}

TEST(Kernels, ProductsAndDistancesMatchLoopsAtOddSizes) {
  OnEveryTarget([]<class T>(const Kernels<T>& simd, Random& random) {
    for (int trial = 0; trial < 20; ++trial) {
      const Index rows = 1 + random.Below(11);
      const Index depth = 1 + random.Below(9);
      const Index cols = kernels::Padded<T>(1 + random.Below(120));
      const auto a = RandomMatrix<T>(random, rows, depth);
      const auto offsets = RandomMatrix<T>(random, rows, depth);
      const auto b = RandomMatrix<T>(random, depth, cols);
      BasicMatrix<T> c(rows, cols, 7);
      simd.multiply(a, b, c, Mode::kAssign);
      ExpectEach(c, [&](Index i, Index j) {
        return SumOver(depth, [&](Index k) { return a(i, k) * b(k, j); });
      });
      BasicMatrix<T> added(depth, cols, 1);
      simd.multiply_transposed(a, c, added, Mode::kAdd);
      ExpectEach(added, [&](Index i, Index j) {
        return 1 + SumOver(rows, [&](Index k) { return a(k, i) * c(k, j); });
      });
      BasicMatrix<T> dots(rows, depth);
      simd.dot_rows(c, b, dots);
      ExpectEach(dots, [&](Index i, Index j) {
        return SumOver(cols, [&](Index k) { return c(i, k) * b(j, k); });
      });
      simd.distances(a, offsets, b, c);
      ExpectEach(c, [&](Index i, Index j) {
        return SumOver(depth, [&](Index k) { return Square(a(i, k) * b(k, j) - offsets(i, k)); });
      });
    }
  });
}

TEST(Kernels, NearestMatchesASort) {
  OnEveryTarget([]<class T>(const Kernels<T>& simd, Random& random) {
    const auto centers = RandomMatrix<T>(random, 75, 3);
    const auto points = RandomMatrix<T>(random, 3, 80);
    std::vector<int> index(80);
    BasicMatrix<T> squares(2, 80);
    simd.nearest(centers, points, index.data(), &squares(0, 0), &squares(1, 0));
    ExpectEach(squares, [&](Index rank, Index i) {
      Vector all(75);
      for (Index j = 0; j < 75; ++j)
        all[j] = SumOver(3, [&](Index k) { return Square(centers(j, k) - points(k, i)); });
      EXPECT_EQ(index[i], ArgMin(all));
      std::ranges::sort(all);
      return all[rank];
    });
  });
}

TEST(Kernels, BasesMatchTheirFormulasAndSlopesMatchDifferences) {
  OnEveryTarget([]<class T>(const Kernels<T>& simd, Random& random) {
    for (const Basis basis : kBases) {
      SCOPED_TRACE(static_cast<int>(basis));
      const auto squares = RandomMatrix<T>(random, 5, 32, 0.05, 6);
      BasicMatrix<T> values = squares;
      BasicMatrix<T> slopes = squares;
      simd.activate(basis, values, slopes, nullptr);
      ExpectEach(values,
                 [&](Index i, Index j) { return Phi(basis, std::sqrt(double{squares(i, j)})); });
      ExpectEach(
          slopes,
          [&](Index i, Index j) {
            double square = squares(i, j);
            return Difference(square, [&] { return Phi(basis, std::sqrt(square)); });
          },
          1e-5);
      values = BasicMatrix<T>(5, 32);
      simd.activate(basis, values, slopes, nullptr);
      ExpectEach(values, [&](Index, Index) { return Phi(basis, 0); });
      EXPECT_TRUE(std::isfinite(slopes(0, 0)));
    }
  });
}

TEST(Kernels, TheGaussianKeepsItsRelativeAccuracyFarOut) {
  for (const kernels::Target& target : kernels::SupportedTargets()) {
    Random random(2);
    const Matrix squares = RandomMatrix(random, 8, 64, 0, 600);
    Matrix values = squares;
    target.full.activate(Basis::kGaussian, values, {}, nullptr);
    for (std::size_t i = 0; i < values.flat().size(); ++i)
      EXPECT_NEAR(values.data()[i] / std::exp(-squares.data()[i] / 2), 1, 1e-13);
  }
}

TEST(Kernels, NormalizedRowsAndTheirDerivativesMatchLoops) {
  OnEveryTarget([]<class T>(const Kernels<T>& simd, Random& random) {
    const auto squares = RandomMatrix<T>(random, 19, 48, 0, 9);
    const auto upstream = RandomMatrix<T>(random, 19, 48);
    BasicMatrix<T> values = squares;
    BasicMatrix<T> slopes = squares;
    simd.activate_rows(Basis::kGaussian, true, values, slopes);
    const auto g = [&](Index i, Index j) { return std::exp(-0.5 * squares(i, j)); };
    ExpectEach(values, [&](Index i, Index j) {
      return g(i, j) / SumOver(48, [&](Index k) { return g(i, k); });
    });
    BasicMatrix<T> derivatives = upstream;
    simd.backpropagate(true, values, slopes, derivatives);
    ExpectEach(derivatives, [&](Index i, Index j) {
      return -0.5 * values(i, j) *
             (upstream(i, j) - SumOver(48, [&](Index k) { return values(i, k) * upstream(i, k); }));
    });
  });
}

TEST(Kernels, AdamMatchesItsFormula) {
  OnEveryTarget([]<class T>(const Kernels<T>& simd, Random& random) {
    const auto gradient = RandomMatrix<T>(random, 3, 32);
    const auto gains = RandomMatrix<T>(random, 3, 32, 0.5, 2);
    const auto before = RandomMatrix<T>(random, 3, 32);
    BasicMatrix<T> mean(3, 32, 0.25);
    BasicMatrix<T> square(3, 32, 0.5);
    BasicMatrix<T> values = before;
    simd.adam({.rate = 0.125,
               .mean_decay = 0.75,
               .square_decay = 0.875,
               .shrink = 0.5,
               .lasso = 0.0625,
               .ridge = 0.25,
               .cut = 0.125},
              gradient, gains, mean, square, values);
    ExpectEach(
        values,
        [&](Index i, Index j) {
          const double g =
              gradient(i, j) + 0.25 * before(i, j) + std::copysign(0.0625, before(i, j));
          const double moved = 0.5 * before(i, j) - 0.125 * gains(i, j) * (0.75 * 0.25 + 0.25 * g) /
                                                        std::sqrt(0.875 * 0.5 + 0.125 * g * g);
          return std::abs(moved) < 0.125 ? 0 : moved;
        },
        1e-6);
  });
}

TEST(Kernels, GatesTheirSlopesAndBins) {
  OnEveryTarget([]<class T>(const Kernels<T>& simd, Random& random) {
    BasicMatrix<T> values = RandomMatrix<T>(random, 1, 32);
    std::ranges::copy(std::array<T, 3>{std::numeric_limits<T>::quiet_NaN(), 1e30F, -1e30F},
                      values.data());
    const auto logit = [&](Index i) { return -3 * (values(0, i) - 0.25); };
    const auto degree = [&](Index /*row*/, Index i) {
      return i == 0 ? 1 : 1 / (1 + std::exp(-logit(i)));
    };
    BasicMatrix<T> slopes(2, 32);
    simd.logistic(values, 0.25, -3, 1, slopes);
    BasicMatrix<T> firing(1, 32, 0.5);
    simd.multiply_degrees(slopes, firing);
    ExpectEach<T>(firing, [&](Index row, Index i) { return degree(row, i) / 2; });
    simd.gate_slopes(values, 0.25, -3, firing, slopes);
    ExpectEach<T>(slopes, [&](Index row, Index i) {
      return i < 3 ? 0 : firing(0, i) * (1 - degree(0, i)) * (row == 0 ? 1 : logit(i));
    });

    const BasicMatrix<T> rows = RandomMatrix<T>(random, 5, 32);
    const std::array<std::uint8_t, 5> bins = {2, 0, 2, 2, 0};
    BasicMatrix<T> sums(3, 32);
    simd.add_to_bins(rows, bins.data(), sums);
    ExpectEach<T>(sums, [&](Index bin, Index k) {
      return SumOver(5, [&](Index i) { return Index{bins[i]} == bin ? rows(i, k) : 0; });
    });
  });
}

// With two columns, each one's share is its change times the mean of the other's two memberships.
TEST(Kernels, ProductShares) {
  Random random(1);
  const Matrix own = RandomMatrix(random, 2, 3);
  const Matrix others = RandomMatrix(random, 2, 16);
  const Matrix weights = RandomMatrix(random, 1, 16);
  Matrix nodes(AsRow(Vector{0.2, 0.4, 0.6, 0.8}));
  nodes.Append(Matrix(1, 4, 0.25));
  Matrix work(10, kernels::kLanes<double>);
  for (const kernels::Target& target : kernels::SupportedTargets()) {
    Matrix shares(3, 2);
    target.product_shares({own, others, weights.data(), nodes, work.data()}, shares);
    ExpectEach<double>(shares, [&](Index i, Index k) {
      return SumOver(16, [&](Index b) {
        return weights(0, b) * (own(k, i) - others(k, b)) * (own(1 - k, i) + others(1 - k, b)) / 2;
      });
    });
  }
}

}  // namespace
}  // namespace rbfnet::testing
