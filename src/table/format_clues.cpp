#include "table/format_clues.h"

#include <algorithm>
#include <utility>

#include "table/numbers.h"
#include "table/times.h"

namespace rbfnet {
namespace {

constexpr std::array kDateOrders = {DateOrder::kDayFirst, DateOrder::kMonthFirst,
                                    DateOrder::kYearFirst};

}  // namespace

void FormatClues::Add(const Column& column) {
  constexpr int kDecisive = 50;
  const TextFormat settled = Format();
  for (const std::string& level : column.levels) {
    if (std::abs(points_over_commas_) == kDecisive) break;
    if (!settled.decimal) AddNumber(level);
    if (!settled.date_order) AddDate(level);
  }
}

void FormatClues::AddNumber(std::string_view cell) {
  if (const auto mark = DecimalMarkOf(cell)) {
    points_over_commas_ += *mark == '.' ? 1 : -1;
  } else if (!doubtful_numbers_) {
    doubtful_numbers_ = DependsOnDecimalMark(cell);
  }
}

void FormatClues::AddDate(std::string_view cell) {
  const std::optional<ShortDate> date = ShortDate::Of(cell);
  if (!date) return;
  for (const DateOrder order : kDateOrders)
    misfits_[std::to_underlying(order)] += date->Allows(order) ? 0 : 1;
  first_numbers_.set(date->numbers[0]);
  last_numbers_.set(date->numbers[2] % 100);
}

std::optional<DateOrder> FormatClues::Order(std::optional<DateOrder> expected) const {
  std::vector<DateOrder> orders(kDateOrders.begin(), kDateOrders.end());
  std::erase_if(orders, [&](DateOrder order) {
    return misfits_[std::to_underlying(order)] > std::ranges::min(misfits_);
  });
  if (std::ranges::contains(orders, expected)) return expected;
  // Nearly every date such as 13/04/26 can also be read year first. But days vary more than years.
  if (orders.size() > 1 && first_numbers_.count() > last_numbers_.count())
    std::erase(orders, DateOrder::kYearFirst);
  return orders.size() == 1 ? std::optional(orders[0]) : std::nullopt;
}

TextFormat FormatClues::Format(const TextFormat& expected) const {
  return {points_over_commas_ == 0  ? expected.decimal
          : points_over_commas_ > 0 ? '.'
                                    : ',',
          Order(expected.date_order), expected.last_year};
}

bool FormatClues::ConfuseDayAndMonth() const {
  return misfits_[std::to_underlying(DateOrder::kDayFirst)] ==
         misfits_[std::to_underlying(DateOrder::kMonthFirst)];
}

bool FormatClues::LeaveDoubt(const TextFormat& given) const {
  const TextFormat format = given.Or(Format());
  return (doubtful_numbers_ && !format.decimal) || (first_numbers_.any() && !format.date_order);
}

Column InTrainedFormat(const Table& table, Column column, TextFormat trained) {
  const FormatClues clues(column);
  if (!table.source.empty()) {
    trained.decimal.reset();
    if (clues.ConfuseDayAndMonth() && trained.date_order != DateOrder::kYearFirst)
      trained.date_order.reset();
  }
  column.format = column.format.Or(clues.Format(trained));
  return column;
}

}  // namespace rbfnet
