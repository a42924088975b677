#include "basis/facts.h"
#include "cli/axes.h"
#include "cli/grid.h"
#include "cli/points.h"
#include "cli/tables.h"
#include "cli/terminal.h"
#include "core/input_file.h"
#include "core/numeric.h"
#include "core/output_file.h"
#include "core/suffixes.h"
#include "rbfnet/rbfnet.h"
#include "table/text.h"

namespace rbfnet::cli {
namespace {

InterpolationOptions InterpolationOptionsFrom(const Arguments& arguments) {
  InterpolationOptions options{
      .kernel = kBasisNames.Parse("--kernel", arguments.TextOr("--kernel", "thin_plate_spline")),
      .auto_epsilon = arguments.TextOr("--epsilon", "auto") == "auto",
      .auto_smoothing = arguments.TextOr("--smoothing", "auto") == "auto",
      .tolerance = arguments.Number("--tol", 1e-15, 1).value_or(1e-6)};
  if (!options.auto_epsilon) options.epsilon = arguments.Number("--epsilon", 1e-300, 1e300);
  if (!options.auto_smoothing)
    options.smoothing = {arguments.Number("--smoothing", 0, 1e300).value_or(0)};
  if (const auto degree = arguments.Number("--degree", -1, 20))
    options.degree = static_cast<int>(*degree);
  if (const auto neighbors = arguments.Number("--neighbors", 1, 1e9))
    options.neighbors = static_cast<Index>(*neighbors);
  return options;
}

class Gridder {
 public:
  Gridder(const Arguments& arguments, const Context& context)
      : arguments_(arguments),
        context_(context),
        table_(ReadPoints(arguments, context, arguments.Text("table"),
                          NamesIn(arguments, "--value"))) {
    if (table_.rows == 0) Fail("{} has no points", table_.source);
    if (table_.named && !arguments.Has("--value"))
      Fail<InvalidOption>("--value is required: name the column to interpolate");
    value_ = {table_
                  .columns[arguments.Has("--value") ? table_.Require(arguments.Text("--value"))
                                                    : table_.columns.size() - 1]
                  .name};
    axes_ = Axes::Of(arguments, context, table_.Without(value_));
    coordinates_ = NumbersIn(table_, axes_.names, "coordinate");
  }

  void Run(const InterpolationOptions& options, const std::string& output,
           const std::string& residuals) const {
    if (arguments_.Has("--cell") && axes_.names.size() != 2)
      Fail<InvalidOption>("a grid needs two coordinates, not {}; pass --inputs X,Y, or use --at",
                          axes_.names.size());
    const Grid grid =
        arguments_.Has("--cell") ? Grid::From(arguments_, context_, coordinates_) : Grid();
    const Table queries = arguments_.Has("--at") ? ReadPoints(arguments_, context_,
                                                              arguments_.Text("--at"), axes_.names)
                                                 : Table();
    const Matrix wanted = arguments_.Has("--at")
                              ? NumbersIn(queries, axes_.In(queries, table_), "coordinate")
                              : grid.Centers();
    const Matrix positions = Positions(
        arguments_, arguments_.Has("--at") || arguments_.Has("--cell") ? wanted : coordinates_);

    if (!axes_.unused.empty())
      context_.Note(
          Format("not used as coordinates: {}; --inputs can add them", QuotedList(axes_.unused)));

    const Interpolant surface(Positions(arguments_, coordinates_),
                              NumbersIn(table_, value_, "value"), options, context_);
    Say(Format("{} points; smoothing {:.3g}; residual {:.1g} of the range", table_.rows,
               surface.options().smoothing[0], surface.residual()));
    if (!residuals.empty()) WriteResiduals(surface, residuals);
    if (!arguments_.Has("--cell") && !arguments_.Has("--at")) return;

    const Matrix values = ValuesNearData(surface, positions);
    if (SuffixOf(output) == ".asc") {
      grid.Write(values.flat(), output);
      return;
    }
    Table result{.rows = wanted.rows()};
    AddColumns(result, wanted, axes_.names);
    AddColumns(result, values, value_);
    if (arguments_.Has("--at")) AddColumns(result, KeptColumns(queries, arguments_));
    WriteCsv(context_, result, output);
  }

 private:
  // Far cells of a grid become no data. Far queries were asked for, so they are only counted,
  // unless there is a limit.
  Matrix ValuesNearData(const Interpolant& surface, MatrixView positions) const {
    const std::optional<double> limit = arguments_.Number("--max-distance", 0, kInfinity);
    const double reach = limit ? *limit : surface.Reach();
    const bool blanks = limit || arguments_.Has("--cell");
    const Vector distances = surface.Distances(positions, context_);
    std::vector<Index> rows = Iota(positions.rows());
    if (blanks) std::erase_if(rows, [&](Index i) { return distances[i] > reach; });
    const Matrix found = surface.Evaluate(TakeRows(positions, rows), context_);
    Matrix values(positions.rows(), 1, kNaN);
    for (Index n = 0; n < found.rows(); ++n) values(rows[n], 0) = found(n, 0);
    if (const Index far =
            std::ranges::count_if(distances, [&](double distance) { return distance > reach; });
        far > 0) {
      context_.Note(
          Format("{} of {} points are over {:.4g} from any data, and are {}; --max-distance "
                 "sets the limit",
                 far, positions.rows(), reach, blanks ? "no data" : "extrapolated"));
    }
    return values;
  }

  // A bad sounding pulls the surface toward itself, so its misfit is taken from its neighbours
  // alone.
  void WriteResiduals(const Interpolant& surface, const std::string& path) const {
    Matrix fitted = surface.Evaluate(surface.sites(), context_);
    Matrix left_out = surface.LeaveOneOut(context_);
    for (Matrix* misfit : {&fitted, &left_out})
      std::ranges::transform(surface.values().flat(), misfit->flat(), misfit->data(),
                             std::minus<>());
    Table result{.rows = table_.rows};
    AddColumns(result, coordinates_, axes_.names);
    AddColumns(result, surface.values(), value_);
    AddColumns(result, fitted, {"residual"});
    AddColumns(result, left_out, {"misfit"});
    WriteCsv(context_, result, path);
  }

  const Arguments& arguments_;
  const Context& context_;
  Table table_;
  std::vector<std::string> value_;
  Axes axes_;
  Matrix coordinates_;
};

// Refuses a name that cannot be written now, rather than after the solve.
void CheckOutputName(const std::string& path, bool grid) try {
  if (!grid || SuffixOf(path) != ".asc") DelimiterForName(path);
} catch (const InvalidOption& error) {
  Fail<InvalidOption>("{}; with --cell, .asc gives a grid that GIS tools open and convert",
                      error.what());
}

// The option's value is optional, so in `--residuals *.csv` it takes a file of points.
void RequireEarlierResiduals(const std::string& path) {
  if (std::error_code error;
      IsStandardOutput(path) || !std::filesystem::is_regular_file(path, error))
    return;
  std::string start;
  InputFile(path, path).Append(start, 1 << 16);
  if (start.empty() || start.substr(0, start.find_first_of("\r\n")).ends_with("misfit")) return;
  Fail<InvalidOption>(
      "--residuals would overwrite {}, which holds something else; choose another name, or remove "
      "it",
      path);
}

void Interpolate(const Arguments& arguments, const Context& context) {
  const std::string output = arguments.Output();
  const bool only_residuals = arguments.TextOr("--residuals", "") == "true";
  const std::string residuals = only_residuals                 ? output
                                : arguments.Has("--residuals") ? arguments.Output("--residuals")
                                                               : "";
  const bool surface = arguments.Has("--cell") || arguments.Has("--at");
  if ((arguments.Has("--cell") && arguments.Has("--at")) || (!surface && residuals.empty()))
    Fail<InvalidOption>("pass either --cell SIZE for a grid or --at QUERIES.csv");
  if (surface && !residuals.empty() &&
      std::filesystem::weakly_canonical(residuals) == std::filesystem::weakly_canonical(output)) {
    Fail<InvalidOption>("the residuals and the surface need a file each; pass --residuals FILE");
  }
  if (!arguments.Has("--cell") && (SuffixOf(output) == ".asc" || arguments.Has("--bounds")))
    Fail<InvalidOption>("a .asc file and --bounds need --cell");
  CheckOutputName(output, arguments.Has("--cell"));
  if (!only_residuals && !residuals.empty()) {
    CheckOutputName(residuals, false);
    RequireEarlierResiduals(residuals);
  }
  const InterpolationOptions options = InterpolationOptionsFrom(arguments);
  Gridder(arguments, context).Run(options, output, residuals);
}

}  // namespace

Command InterpolateCommand() {
  using enum Option::Use;
  return {
      "interpolate", "Interpolate scattered points to a grid or to other points",
      "rbfnet interpolate survey.csv --value depth --cell 5 -o depth.asc",
      WithReadingOptions(
          {{"table", "The points: CSV, or XYZ with no header", kRequired},
           {"--value", "The column to interpolate (in XYZ, the last)"},
           {"--inputs", "The coordinates, east first, if that is not plain", kRepeated},
           {"--cell", "The size of a grid's square cells"},
           {"--bounds", "The grid's outer edges: W,S,E,N"},
           {"--at", "A table of points to evaluate, in place of a grid"},
           {"--keep", "Copy these columns of that table to the output", kRepeated},
           {"-o,--output", "CSV, or an ESRI grid if it ends in .asc (default: standard output)"},
           {"--max-distance",
            "Leave points farther than this from any data as no data; inf for none"},
           {"--lonlat", "The coordinates are degrees on the Earth, and distances are in km", kFlag},
           {"--residuals", "List each point's misfit, in this file or as the output", kOptional},
           {"--smoothing", "A number, or auto (the default); 0 passes through every point"},
           {"--kernel", "One of " + kBasisNames.List() + " (default: thin_plate_spline)"},
           {"--epsilon", "For a kernel with a scale: a number, or auto (the default)"},
           {"--degree", "Of the polynomial tail"},
           {"--neighbors", "Use only this many of the nearest points for each query"},
           {"--tol", "The largest residual, as a share of the values' range (default: 1e-6)"}}),
      Interpolate};
}

}  // namespace rbfnet::cli
