// Dates and times of day, as days since 1970-01-01.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "rbfnet/table/table.h"

namespace rbfnet {

/// Reads the common spellings of a date, a time of day, or both with a zone.
std::optional<double> ParseTime(std::string_view cell, DateOrder order);

/// Whether it starts with two numbers that could each be the day, as in 03/04/2026.
bool DependsOnDateOrder(std::string_view cell);

/// ISO 8601, with the time only if it is not midnight.
std::string TimeText(double days);

}  // namespace rbfnet
