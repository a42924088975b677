// The user's tables as encoded rows, and what it takes to decode the answers.
#pragma once

#include "core/moments.h"
#include "rbfnet/core/rows.h"
#include "rbfnet/table/input_map.h"
#include "rbfnet/training/options.h"
#include "rows/canonical.h"

namespace rbfnet {

/// The scale of a target that never varies: too small to add anything to it.
inline constexpr double kConstantTargetScale = std::numeric_limits<double>::min();

inline constexpr const char* kAllWeightsZero =
    "every sample weight is zero; at least one must be positive";

/// All that turns a batch into rows to learn from.
struct Encoding {
  InputMap input_map;
  Outputs outputs;
  Vector class_factors = {};  ///< On the weights of each class's rows, unless empty.
  Matrix target_bounds = {};  ///< Unless empty, a row for each target, which is clamped to it.

  double Bounded(Index output, double target) const {
    return target_bounds.empty()
               ? target
               : std::clamp(target, target_bounds(output, 0), target_bounds(output, 1));
  }
};

/// @throws InvalidData if its shapes disagree, or a weight is negative or not finite.
void CheckBatch(const Batch& batch);

/// Borrows a batch's cells, and encodes a block of them on each read.
class TrainingRows final : public RowSource {
 public:
  /// Learns how to encode the batch, and gives its canonical rows. If it is a sample, `known` has
  /// the moments of each input and target over all the rows. To validate by time it needs
  /// positions.
  static TrainingRows Learn(const Context& context, const Batch& batch, const FitOptions& options,
                            std::span<const Moments> known = {});

  /// The canonical rows under a model's encoding, with their classes weighed afresh.
  static TrainingRows Canonical(const Encoding& encoding, const Batch& batch,
                                const FitOptions& options, UnseenLevels& unseen);

  /// The rows that have a weight, as they stand, under an encoding that is settled.
  static TrainingRows AsListed(const Encoding& encoding, const Batch& batch, UnseenLevels& unseen);

  Index rows() const override { return std::ssize(order_.rows); }
  Index distinct_rows() const { return order_.distinct; }
  Sample Read(Index first, Index count) const override { return Take(Iota(count, first)); }
  Sample Take(std::span<const Index> positions) const;

  /// Whether some rows lack some of several targets, which are then NaN.
  bool HasTargetGaps() const;

  /// @throws InvalidData at the first such gap.
  void RequireFullTargets() const;

  double LeastTarget(Index output) const;  ///< In the user's units.

  /// The rows that have this target, with it alone.
  TrainingRows WithTarget(Index output) const;

  /// The first rows, not yet encoded.
  Matrix RawHead(Index count) const;

  bool has_gradients() const { return !cells_.gradients.empty(); }

  /// For each row, the derivatives of each scaled target by each encoded input. It may be empty.
  Matrix Gradients() const;

  /// `map` must have the same columns and levels.
  void SetInputMap(InputMap map) { encoding_.input_map = std::move(map); }
  void SetNoise(double noise) { encoding_.outputs.loss.noise = noise; }

  const Encoding& encoding() const { return encoding_; }
  const InputMap& input_map() const { return encoding_.input_map; }
  const Outputs& outputs() const { return encoding_.outputs; }
  double total_weight() const { return Sum(order_.weights); }

 private:
  TrainingRows(Encoding encoding, Batch cells, CanonicalRows order, bool in_time)
      : encoding_(std::move(encoding)),
        cells_(std::move(cells)),
        order_(std::move(order)),
        in_time_(in_time) {}

  Encoding encoding_;
  Batch cells_;  // All numbers: raw inputs, targets or their classes' positions, and group numbers.
  CanonicalRows order_;
  bool in_time_;
};

}  // namespace rbfnet
