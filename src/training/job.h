// What every step of supervised training shares.
#pragma once

#include <optional>

#include "core/machine.h"
#include "core/numeric.h"
#include "rbfnet/core/context.h"
#include "rbfnet/core/rows.h"
#include "rbfnet/network/network.h"

namespace rbfnet {

/// Inputs and targets are standardised, and the weights average one.
struct Job {
  const Context& context;
  bool classes = false;  ///< Outputs are then logits, and the loss is cross-entropy.
  bool intercept = true;
  bool hold_widths = false;
  double deadline = kInfinity;

  bool OutOfTime() const { return std::isfinite(deadline) && Now() > deadline; }
};

/// Each row's weighted loss: the summed square error, or the cross-entropy.
Vector RowLosses(const Job& job, MatrixView outputs, const Sample& rows);

/// Their weighted mean for a network.
double MeanLoss(const Job& job, const Network& network, const Sample& rows);

}  // namespace rbfnet
