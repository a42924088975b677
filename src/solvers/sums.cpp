#include "solvers/sums.h"

#include <map>
#include <mutex>

#include "linalg/dense.h"

namespace rbfnet {
namespace {

constexpr Index kBlockRows = 384;
constexpr Index kSlabRows = 10 * kBlockRows;

// Up to this size each thread sums its own slabs of rows; past it they share one matrix.
constexpr Index kMaxPrivateSize = 1536;

void AddBlock(const Context& context, const Design& design, const Sample& block, bool shared,
              Matrix& work, Sums& sums) {
  const MutableView columns = work.Cols(0, block.rows());
  Fill(columns.Rows(0, 1), 1);
  design.Evaluate(context, block.inputs, work.Rows(1, design.size()));
  Copy(Transposed(block.targets), columns.Rows(1 + design.size(), block.targets.cols()));
  if (std::ranges::count(block.weights, 1.0) < block.rows()) {
    Vector roots = block.weights;
    for (double& root : roots) root = std::sqrt(root);
    for (Index j = 0; j < columns.rows(); ++j)
      std::ranges::transform(columns.Row(j), roots, columns.Row(j).begin(), std::multiplies<>());
  }
  if (sums.form == Sums::Form::kFactor) {
    linalg::AddToFactor(columns, sums.lower);
  } else if (shared) {
    linalg::AddGram(context, columns, sums.lower);
  } else {
    linalg::AddGram(columns, sums.lower);
  }
  sums.rows += block.rows();
}

}  // namespace

void Sums::Merge(Sums other) {
  if (rows == 0) {
    lower = std::move(other.lower);
  } else if (form == Form::kGram) {
    AddScaled(1, other.lower.flat(), lower.flat());
  } else {
    linalg::AddToFactor(other.lower, lower);
  }
  rows += other.rows;
}

Sums Accumulate(const Context& context, const Design& design, const RowSource& source,
                Sums::Form form) {
  const Index size = 1 + design.size() + source.Head(1).targets.cols();
  const Index slab_rows = size > kMaxPrivateSize ? source.rows() : kSlabRows;
  const Index slabs = CeilDiv(source.rows(), slab_rows);
  Sums total{form, {}, 0};
  std::mutex mutex;
  std::map<Index, Sums> waiting;
  Index next = 0;
  context.ParallelFor(slabs, [&](Index slab) {
    const Index start = slab * slab_rows;
    const Index rows = std::min(slab_rows, source.rows() - start);
    Sums sums{form, Matrix(size, size), 0};
    // The extra columns keep a column of the block from falling into a few cache sets.
    Matrix work(size, PaddedRows(std::min(rows, kBlockRows) + 1));
    ForEachPiece(rows, kBlockRows, [&](Index first, Index count) {
      context.Progress("solving", static_cast<double>(start + first) / source.rows());
      AddBlock(context, design, source.Read(start + first, count), slabs == 1, work, sums);
    });
    const std::scoped_lock lock(mutex);
    waiting.emplace(slab, std::move(sums));
    for (; waiting.contains(next); ++next) total.Merge(std::move(waiting.extract(next).mapped()));
  });
  return total;
}

}  // namespace rbfnet
