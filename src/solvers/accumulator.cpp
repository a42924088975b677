#include "solvers/accumulator.h"

#include "linalg/dense.h"

namespace rbfnet {

using Form = Sums::Form;

Accumulator::Accumulator(const Context& context, const Pass& pass, const Design& design, Index rows,
                         Index outputs, bool shared)
    : context_(context), pass_(pass), design_(design), shared_(shared) {
  const Index size = 1 + design.size();
  sums_.form = pass.form;
  if (sums_.triangular()) {
    sums_.matrix = Matrix(size + outputs, size + outputs);
    // The extra columns keep a column of the block from falling into a few cache sets.
    work_ = Matrix(size + outputs, PaddedRows(std::min(rows, kBlockRows) + 1));
  } else {
    const Index extra = pass.form == Form::kResidual ? 1 : 0;
    sums_.matrix = Matrix(outputs + extra, size + extra);
    work_ = Matrix(size, kTileRows);
    products_ = Matrix(outputs + extra, size);
  }
  Fill(work_.Rows(0, 1), 1);
}

void Accumulator::Add(Sample block) {
  block = pass_.Linearize(context_, std::move(block));
  sums_.rows += block.rows();
  if (products_.empty()) {
    AddSquare(block);
  } else {
    ForEachPiece(block.rows(), kTileRows,
                 [&](Index top, Index count) { AddProducts(block, top, count); });
  }
}

void Accumulator::AddSquare(const Sample& block) {
  const MutableView columns = work_.Cols(0, block.rows());
  Fill(columns.Rows(0, 1), 1);
  design_.Evaluate(context_, block.inputs, work_.Rows(1, design_.size()));
  Copy(Transposed(block.targets), columns.Rows(1 + design_.size(), block.targets.cols()));
  if (std::ranges::count(block.weights, 1.0) < block.rows()) {
    Vector roots = block.weights;
    for (double& root : roots) root = std::sqrt(root);
    for (Index j = 0; j < columns.rows(); ++j)
      std::ranges::transform(columns.Row(j), roots, columns.Row(j).begin(), std::multiplies<>());
  }
  if (sums_.form == Form::kFactor) {
    linalg::AddToFactor(columns, sums_.matrix);
  } else if (shared_) {
    linalg::AddGram(context_, columns, sums_.matrix);
  } else {
    linalg::AddGram(columns, sums_.matrix);
  }
}

// Each tile of features is used twice while it is in the cache, and then forgotten.
void Accumulator::AddProducts(const Sample& block, Index top, Index count) {
  const Index outputs = block.targets.cols();
  const bool residual = sums_.form == Form::kResidual;
  const MutableView features = work_.Rows(1, design_.size());
  design_.Evaluate(context_, block.inputs.Rows(top, count), features);
  Matrix z(products_.rows(), kTileRows, 1);
  kernels::Best().multiply(pass_.direction, features, z.Rows(0, outputs), kernels::Mode::kAssign);
  for (Index o = 0; o < z.rows(); ++o) {
    for (Index i = 0; i < count; ++i) {
      if (residual && o < outputs) {
        z(o, i) = block.targets(top + i, o) - z(o, i);
        sums_.matrix(o, work_.rows()) += block.weights[top + i] * Square(z(o, i));
      }
      z(o, i) *= block.weights[top + i];
    }
  }
  Fill(z.Cols(count, kTileRows - count), 0);
  kernels::Best().dot_rows(z, work_, products_);
  for (Index o = 0; o < z.rows(); ++o) AddScaled(1, products_.Row(o), sums_.matrix.Row(o));
}

}  // namespace rbfnet
