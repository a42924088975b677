// Columns that come round again: angles, and the day, week and year of a date.
#pragma once

#include "rbfnet/table/input_map.h"

namespace rbfnet {

inline constexpr double kDay = 1;
inline constexpr double kWeek = 7;
inline constexpr double kYear = 365.2425;

/// The map with the columns of these names, or positions, read only by their phase.
/// @throws InvalidOption for one that is not there, or holds no numbers.
InputMap WithPeriods(const InputMap& map, const std::map<std::string, double>& periods);

/// The map with each date's place in those cycles that the `raw` rows go round more than once, at
/// several phases.
InputMap WithCalendar(const InputMap& map, MatrixView raw);

}  // namespace rbfnet
