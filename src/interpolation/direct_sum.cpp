#include "interpolation/direct_sum.h"

#include "network/trainable_layer.h"
#include "rbfnet/network/gradient.h"

namespace rbfnet {

Matrix Columns(MatrixView points) { return PaddedTranspose<double>(points); }

void KernelBlock(Basis basis, MatrixView sources, MatrixView targets, MutableView values) {
  ForEachPiece(sources.rows(), 8, [&](Index first, Index count) {
    kernels::BestForSites().gaps(sources.Rows(first, count), targets, values.Rows(first, count));
    kernels::Best().activate(basis, values.Rows(first, count), {}, nullptr);
  });
}

void AddKernelSums(Basis basis, MatrixView sources, MatrixView coefficients, MatrixView targets,
                   MutableView sums) {
  if (coefficients.rows() == 1) {
    kernels::BestForSites().sum_pairs(
        basis, {sources, targets, coefficients.data(), sums.data(), nullptr, sums.data()});
    return;
  }
  constexpr Index kTargets = 128;
  constexpr Index kSources = 16;
  const kernels::Kernels<double>& simd = kernels::Best();
  ForEachPiece(targets.cols(), kTargets, [&](Index left, Index width) {
    const Scratch<kTargets * kSources> tile(kSources, width);
    ForEachPiece(sources.rows(), kSources, [&](Index first, Index count) {
      KernelBlock(basis, sources.Rows(first, count), targets.Cols(left, width),
                  tile->Rows(0, count));
      simd.multiply(coefficients.Cols(first, count), tile->Rows(0, count), sums.Cols(left, width),
                    kernels::Mode::kAdd);
    });
  });
}

Matrix DirectSums(const Context& context, Basis basis, MatrixView sources, MatrixView coefficients,
                  MatrixView targets) {
  Matrix result(coefficients.rows(), targets.rows());
  context.ParallelRanges(
      targets.rows(), sources.rows() * (10 + sources.cols() + coefficients.rows()),
      [&](Index first, Index count) {
        Matrix sums(coefficients.rows(), PaddedRows(count));
        AddKernelSums(basis, sources, coefficients, Columns(targets.Rows(first, count)), sums);
        Copy(sums.Cols(0, count), result.Cols(first, count));
      });
  return result;
}

Matrix DirectGradients(const Context& context, Basis basis, MatrixView sources,
                       MatrixView coefficients, MatrixView targets) {
  const Index dimensions = sources.cols();
  const Weights weights{Transposed(coefficients), {}, {}, Vector(coefficients.rows())};
  const InputGradient gradient(
      Network({Matrix(sources), Matrix(sources.rows(), dimensions, 1), basis}, weights));
  Matrix result(targets.rows(), coefficients.rows() * dimensions);
  context.ParallelRanges(targets.rows(), 2 * sources.rows(), [&](Index first, Index count) {
    gradient(targets.Rows(first, count), result.Rows(first, count));
  });
  return result;
}

}  // namespace rbfnet
