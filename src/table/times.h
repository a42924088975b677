// Dates and times of day, as days since 1970-01-01.
#pragma once

#include <array>
#include <optional>
#include <string>
#include <string_view>

#include "rbfnet/table/table.h"

namespace rbfnet {

/// As in C, a year of two digits is no later than this, unless a format says otherwise.
inline constexpr int kUsualLastYear = 2068;

/// Reads the common spellings of a date, a time of day, or both with a zone. The day comes first
/// unless the format says otherwise.
std::optional<double> ParseTime(std::string_view cell, const TextFormat& format = {});

/// Whether it is a time in any order of day, month and year.
bool SpellsTime(std::string_view cell);

/// Days, from a duration as Python and pandas print it: "3 days" or "3 days 04:00:00".
std::optional<double> ParseDuration(std::string_view cell);

/// The numbers of a date whose order is not plain, such as 03/04/2026 or 24-07-20.
struct ShortDate {
  std::array<int, 3> numbers = {};
  char separator = '/';

  static std::optional<ShortDate> Of(std::string_view cell);
  bool Allows(DateOrder order) const;
};

/// ISO 8601, with the time only if it is not midnight.
std::string TimeText(double days);

}  // namespace rbfnet
