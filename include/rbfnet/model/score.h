// How well a model predicts a table whose answers are known.
#pragma once

#include "rbfnet/loss/errors.h"
#include "rbfnet/model/model.h"

namespace rbfnet {

struct TargetScore {
  std::string name;
  double rmse = 0;
  double worst_error = 0;
  double r2 = 0;
};

struct ClassScore {
  std::string label;
  Index rows = 0;
  double recall = 0;     ///< NaN if no row has the label.
  double precision = 0;  ///< NaN if it is never predicted.
};

struct Score {
  Index rows = 0;
  std::vector<TargetScore> targets = {};  ///< For regression.

  double accuracy = 0;
  double log_loss = 0;                   ///< Each probability counts as at least 1e-15.
  std::vector<ClassScore> classes = {};  ///< For classification.
};

/// The target columns of `table`, by name: their values, or one-hot labels. A
/// label that the model does not know is noted, and gives a row of zeros.
[[nodiscard]] Matrix TargetsOf(const Context& context, const Outputs& outputs, const Table& table);

/// The same from a table of just those columns, in order, whatever their names.
[[nodiscard]] Matrix TargetsByPosition(const Context& context, const Outputs& outputs,
                                       Table targets);

/// `table` holds the inputs and the targets.
[[nodiscard]] Score Evaluate(const Model& model, const Table& table,
                             const Context& context = Context());

[[nodiscard]] Score Evaluate(const Model& model, const Blocks& blocks,
                             const Context& context = Context());

}  // namespace rbfnet
