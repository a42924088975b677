// Where on a cycle a rule fires, in words.
#pragma once

#include <functional>

#include "rbfnet/table/input_map.h"

namespace rbfnet {

/// Such as "angle is about 40 (± 25)". `cost` is minus the log of the membership at an angle in
/// radians. Empty if that varies by less than `faint`.
std::string CycleText(const ColumnEncoding& column, double period, double faint,
                      const std::function<double(double)>& cost);

/// Such as "the hour of start". With no period, it is the column's own name.
std::string CycleName(const ColumnEncoding& column, double period);

/// Such as "14:00", "Friday 12:00", or "day 46" of the year.
std::string PhaseName(const ColumnEncoding& column, double period, double phase);

}  // namespace rbfnet
