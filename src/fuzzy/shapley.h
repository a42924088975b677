// Shapley values (Shapley 1953) of the columns. A coalition is worth the mean output when its
// columns come from the row, and the others from a row of the background.
//
// Each function adds to `shares`, which has a row for each of the `inputs` and, for each column, a
// value for each of the network's outputs.
#pragma once

#include "rbfnet/model/trust.h"
#include "rbfnet/table/input_map.h"

namespace rbfnet {

/// Of these units, which must be products of memberships, times their constants. It is exact. With
/// memberships a in the row and b in the background, a unit's share of column k is
///
///   (a_k - b_k) * integral from 0 to 1 of prod_{l != k} (t a_l + (1 - t) b_l) dt
///
/// (Owen 1972). That is a polynomial, so half as many Gauss-Legendre nodes as columns give it.
void AddProductShares(const Context& context, const InputMap& map, const Network& network,
                      std::span<const Index> units, const Background& background, MatrixView inputs,
                      MutableView shares);

/// Of any function of encoded rows. With few columns it tries every coalition, which is exact.
/// Otherwise it takes the columns in a fixed set of orders, each forward and backward, which is
/// exact for interactions of two. Either way the shares add up.
void AddCoalitionShares(const Context& context, const InputMap& map,
                        const std::function<void(MatrixView, MutableView)>& function,
                        const Background& background, MatrixView inputs, MutableView shares);

}  // namespace rbfnet
