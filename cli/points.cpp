#include "cli/points.h"

#include <cmath>

#include "cli/tables.h"
#include "core/fail.h"
#include "table/format_clues.h"
#include "table/interpret.h"
#include "table/times.h"

namespace rbfnet::cli {
namespace {

std::vector<std::string> ValueNamesOf(const Arguments& arguments, const Table& table) {
  if (table.rows == 0) Fail("{} has no points", table.source);
  if (arguments.Has("--value")) return table.Select(NamesIn(arguments, "--value", &table)).Names();
  if (table.named) Fail<InvalidOption>("--value is required: name the column to interpolate");
  return {table.columns.back().name};
}

Matrix NumbersIn(const Table& table, const std::vector<std::string>& names) {
  Table numbers = table.Select(names);
  for (Column& column : numbers.columns) column = AsNumbers(table, column);
  return GatherRows(numbers);
}

}  // namespace

Table ReadPoints(const Arguments& arguments, const Context& context, const std::string& path,
                 std::vector<std::string> expected) {
  CsvOptions options = ReadingOptions(arguments);
  options.numbers_mean_no_header = true;
  options.expected = std::move(expected);
  options.verbatim = NamesIn(arguments, "--keep");
  return ReadCsv(context, path, options);
}

Points::Points(const Arguments& arguments, const Context& context)
    : table(ReadPoints(arguments, context, arguments.Text("table"), NamesIn(arguments, "--value"))),
      value_names(ValueNamesOf(arguments, table)),
      axes(Axes::Of(arguments, context,
                    table.Without(value_names).Without(arguments.All("--error")))),
      coordinates(table.Select(axes.names)),
      values(NumbersIn(table, value_names)),
      errors(std::from_range, NumbersIn(table, arguments.All("--error")).flat()) {
  const auto measured = [&](Index i) {
    return !std::ranges::all_of(values.Row(i), [](double value) { return std::isnan(value); });
  };
  Index some = 0;
  while (some + 1 < table.rows && !measured(some)) ++some;
  for (Column& column : coordinates.columns) {
    const bool dated = InferKind(column, table.rows) == ColumnKind::kTime;
    column = AsNumbers(table, column, dated ? ColumnKind::kTime : ColumnKind::kNumber);
  }
  sites = GatherRows(coordinates);
  // A row with no value needs no place.
  for (Index i = 0; i < table.rows; ++i) {
    for (Index k = 0; k < sites.cols(); ++k) {
      if (!std::isnan(sites(i, k))) continue;
      if (measured(i))
        Fail("{}: the coordinate is missing; fill it in or drop the row",
             table.Where(i, coordinates.columns[k]));
      sites(i, k) = coordinates.columns[k][some];
    }
    if (!errors.empty() && measured(i) && !(errors[i] >= 0))
      Fail("{}: the error must be zero or a positive number",
           table.Where(i, {.name = arguments.Text("--error")}));
  }
}

Table Points::CoordinatesIn(const Table& queries) const {
  Table own = queries.Select(axes.In(queries, table));
  for (std::size_t k = 0; k < own.columns.size(); ++k) {
    const Column& known = coordinates.columns[k];
    own.columns[k] =
        AsNumbers(queries, InTrainedFormat(queries, own.columns[k], known.format), known.kind);
    RequireFull(queries, own.columns[k], "coordinate");
  }
  return own;
}

Table Points::AsTable(Matrix positions) const {
  Table result{.rows = positions.rows()};
  AddColumns(result, std::move(positions), axes.names);
  for (std::size_t k = 0; k < result.columns.size(); ++k) {
    if (coordinates.columns[k].kind != ColumnKind::kTime) continue;
    std::vector<std::string> dates(result.rows);
    for (Index i = 0; i < result.rows; ++i) dates[i] = TimeText(result.columns[k][i]);
    result.columns[k] = Column::Text(axes.names[k], dates);
  }
  return result;
}

}  // namespace rbfnet::cli
