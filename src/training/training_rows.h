// The user's tables as encoded rows, and what it takes to decode the answers.
#pragma once

#include "core/moments.h"
#include "rbfnet/core/rows.h"
#include "rbfnet/training/fit.h"

namespace rbfnet {

/// The scale of a target that never varies: too small to add anything to it.
inline constexpr double kConstantTargetScale = std::numeric_limits<double>::min();

inline constexpr const char* kAllWeightsZero =
    "every sample weight is zero; at least one must be positive";

/// All that turns a batch into rows to learn from.
struct Encoding {
  Encoder encoder;
  Outputs outputs;
  Vector class_factors = {};  ///< On the weights of each class's rows, unless empty.
};

/// @throws InvalidData if its shapes disagree, or a weight is negative or not finite.
void CheckBatch(const Batch& batch);

/// Borrows a batch's cells, and encodes a block of them on each read.
class TrainingRows final : public RowSource {
 public:
  /// Learns how to encode the batch, and gives its canonical rows. If it is a
  /// sample, `known` has the moments of each input and target over all the rows.
  static TrainingRows Prepare(const Context& context, const Batch& batch, const FitOptions& options,
                              std::span<const Moments> known = {});

  /// The rows that have a weight, in their own order, under an encoding that is settled.
  static TrainingRows Under(const Encoding& encoding, const Batch& batch, UnseenLevels& unseen);

  Index rows() const override { return std::ssize(order_); }
  Sample Read(Index first, Index count) const override { return Take(Iota(count, first)); }
  Sample Take(std::span<const Index> positions) const;

  const Encoding& encoding() const { return encoding_; }
  const Encoder& encoder() const { return encoding_.encoder; }
  const Outputs& outputs() const { return encoding_.outputs; }
  double total_weight() const { return Sum(weights_); }

 private:
  TrainingRows(Encoding encoding, Table inputs, Table targets, std::vector<Index> order,
               Vector weights)
      : encoding_(std::move(encoding)),
        inputs_(std::move(inputs)),
        targets_(std::move(targets)),
        order_(std::move(order)),
        weights_(std::move(weights)) {}

  Encoding encoding_;
  Table inputs_;
  Table targets_;
  std::vector<Index> order_;
  Vector weights_;  // In that order.
};

}  // namespace rbfnet
