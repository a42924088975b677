#include "interpolation/direct_sum.h"

#include "core/scratch.h"
#include "linalg/dense.h"
#include "network/trainable_layer.h"

namespace rbfnet {
namespace {

// A tile of the kernel stays in the nearest cache while all the outputs use it.
constexpr Index kTileSources = 16;
constexpr Index kTileTargets = 128;

// Past so many outputs the products outweigh the kernel, and BLAS does them best.
constexpr Index kManyOutputs = 32;

void AddSumsByBlas(Basis basis, const Partials& partials, MatrixView sources,
                   MatrixView coefficients, MatrixView targets, MutableView sums) {
  constexpr Index kSources = 256;
  const Matrix columns = Columns(targets);
  const Index outputs = coefficients.rows();
  Matrix blocks(partials.size() * std::min(kSources, sources.rows()), columns.cols());
  ForEachPiece(sources.rows(), kSources, [&](Index first, Index count) {
    partials.OfKernel(basis, sources.Rows(first, count), columns,
                      blocks.Rows(0, partials.size() * count));
    for (Index p = 0; p < partials.size(); ++p) {
      linalg::AddProduct(linalg::Transpose(blocks.Rows(p * count, count).Cols(0, targets.rows())),
                         linalg::Transpose(coefficients.Cols(first, count)),
                         sums.Cols(p * outputs, outputs));
    }
  });
}

}  // namespace

Matrix Columns(MatrixView points) { return PaddedTranspose<double>(points); }

void KernelBlock(Basis basis, MatrixView sources, MatrixView targets, MutableView values) {
  ForEachPiece(sources.rows(), 8, [&](Index first, Index count) {
    Partials::Value().OfKernel(basis, sources.Rows(first, count), targets,
                               values.Rows(first, count));
  });
}

void AddKernelSums(Basis basis, const Partials& partials, MatrixView sources,
                   MatrixView coefficients, MatrixView targets, MutableView sums) {
  const Index outputs = coefficients.rows();
  if (outputs == 1 && partials.order() == 0) {
    kernels::BestForSites().sum_pairs(
        basis, {sources, targets, coefficients.data(), sums.data(), nullptr, sums.data()});
    return;
  }
  if (outputs <= 2 && sources.cols() <= 3 && partials.IsGradient(sources.cols())) {
    for (Index o = 0; o < outputs; ++o) {
      kernels::BestForSites().sum_slopes(
          basis, sources, &coefficients(o, 0), targets,
          {&sums(o, 0), partials.size(), sums.cols(), outputs * sums.stride()});
    }
    return;
  }
  const Index depth = partials.order() == 0 ? kTileSources : kTileSources / 2;
  ForEachPiece(targets.cols(), kTileTargets, [&](Index left, Index width) {
    const Scratch<3 * kTileSources * kTileTargets> tile(partials.size() * depth, width);
    ForEachPiece(sources.rows(), depth, [&](Index first, Index count) {
      partials.OfKernel(basis, sources.Rows(first, count), targets.Cols(left, width),
                        tile->Rows(0, partials.size() * count));
      for (Index p = 0; p < partials.size(); ++p) {
        kernels::Best().multiply(coefficients.Cols(first, count), tile->Rows(p * count, count),
                                 sums.Rows(p * outputs, outputs).Cols(left, width),
                                 kernels::Mode::kAdd);
      }
    });
  });
}

void AddMutualSums(Basis basis, MatrixView rows, MatrixView row_coefficients, MutableView row_sums,
                   MatrixView columns, MatrixView column_coefficients, MutableView column_sums) {
  const Index outputs = row_sums.rows();
  ForEachPiece(columns.cols(), outputs == 1 ? 4 * kTileTargets : 2 * kTileTargets,
               [&](Index left, Index width) {
                 if (outputs == 1) {
                   kernels::BestForSites().sum_pairs(
                       basis,
                       {rows, columns.Cols(left, width), row_coefficients.data(),
                        &column_coefficients(0, left), row_sums.data(), &column_sums(0, left)});
                   return;
                 }
                 const Scratch<kTileSources * kTileTargets> tile(kTileSources / 2, width);
                 const Scratch<kTileSources * kManyOutputs> returned(tile->rows(), outputs);
                 ForEachPiece(rows.rows(), tile->rows(), [&](Index first, Index count) {
                   const MutableView block = tile->Rows(0, count);
                   KernelBlock(basis, rows.Rows(first, count), columns.Cols(left, width), block);
                   kernels::Best().multiply(row_coefficients.Cols(first, count), block,
                                            column_sums.Cols(left, width), kernels::Mode::kAdd);
                   kernels::Best().dot_rows(block, column_coefficients.Cols(left, width),
                                            returned->Rows(0, count));
                   for (Index i = 0; i < count; ++i) {
                     for (Index o = 0; o < outputs; ++o) row_sums(o, first + i) += returned(i, o);
                   }
                 });
               });
}

Matrix DirectSums(const Context& context, Basis basis, const Partials& partials, MatrixView sources,
                  MatrixView coefficients, MatrixView targets) {
  Matrix result(targets.rows(), partials.size() * coefficients.rows());
  if (coefficients.rows() > kManyOutputs) {
    constexpr Index kTargets = 256;
    context.ParallelFor(CeilDiv(targets.rows(), kTargets), [&](Index n) {
      const Index count = std::min(kTargets, targets.rows() - n * kTargets);
      AddSumsByBlas(basis, partials, sources, coefficients, targets.Rows(n * kTargets, count),
                    result.Rows(n * kTargets, count));
    });
    return result;
  }
  context.ParallelRanges(targets.rows(), sources.rows() * (10 + sources.cols() + result.cols()),
                         [&](Index first, Index count) {
                           Matrix sums(result.cols(), PaddedRows(count));
                           AddKernelSums(basis, partials, sources, coefficients,
                                         Columns(targets.Rows(first, count)), sums);
                           Copy(Transposed(sums.Cols(0, count)), result.Rows(first, count));
                         });
  return result;
}

}  // namespace rbfnet
