#pragma once

#include "solvers/sums.h"

namespace rbfnet {

/// Sums the blocks of rows that it is given, in working memory of its own.
class Accumulator {
 public:
  static constexpr Index kBlockRows = 384;

  /// Borrows all three. A `shared` Gram matrix is tiled over the threads.
  Accumulator(const Context& context, const Pass& pass, const Design& design, Index rows,
              Index outputs, bool shared);

  /// Up to kBlockRows.
  void Add(Sample block);

  Sums Finish() && { return std::move(sums_); }

 private:
  void AddSquare(const Sample& block);
  void AddProducts(const Sample& block, Index top, Index count);

  const Context& context_;
  const Pass& pass_;
  const Design& design_;
  bool shared_;
  Sums sums_;
  Matrix work_;
  Matrix products_;
};

}  // namespace rbfnet
