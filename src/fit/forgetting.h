// Forgetting only what new rows replace.
//
// If all old rows faded alike, a plant that sat idle would soon remember nothing but its idle
// state. So an old row fades by `forgetting` for each new row only as far as the new rows come from
// the same ground. Where they are spread as the old ones were, this is plain exponential
// forgetting. The idea is the directional forgetting of Kulhavy and Karny (1984), here for a batch
// at a time.
#pragma once

#include "rbfnet/model/trust.h"
#include "solvers/sums.h"

namespace rbfnet {

/// The `old` sums, each direction of the weights multiplied by `fade` as far as the sums of the
/// `recent` rows inform it.
Sums FadedSums(const Context& context, Sums old, const Sums& recent, Index outputs, double fade);

/// The factor on each old row's weight: `fade`, as far as the `recent` rows fall near it.
Vector RowFades(const Coverage& coverage, MatrixView old, MatrixView recent, double fade);

}  // namespace rbfnet
