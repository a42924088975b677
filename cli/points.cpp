#include "cli/points.h"

#include <cmath>
#include <numbers>

#include "cli/tables.h"
#include "core/fail.h"
#include "table/interpret.h"
#include "table/text.h"

namespace rbfnet::cli {
namespace {

using Words = std::initializer_list<std::string_view>;

// Those that are one of the words, but for a unit such as "_m" or " (deg)".
std::vector<std::string> ColumnsCalled(const Table& table, Words words) {
  std::vector<std::string> names;
  for (const Column& column : table.columns) {
    const std::string lower = Lower(Trim(column.name));
    if (std::ranges::count(words, lower.substr(0, lower.find_first_of(" _(["))) > 0)
      names.push_back(column.name);
  }
  return names;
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

std::vector<std::string> CoordinateNames(const Arguments& arguments, const Context& context,
                                         const Table& others) {
  std::vector<std::string> all;
  for (const Column& column : arguments.Has("--inputs")
                                  ? others.Select(NamesIn(arguments, "--inputs", &others)).columns
                                  : others.columns)
    all.push_back(column.name);
  if (arguments.Has("--inputs")) return all;
  std::vector<std::string> names =
      ColumnsCalled(others, {"x", "east", "easting", "lon", "long", "longitude", "lng"});
  const std::vector<std::string> north =
      ColumnsCalled(others, {"y", "north", "northing", "lat", "latitude"});
  const std::vector<std::string> up = ColumnsCalled(others, {"z"});
  if (names.size() == 1 && north.size() == 1 &&
      (up.empty() || (all.size() == 3 && !arguments.Has("--cell")))) {
    if (!arguments.Has("--lonlat") && Lower(north[0]).starts_with("lat"))
      context.Note("degrees are taken as flat coordinates; --lonlat puts them on the sphere");
    names.push_back(north[0]);
    names.insert(names.end(), up.begin(), up.end());
    return names;
  }
  if (all.empty() || all.size() > 2 ||
      !ColumnsCalled(others, {"id", "index", "station", "name"}).empty()) {
    Fail<InvalidOption>(
        "it is not plain which of {} are coordinates; name them, as in --inputs X,Y",
        QuotedList(all));
  }
  return all;
}

Matrix NumbersIn(const Table& table, const std::vector<std::string>& names, std::string_view what) {
  Table numbers = table.Select(names);
  for (Column& column : numbers.columns) column = AsFullNumbers(table, column, what);
  return GatherRows(numbers);
}

Matrix Positions(const Arguments& arguments, MatrixView coordinates) {
  constexpr double kEarthRadius = 6371;
  constexpr double kDegree = std::numbers::pi / 180;
  if (!arguments.Has("--lonlat")) return Matrix(coordinates);
  if (coordinates.cols() != 2)
    Fail<InvalidOption>("--lonlat needs two coordinates: --inputs LONGITUDE,LATITUDE");
  Matrix positions(coordinates.rows(), 3);
  for (Index i = 0; i < coordinates.rows(); ++i) {
    const double latitude = coordinates(i, 1);
    if (std::abs(latitude) > 90)
      Fail(
          "{} is not a latitude; give the columns as --inputs LONGITUDE,LATITUDE, and keep "
          "--bounds within the poles",
          latitude);
    const double longitude = kDegree * std::remainder(coordinates(i, 0), 360);
    const double ring = kEarthRadius * std::cos(kDegree * latitude);
    std::ranges::copy(Vector{ring * std::cos(longitude), ring * std::sin(longitude),
                             kEarthRadius * std::sin(kDegree * latitude)},
                      positions.Row(i).begin());
  }
  return positions;
}

}  // namespace rbfnet::cli
