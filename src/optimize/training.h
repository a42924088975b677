// What every step of supervised training shares.
#pragma once

#include "core/numeric.h"
#include "loss/loss.h"

namespace rbfnet {

/// The optimisers expect standardised inputs and targets, and row weights that average one.
struct Training {
  const Context& context;
  const Loss& loss;
  bool intercept = true;
  bool hold_widths = false;

  double MeanLoss(const Network& network, const Sample& rows) const {
    return loss.Mean(context, network, rows);
  }
  Training With(const Loss& other) const { return {context, other, intercept, hold_widths}; }
};

/// Makes the weights average one. They are also rounded, so that multiplying them all by a constant
/// leaves no trace for a long descent to amplify.
inline Sample WithUnitWeights(Sample rows) {
  rows.weights = RelativeWeights(rows.weights);
  Scale(rows.weights, rows.rows() / Sum(rows.weights));
  return rows;
}

}  // namespace rbfnet
