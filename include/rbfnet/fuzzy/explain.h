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
/// The shares are Shapley values, where a column that is left out takes its value from a row of the
/// background, and the baseline is the background's mean output. Here the background is the sample
/// of the training rows that the model keeps, weighed to have the mean of them all.
[[nodiscard]] Matrix ExplainByInput(const Model& model, const Table& table,
                                    const Context& context = Context());

/// The same against these rows. The time grows with their number.
[[nodiscard]] Matrix ExplainByInput(const Model& model, const Table& table, const Table& background,
                                    const Context& context = Context());

}  // namespace rbfnet
