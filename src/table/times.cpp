#include "table/times.h"

#include <array>
#include <cctype>
#include <charconv>
#include <chrono>
#include <cmath>
#include <cstdlib>
#include <cstring>
#include <ctime>
#include <utility>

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

// Moves `text` past a whole number.
std::optional<int> TakeInteger(std::string_view& text) {
  int value = 0;
  const auto [stop, error] = std::from_chars(text.begin(), text.end(), value);
  if (error != std::errc()) return {};
  text = {stop, text.end()};
  return value;
}

// Seconds, from hours that may pass 24, as in 36:15:00.
std::optional<double> ParseElapsed(std::string_view text) {
  const std::optional<int> hours = text.starts_with('-') ? std::nullopt : TakeInteger(text);
  if (!hours || std::ranges::count(text, ':') != 2) return {};
  return ParseClock(Format("0{}", text).c_str()).transform([&](double seconds) {
    return seconds + 3600.0 * *hours;
  });
}

std::optional<double> ParseAs(const char* text, std::string_view format, int last_year) {
  std::tm fields{};
  fields.tm_mday = 1;
  const char* const start = text;
  if (!Take(text, format.data(), fields)) return {};  // NOLINT(*-stringview-data-usage): a literal.
  int year = fields.tm_year + 1900;
  if (format.contains("%y")) {
    const char other_digit = format.starts_with("%y") ? start[1] : text[-2];
    if (std::isdigit(static_cast<unsigned char>(other_digit)) == 0) return {};  // Such as 1.2.3.
    year = last_year - (last_year - year % 100) % 100;
  }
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

std::optional<double> ParseTime(std::string_view cell, const TextFormat& format) {
  constexpr std::array kPlain = {"%Y-%m-%d",      "%Y/%m/%d",     "%Y.%m.%d", "%d.%m.%Y",
                                 "%d %b %Y",      "%d-%b-%Y",     "%d-%b-%y", "%d %b %y",
                                 "%d/%b/%Y",      "%b %d, %Y",    "%b %d %Y", "%a, %d %b %Y",
                                 "%a, %b %d, %Y", "%Y年%m月%d日", "%b %Y",    "%Y-%m"};
  // In the order of DateOrder. No one writes the month first with dots.
  static const std::array<std::vector<const char*>, 3> by_order = {
      {{"%d/%m/%Y", "%d-%m-%Y", "%d/%m/%y", "%d-%m-%y", "%d.%m.%y"},
       {"%m/%d/%Y", "%m-%d-%Y", "%m/%d/%y", "%m-%d-%y", "%d.%m.%y"},
       {"%y/%m/%d", "%y-%m-%d", "%y.%m.%d"}}};
  const std::string text(Trim(cell));
  if (text.size() < 4 || text.size() > 48) return {};
  const auto& ordered =
      by_order[std::to_underlying(format.date_order.value_or(DateOrder::kDayFirst))];
  for (const std::span<const char* const> patterns :
       {std::span<const char* const>(kPlain), {ordered}}) {
    for (const char* pattern : patterns) {
      if (const auto days =
              ParseAs(text.c_str(), pattern, format.last_year.value_or(kUsualLastYear)))
        return days;
    }
  }
  const auto seconds = ParseClock(text.c_str()).or_else([&] { return ParseElapsed(text); });
  return seconds.transform([](double count) { return count / kSecondsPerDay; });
}

bool SpellsTime(std::string_view cell) {
  using enum DateOrder;
  return ParseTime(cell) || (ShortDate::Of(cell) && (ParseTime(cell, {.date_order = kMonthFirst}) ||
                                                     ParseTime(cell, {.date_order = kYearFirst})));
}

std::optional<double> ParseDuration(std::string_view cell) {
  const std::optional<int> days = TakeInteger(cell);
  if (!days || !cell.starts_with(" day")) return {};
  cell.remove_prefix(std::min(cell.size(), cell.find_first_not_of("s, +", 4)));
  const std::optional<double> seconds = cell.empty() ? 0 : ParseElapsed(cell);
  if (!seconds) return {};
  return (*days * kSecondsPerDay + *seconds) / kSecondsPerDay;
}

std::optional<ShortDate> ShortDate::Of(std::string_view cell) {
  cell = Trim(cell);
  const std::size_t digits = cell.find_first_not_of("0123456789");
  if (digits == 0 || digits > 2 || !std::string_view("/-.").contains(cell[digits])) return {};
  ShortDate date{.separator = cell[digits]};
  for (int k = 0; k < 3; ++k) {
    if (k > 0 && !cell.starts_with(date.separator)) return {};
    cell.remove_prefix(k > 0 ? 1 : 0);
    date.numbers[k] = TakeInteger(cell).value_or(-1);
  }
  const bool plain = date.separator == '.' && date.numbers[2] >= 100;
  if (plain || std::ranges::min(date.numbers) < 0) return {};
  return date;
}

bool ShortDate::Allows(DateOrder order) const {
  const auto fit = [](int day, int month) {
    return day >= 1 && day <= 31 && month >= 1 && month <= 12;
  };
  const auto [first, second, third] = numbers;
  return order == DateOrder::kDayFirst     ? fit(first, second)
         : order == DateOrder::kMonthFirst ? fit(second, first) && separator != '.'
                                           : fit(third, second);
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
