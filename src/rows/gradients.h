// Derivatives that were observed beside the targets.
#pragma once

#include "rbfnet/rows/batch.h"
#include "rbfnet/table/input_map.h"

namespace rbfnet {

/// The batch's gradients as numbers, with a column for each of the `inputs`, in their order.
/// @throws InvalidData if they do not match the inputs and targets.
std::vector<Table> GradientsByInput(const Batch& batch, const Table& inputs);

/// Turns derivatives by the columns of `raw` rows into derivatives by the encoded inputs.
/// @throws InvalidData for one by a column that has no plain slope, such as a category.
Matrix EncodeGradients(const InputMap& map, MatrixView raw, MatrixView gradients);

}  // namespace rbfnet
