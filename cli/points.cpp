#include "cli/points.h"

#include <cmath>
#include <numbers>

#include "cli/tables.h"
#include "core/fail.h"
#include "table/interpret.h"

namespace rbfnet::cli {

Table ReadPoints(const Arguments& arguments, const Context& context, const std::string& path,
                 std::vector<std::string> expected) {
  CsvOptions options = ReadingOptions(arguments);
  options.numbers_mean_no_header = true;
  options.expected = std::move(expected);
  options.verbatim = NamesIn(arguments, "--keep");
  return ReadCsv(context, path, options);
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
