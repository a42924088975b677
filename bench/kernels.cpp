// Each kernel's speed on one thread, as a share of the best that a large BLAS product reaches.
#include "kernels/kernels.h"

#include <print>

#include "core/machine.h"
#include "core/random.h"
#include "linalg/dense.h"
#include "linalg/routines.h"

namespace rbfnet {
namespace {

// The best of many short runs, since other work can only slow one down.
double Gigaflops(double flops, const std::function<void()>& work) {
  const auto repeats = static_cast<int>(1 + 2e8 / flops);
  double best = kInfinity;
  for (int run = 0; run < 20; ++run) {
    const double start = Now();
    for (int n = 0; n < repeats; ++n) work();
    best = std::min(best, (Now() - start) / repeats);
  }
  return flops / best / 1e9;
}

template <class T>
BasicMatrix<T> Filled(Index rows, Index cols) {
  Random random(0);
  BasicMatrix<T> matrix(rows, cols);
  for (T& value : matrix.flat()) value = static_cast<T>(random.Uniform());
  return matrix;
}

template <class T>
void Report(std::string_view target, const kernels::Kernels<T>& simd, double double_peak) {
  const double peak = double_peak * sizeof(double) / sizeof(T);
  const auto line = [&](std::string_view name, double flops, const std::function<void()>& work) {
    const double rate = Gigaflops(flops, work);
    std::print("{:9} float{} {:10} {:6.1f} GFLOP/s {:4.0f}%\n", target, 8 * sizeof(T), name, rate,
               100 * rate / peak);
  };
  constexpr Index kUnits = 64;
  constexpr Index kInputs = 16;
  constexpr Index kPoints = 256 / sizeof(T);
  constexpr double kTerms = kUnits * kInputs * kPoints;
  const auto units = Filled<T>(kUnits, kInputs);
  const auto points = Filled<T>(kInputs, kPoints);
  auto tile = Filled<T>(kUnits, kPoints);
  auto dots = Filled<T>(kUnits, kInputs);
  std::vector<int> index(kPoints);
  line("product", 2 * kTerms, [&] { simd.multiply(units, points, tile, kernels::Mode::kAssign); });
  line("dots", 2 * kTerms, [&] { simd.dot_rows(tile, points, dots); });
  line("distances", 4 * kTerms, [&] { simd.distances(units, units, points, tile); });
  line("nearest", 3 * kTerms,
       [&] { simd.nearest(units, points, index.data(), tile.data(), nullptr); });
  // Two for each step of the polynomial, and five to reduce the range.
  line("gaussian", (sizeof(T) == 8 ? 27 : 17) * kUnits * kPoints,
       [&] { simd.activate(Basis::kGaussian, tile, {}, nullptr); });
}

void Run() {
  const Matrix a = Filled<double>(1000, 1000);
  Matrix c(1000, 1000);
  const double peak = Gigaflops(2e9, [&] { linalg::AddProduct(a, a, c); });
  const double gram = Gigaflops(384e6, [&] { linalg::AddGram(a.Cols(0, 384), c); });
  std::print("{}: product {:.1f} GFLOP/s (the peak), Gram block {:.0f}% of it\n",
             linalg::BlasName(), peak, 100 * gram / peak);
  for (const kernels::Target& target : kernels::SupportedTargets()) {
    Report(target.name, target.full, peak);
    Report(target.name, target.single, peak);
  }
}

}  // namespace
}  // namespace rbfnet

int main() try { rbfnet::Run(); } catch (const std::exception& error) {
  std::fputs(error.what(), stderr);
  return 1;
}
