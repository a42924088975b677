// What a model believes of the function at some rows: a mean and a variance for each scaled output.
#pragma once

#include "rbfnet/model/model.h"

namespace rbfnet {

/// For each raw row, the means and then the variances. They come from `posterior` if it is not
/// null, and else from the network and its weights' posterior.
/// @throws InvalidData for a model that was saved without one.
Matrix BeliefAt(const Model& model, const Posterior* posterior, MatrixView raw);

/// @throws InvalidOption for a classifier.
void RequireRegression(const Model& model, std::string_view purpose);

}  // namespace rbfnet
