// The digits that a reader of rules is shown. Rounding a second time changes nothing.
#pragma once

#include "rbfnet/network/clause.h"

namespace rbfnet {

/// To the largest power of ten that is not over `step`.
double RoundedTo(double value, double step);

/// What a rule adds to an output whose deviation is `scale`.
inline double RoundedWeight(double weight, double scale) { return RoundedTo(weight, scale / 100); }

/// Such as "14%" or "0.3%".
std::string Percent(double share);

/// Within the day, times are told in hours.
double ShownUnitsPerValue(const InputMap& map, const Clause& clause);

/// The width gets two digits, and the threshold as many as tell a tenth of the width.
[[nodiscard]] Clause Rounded(const InputMap& map, Clause clause);

}  // namespace rbfnet
