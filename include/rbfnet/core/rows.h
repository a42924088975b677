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

  /// Rows with one value here are held out together. If empty, the rows are independent.
  Vector groups = {};
  bool in_time = false;  ///< Whether those values are times, so that later rows judge earlier ones.

  Index rows() const { return inputs.rows(); }
  void Append(const Sample& more);
  [[nodiscard]] Sample Take(std::span<const Index> rows) const;
  [[nodiscard]] Sample Head(Index count) const;   ///< The first rows, at most `count`.
  [[nodiscard]] Sample After(Index count) const;  ///< The rest.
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

/// Borrows the first rows of a source.
class HeadRows final : public RowSource {
 public:
  HeadRows(const RowSource& source, Index rows) : source_(source), rows_(rows) {}
  Index rows() const override { return rows_; }
  Sample Read(Index first, Index count) const override { return source_.Read(first, count); }

 private:
  const RowSource& source_;
  Index rows_;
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
