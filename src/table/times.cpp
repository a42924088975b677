#include "table/times.h"

#include <array>
#include <cctype>
#include <chrono>
#include <cmath>
#include <cstdlib>
#include <cstring>
#include <ctime>

#include "core/format.h"
#include "table/numbers.h"
#include "table/text.h"

namespace rbfnet {
namespace {

constexpr double kSecondsPerDay = 86400;

// Moves `text` past what `format` matches.
bool Take(const char*& text, const char* format, std::tm& fields) {
  const char* const rest = strptime(text, format, &fields);
  if (rest != nullptr) text = rest;
  return rest != nullptr;
}

// Seconds after midnight, in UTC. Nothing may follow.
std::optional<double> ParseClock(const char* text) {
  std::tm fields{};
  if (!Take(text, " %H:%M", fields)) return {};
  Take(text, ":%S", fields);
  double seconds = 60.0 * fields.tm_min + fields.tm_sec;
  if (*text == '.' || *text == ',') {
    const std::size_t size = 1 + std::strspn(text + 1, "0123456789");
    seconds += ParseNumber({text, size}, *text).value_or(0);
    text += size;
  }
  int hours = fields.tm_hour;
  const std::string rest = Lower(Trim(text));
  if (rest == "am" || rest == "pm") {
    hours = hours % 12 + (rest == "pm" ? 12 : 0);
  } else if (!rest.empty() && rest != "utc" && rest != "gmt" && rest != "z") {
    if (!Take(text, " %z", fields) || *text != '\0') return {};
    seconds -= fields.tm_gmtoff;
  }
  return seconds + 3600.0 * hours;
}

std::optional<double> ParseAs(const char* text, const char* format) {
  std::tm fields{};
  fields.tm_mday = 1;
  if (!Take(text, format, fields)) return {};
  if (std::string_view(format).ends_with("%y") &&
      std::isdigit(static_cast<unsigned char>(text[-2])) == 0)
    return {};  // Such as 1.2.3.
  const int year = fields.tm_year + 1900;
  const auto date = std::chrono::year(year) / (fields.tm_mon + 1) / fields.tm_mday;
  if (year < 1000 || !date.ok()) return {};  // %Y also matches one or two digits.
  std::optional<double> seconds = 0;
  if (*text != '\0')
    seconds = std::strchr("Tt ,", *text) != nullptr ? ParseClock(text + 1) : std::nullopt;
  if (!seconds) return {};
  return (std::chrono::sys_days(date).time_since_epoch().count() * kSecondsPerDay + *seconds) /
         kSecondsPerDay;
}

}  // namespace

std::optional<double> ParseTime(std::string_view cell, DateOrder order) {
  constexpr std::array kPlain = {"%Y-%m-%d",      "%Y/%m/%d",     "%Y.%m.%d", "%d.%m.%Y",
                                 "%d %b %Y",      "%d-%b-%Y",     "%d-%b-%y", "%d %b %y",
                                 "%d/%b/%Y",      "%b %d, %Y",    "%b %d %Y", "%a, %d %b %Y",
                                 "%a, %b %d, %Y", "%Y年%m月%d日", "%b %Y",    "%Y-%m"};
  constexpr std::array kDayFirst = {"%d/%m/%Y", "%d-%m-%Y", "%d/%m/%y", "%d-%m-%y", "%d.%m.%y"};
  constexpr std::array kMonthFirst = {"%m/%d/%Y", "%m-%d-%Y", "%m/%d/%y", "%m-%d-%y", "%d.%m.%y"};
  const std::string text(Trim(cell));
  if (text.size() < 4 || text.size() > 48) return {};
  for (const char* format : kPlain) {
    if (const auto days = ParseAs(text.c_str(), format)) return days;
  }
  for (const char* format : order == DateOrder::kDayFirst ? kDayFirst : kMonthFirst) {
    if (const auto days = ParseAs(text.c_str(), format)) return days;
  }
  if (const auto seconds = ParseClock(text.c_str())) return *seconds / kSecondsPerDay;
  return {};
}

bool DependsOnDateOrder(std::string_view cell) {
  constexpr std::string_view kDigits = "0123456789";
  cell = Trim(cell);
  const std::size_t first = cell.find_first_not_of(kDigits);
  if (first == 0 || first > 2 || (cell[first] != '/' && cell[first] != '-')) return false;
  const std::size_t second = cell.find_first_not_of(kDigits, first + 1);
  return second > first + 1 && second <= first + 3 && cell[second] == cell[first];
}

std::string TimeText(double days) {
  const auto seconds =
      static_cast<std::time_t>(std::round(std::fmax(-1e6, std::fmin(days, 1e6)) * kSecondsPerDay));
  std::tm fields{};
  gmtime_r(&seconds, &fields);
  const char* const format = seconds % 86400 == 0 ? "%F" : days > 0 && days < 1 ? "%T" : "%F %T";
  std::array<char, 32> text{};
  return {text.data(), std::strftime(text.data(), text.size(), format, &fields)};
}

}  // namespace rbfnet
