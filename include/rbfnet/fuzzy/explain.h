// Splits each prediction into shares that add up to it. For a classifier they
// add up to its outputs before they become probabilities, and under a log link to its logarithm.
#pragma once

#include "rbfnet/model/model.h"

namespace rbfnet {

/// For each rule, in the order of RulesOf, a column for each output.
[[nodiscard]] Matrix ExplainByRule(const Model& model, const Table& table,
                                   const Context& context = Context());

/// For each training column and then for the baseline, a column for each output.
///
/// The baseline is the mean output on typical rows. A column's share estimates
/// its Shapley value: the mean change as columns take this row's values one by
/// one, in a fixed set of orders. It costs about 32 predictions for each column.
[[nodiscard]] Matrix ExplainByInput(const Model& model, const Table& table,
                                    const Context& context = Context());

}  // namespace rbfnet
