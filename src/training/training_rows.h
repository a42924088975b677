// The user's tables as canonical, encoded rows, and what it takes to decode the answers.
#pragma once

#include "rbfnet/core/rows.h"
#include "rbfnet/training/options.h"
#include "table/canonical.h"

namespace rbfnet {

/// Borrows the tables' cells, and encodes a block of them on each read.
class TrainingRows final : public RowSource {
 public:
  /// Checks the tables, and learns how to encode them.
  static TrainingRows Prepare(const Context& context, const Table& inputs, const Table& targets,
                              std::span<const double> weights, const FitOptions& options);

  Index rows() const override { return std::ssize(canonical_.rows); }
  Sample Read(Index first, Index count) const override;

  const Encoder& encoder() const { return encoder_; }
  const Outputs& outputs() const { return outputs_; }

 private:
  TrainingRows(Table inputs, Table targets, CanonicalRows canonical, Encoder encoder,
               Outputs outputs)
      : inputs_(std::move(inputs)),
        targets_(std::move(targets)),
        canonical_(std::move(canonical)),
        encoder_(std::move(encoder)),
        outputs_(std::move(outputs)) {}

  Table inputs_;
  Table targets_;
  CanonicalRows canonical_;
  Encoder encoder_;
  Outputs outputs_;
};

}  // namespace rbfnet
