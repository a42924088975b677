#include "cli/grid.h"

#include <sstream>

#include "core/fail.h"
#include "core/numeric.h"
#include "core/output_file.h"
#include "spatial/ordering.h"
#include "table/numbers.h"

namespace rbfnet::cli {
namespace {

Vector Edges(const std::string& text) {
  Vector edges;
  std::istringstream list(text);
  for (std::string edge; std::getline(list, edge, ',');)
    edges.push_back(ParseNumber(edge).value_or(kNaN));
  if (edges.size() != 4 || !AllFinite(AsRow(edges)) || edges[0] >= edges[2] ||
      edges[1] >= edges[3]) {
    Fail<InvalidOption>("--bounds must be four numbers, W,S,E,N, with W below E and S below N");
  }
  return edges;
}

}  // namespace

Grid Grid::From(const Arguments& arguments, const Context& context, MatrixView points) {
  const double cell = arguments.Number("--cell", 1e-300, 1e300).value_or(1);
  const Bounds bounds = Bounds::Of(points);
  const auto below = [&](double value) { return cell * std::floor(value / cell); };
  const Vector edges =
      arguments.Has("--bounds")
          ? Edges(arguments.Text("--bounds"))
          : Vector{below(bounds.low[0]), below(bounds.low[1]), bounds.high[0], bounds.high[1]};
  const auto cells = [&](double length) { return std::max(1.0, std::ceil(length / cell - 1e-6)); };
  const double columns = cells(edges[2] - edges[0]);
  const double rows = cells(edges[3] - edges[1]);
  context.RequireMemory(250 * columns * rows,
                        Format("a grid of {:.0f} by {:.0f} cells", columns, rows),
                        "pass a larger --cell, or smaller --bounds");
  if (arguments.Has("--bounds") &&
      (columns + rows) * cell - (edges[2] - edges[0]) - (edges[3] - edges[1]) > 1e-5 * cell) {
    context.Note(
        Format("the bounds are not a whole number of cells, so the east edge is {:.12g} and "
               "the north edge {:.12g}",
               edges[0] + columns * cell, edges[1] + rows * cell));
  }
  return {edges[0], edges[1], cell, static_cast<Index>(columns), static_cast<Index>(rows)};
}

Matrix Grid::Centers() const {
  Matrix centers(rows * columns, 2);
  for (Index row = 0; row < rows; ++row) {
    for (Index column = 0; column < columns; ++column) {
      centers(row * columns + column, 0) = west + (column + 0.5) * cell;
      centers(row * columns + column, 1) = south + (rows - row - 0.5) * cell;
    }
  }
  return centers;
}

void Grid::Write(std::span<const double> values, const std::string& path) const {
  // The customary marker is also a depth in a trench, so it gives way to any value near it.
  double no_data = -9999;
  while (no_data > -1e30 &&
         std::ranges::any_of(values, [&](double value) { return value < no_data + 1; }))
    no_data = 10 * no_data - 9;
  OutputFile file(path);
  // Its decimal point tells GDAL that the cells are not integers.
  file.Write(
      Format("ncols {}\nnrows {}\nxllcorner {}\nyllcorner {}\ncellsize {}\nNODATA_value {:.1f}\n",
             columns, rows, NumberText(west), NumberText(south), NumberText(cell), no_data));
  Vector line(columns);
  for (Index row = 0; row < rows; ++row) {
    std::ranges::replace_copy_if(
        values.subspan(row * columns, columns), line.begin(),
        [](double value) { return std::isnan(value); }, no_data);
    file.Write(Join(line, " ") + "\n");
  }
  file.Commit();
}

}  // namespace rbfnet::cli
