#include "table/parse_column.h"

#include <chrono>

#include "core/fail.h"
#include "core/numeric.h"
#include "table/format_clues.h"
#include "table/levels.h"
#include "table/numbers.h"
#include "table/text.h"
#include "table/times.h"

namespace rbfnet {
namespace {

class ColumnParser {
 public:
  ColumnParser(const Table& table, const Column& text)
      : table_(table), text_(text), format_(text.format.Or(FormatClues(text).Format())) {}

  Column Numbers() {
    if (!format_.decimal) SettleDecimalMark();
    Vector values;
    for (const std::string& level : text_.levels) {
      values.push_back(ParseNumber(level, format_.decimal.value_or('.'))
                           .or_else([&] { return ParseBoolean(level); })
                           .or_else([&] { return ParseDuration(level); })
                           .value_or(kNaN));
    }
    return Cells(values, "number");
  }

  Column Times() const {
    if (!format_.date_order) RefuseOpenOrder();
    Vector values;
    for (const std::string& level : text_.levels)
      values.push_back(ParseTime(level, format_).value_or(kNaN));
    if (!format_.last_year) RefuseOpenCentury(values);
    return Cells(values, "date");
  }

 private:
  // Fails at the first cell whose level is `faulty`. `fault` follows the cell in the message.
  void Refuse(const std::function<bool(Index level)>& faulty, std::string_view fault) const {
    const Index row = FirstRowWith(text_, table_.rows, faulty);
    if (row == table_.rows) return;
    Fail("{}: {} {}", table_.Where(row, text_),
         Quoted(text_.levels[static_cast<Index>(text_[row])]), fault);
  }

  void RefuseAmbiguous(const std::function<bool(Index level)>& ambiguous, std::string_view why,
                       std::string_view option) const {
    Refuse(ambiguous,
           table_.source.empty()
               ? Format("is ambiguous, since {}; convert the column from text first", why)
               : Format("is ambiguous, since {}; pass {}", why, option));
  }

  void SettleDecimalMark() {
    const Spelling& file = table_.spelling;
    format_.decimal = DecimalMarkOfFile(file);
    if (format_.decimal) return;
    const bool points_are_plain = !file.saw_decimal_comma && !file.doubt_points;
    const auto ambiguous = [&](Index k) {
      const std::string& level = text_.levels[k];
      return (level.contains(',') || !points_are_plain) && DependsOnDecimalMark(level);
    };
    RefuseAmbiguous(ambiguous, "its mark may separate thousands or decimals",
                    "--decimal . or --decimal ,");
  }

  void RefuseOpenOrder() const {
    const auto ambiguous = [&](Index k) {
      const std::string& level = text_.levels[k];
      const auto differs = [&](DateOrder order) {
        const std::optional<double> other = ParseTime(level, {.date_order = order});
        return other && other != ParseTime(level);
      };
      return ShortDate::Of(level) &&
             (differs(DateOrder::kMonthFirst) || differs(DateOrder::kYearFirst));
    };
    RefuseAmbiguous(ambiguous, "the day, the month or the year may come first",
                    "--date-order dmy, mdy or ymd");
  }

  // A year far ahead may be a due date, or a birthday of the last century.
  void RefuseOpenCentury(std::span<const double> days) const {
    using namespace std::chrono;
    const sys_days today = floor<std::chrono::days>(system_clock::now());
    const int this_year = static_cast<int>(year_month_day(today).year());
    constexpr int kYearsAhead = 10;
    const TextFormat soon = format_.Or({.last_year = this_year + kYearsAhead});
    const auto ambiguous = [&](Index k) {
      return days[k] > today.time_since_epoch().count() &&
             ParseTime(text_.levels[k], soon) != days[k];
    };
    RefuseAmbiguous(ambiguous, "its year may be of this century or the last",
                    Format("the latest year that it can mean, as in --last-year {}", this_year));
  }

  Column Cells(std::span<const double> values, std::string_view kind) const {
    Refuse([&](Index k) { return std::isnan(values[k]) && !SpellsMissing(text_.levels[k]); },
           Format("is not a {}; correct or empty the cell, or, if the column holds categories, fit "
                  "with --categorical (in Python, as a category dtype)",
                  kind));
    Column cells = MapLevels(text_, table_.rows, values);
    cells.format = format_;
    return cells;
  }

  const Table& table_;
  const Column& text_;
  TextFormat format_;
};

}  // namespace

Column ParseColumn(const Table& table, const Column& text, ColumnKind kind) {
  ColumnParser parser(table, text);
  return kind == ColumnKind::kTime ? parser.Times() : parser.Numbers();
}

std::optional<char> DecimalMarkOfFile(const Spelling& spelling) {
  if (spelling.saw_decimal_point == spelling.saw_decimal_comma) return {};
  return spelling.saw_decimal_point ? '.' : ',';
}

}  // namespace rbfnet
