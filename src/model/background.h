// The few training rows that a model keeps, so that it can explain itself against them all.
#pragma once

#include "rbfnet/model/trust.h"
#include "rbfnet/table/outputs.h"

namespace rbfnet {

/// All the rows, if they are few. Otherwise some of the first at even steps of the answer, with
/// weights that give them the mean answer of all the rows, or of as many as `operations` allow.
Background ChooseBackground(const Context& context, const Network& network, const Outputs& outputs,
                            const RowSource& rows, double operations);

}  // namespace rbfnet
