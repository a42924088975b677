// What the target columns are: quantities, or the labels of classes.
#pragma once

#include "rbfnet/training/options.h"

namespace rbfnet {

/// As the options say, or else classification for one column of text or of two whole numbers.
Task TaskOf(const Table& targets, const FitOptions& options);

/// Leaves `targets` as full columns of numbers, or of positions among the labels. The outputs of a
/// regression have no scale yet.
Outputs InterpretTargets(const Context& context, Table& targets, const FitOptions& options);

/// The factor for each class that `class_weights` asks for, given each one's total weight.
Vector ClassFactors(const Outputs& outputs, const ClassWeights& class_weights,
                    std::span<const double> totals);

}  // namespace rbfnet
