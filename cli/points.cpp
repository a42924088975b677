#include "cli/points.h"

#include <cmath>

#include "cli/tables.h"
#include "core/fail.h"
#include "core/suffixes.h"
#include "rbfnet/io/mesh_file.h"
#include "rbfnet/meshes/scan.h"
#include "table/format_clues.h"
#include "table/interpret.h"
#include "table/text.h"
#include "table/times.h"

namespace rbfnet::cli {
namespace {

// Those of --normals, or the customary ones if no value is named.
std::vector<std::string> NormalNamesOf(const Arguments& arguments, const Table& table) {
  if (table.rows == 0) Fail("{} has no points", table.source);
  std::vector<std::string> names = NamesIn(arguments, "--normals", &table);
  if (names.empty() && !arguments.Has("--value") && table.Find("nx") && table.Find("ny") &&
      table.Find("nz"))
    names = {"nx", "ny", "nz"};
  if (names.empty() && !arguments.Has("--value") && !table.named && table.columns.size() == 6 &&
      IsMeshName(arguments.TextOr("--output", "")))
    Fail<InvalidOption>(
        "{} has six columns and no header; if the last three are normals, pass --normals x3,x4,x5",
        table.source);
  for (const char* option : {"--value", "--error", "--residuals", "--lonlat"}) {
    if (!names.empty() && arguments.Has(option))
      Fail<InvalidOption>("{} does not go with normals, which give a signed distance", option);
  }
  return table.Select(names).Names();
}

std::vector<std::string> ValueNamesOf(const Arguments& arguments, const Table& table) {
  if (arguments.Has("--value")) return table.Select(NamesIn(arguments, "--value", &table)).Names();
  if (table.named)
    Fail<InvalidOption>(
        "--value is required: name the column to interpolate, or a scan's --normals");
  return {table.columns.back().name};
}

Matrix NumbersIn(const Table& table, const std::vector<std::string>& names) {
  Table numbers = table.Select(names);
  for (Column& column : numbers.columns) column = AsNumbers(table, column);
  return GatherRows(numbers);
}

}  // namespace

Table ReadPoints(const Arguments& arguments, const Context& context, const std::string& key,
                 std::vector<std::string> expected) {
  const std::string& path = arguments.Text(key);
  if (ContentSuffixOf(path) == ".ply") return ReadPly(path, context);
  CsvOptions options = ReadingOptions(arguments);
  options.numbers_mean_no_header = true;
  options.expected = std::move(expected);
  options.verbatim = NamesIn(arguments, "--keep");
  return ReadTable(arguments, context, key, options);
}

Points::Points(const Arguments& arguments, const Context& context)
    : table(ReadPoints(arguments, context, "table",
                       NamesIn(arguments, arguments.Has("--normals") ? "--normals" : "--value"))),
      normal_names(NormalNamesOf(arguments, table)),
      value_names(normal_names.empty() ? ValueNamesOf(arguments, table) : normal_names),
      axes(Axes::Of(arguments, context,
                    table.Without(value_names).Without(arguments.All("--error")),
                    normal_names.size() == 3 || IsMeshName(arguments.TextOr("--output", "")))),
      coordinates(table.Select(axes.names)),
      values(NumbersIn(table, value_names)),
      errors(std::from_range, NumbersIn(table, arguments.All("--error")).flat()) {
  const auto measured = [&](Index i) {
    return !normal_names.empty() ||
           !std::ranges::all_of(values.Row(i), [](double value) { return std::isnan(value); });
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
  if (normal_names.empty()) return;
  if (normal_names.size() != axes.names.size())
    Fail<InvalidOption>("--normals needs a column for each of the coordinates, {}",
                        QuotedList(axes.names));
  if (axes.reordered) {
    Fail<InvalidOption>(
        "the coordinates are listed north first, which leaves the normals' order in doubt; pass "
        "--inputs and --normals, both east first");
  }
  SignedDistances distances = SignedDistances::Around(sites, values, context);
  sites = std::move(distances.sites);
  values = std::move(distances.values);
  value_names = {"distance"};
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
