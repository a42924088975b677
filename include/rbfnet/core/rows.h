// Rows of numbers to learn from, in memory or a block at a time.
#pragma once

#include <span>

#include "rbfnet/core/matrix.h"

namespace rbfnet {

/// Encoded rows in memory.
struct Sample {
  Matrix inputs;
  Matrix targets;  ///< Classes are one-hot.
  Vector weights;  ///< Positive, one for each row.

  Index rows() const { return inputs.rows(); }
  void Append(const Sample& more);
  [[nodiscard]] Sample Take(std::span<const Index> rows) const;
  [[nodiscard]] Sample Head(Index count) const;  ///< The first rows, at most `count`.
};

/// Gives the same blocks of rows on every pass, to any number of threads. The
/// order is random, so that the first rows are a fair sample of them all.
class RowSource {
 public:
  virtual ~RowSource() = default;
  virtual Index rows() const = 0;
  [[nodiscard]] virtual Sample Read(Index first, Index count) const = 0;

  [[nodiscard]] Sample Head(Index count) const { return Read(0, std::min(count, rows())); }
};

/// Borrows a sample.
class SampleRows final : public RowSource {
 public:
  explicit SampleRows(const Sample& sample) : sample_(&sample) {}
  Index rows() const override { return sample_->rows(); }
  Sample Read(Index first, Index count) const override;

 private:
  const Sample* sample_;
};

}  // namespace rbfnet
