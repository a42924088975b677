#include "basis/facts.h"
#include "cli/choice_text.h"
#include "cli/map_file.h"
#include "cli/mesh_output.h"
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

// A number for the smoothing or epsilon means something only for one kernel in plain distances, so
// it keeps SciPy's. A scan has a kernel of its own, and is fitted exactly.
InterpolationOptions InterpolationOptionsFrom(const Arguments& arguments, bool scan = false) {
  const auto word = [&](const char* key, std::string_view usual) {
    return Lower(arguments.TextOr(key, std::string(usual)));
  };
  InterpolationOptions options = InterpolationOptions::Automatic();
  options.auto_smoothing = word("--smoothing", scan ? "0" : "auto") == "auto";
  options.auto_epsilon = word("--epsilon", "auto") == "auto";
  const bool free = options.auto_smoothing && options.auto_epsilon && !scan;
  const std::string kernel = word(
      "--kernel", free ? "auto" : kBasisNames[scan ? SignedDistances::kKernel : options.kernel]);
  const std::string anisotropy = word("--anisotropy", free ? "auto" : "none");
  options.auto_kernel = kernel == "auto";
  options.auto_anisotropy = anisotropy == "auto";
  if (!options.auto_kernel) options.kernel = kBasisNames.Parse("--kernel, if not auto,", kernel);
  if (!options.auto_anisotropy && anisotropy != "none") {
    const Vector numbers = NumbersOf(arguments, "--anisotropy");
    const Index side = numbers.size() == 4 ? 2 : numbers.size() == 9 ? 3 : 1;
    options.anisotropy = Matrix(MatrixView(numbers.data(), side, std::ssize(numbers) / side));
  }
  if (!options.auto_epsilon) options.epsilon = arguments.Number("--epsilon", 1e-300, 1e300);
  if (!options.auto_smoothing)
    options.smoothing = {arguments.Number("--smoothing", 0, 1e300).value_or(0)};
  if (const auto degree = arguments.Number("--degree", -1, 20))
    options.degree = static_cast<int>(*degree);
  if (const auto neighbors = arguments.Number("--neighbors", 1, 1e9))
    options.neighbors = static_cast<Index>(*neighbors);
  options.tolerance = arguments.Number("--tol", 1e-15, 1).value_or(options.tolerance);
  options.lonlat = arguments.Has("--lonlat");
  return options;
}

class Gridder {
 public:
  Gridder(const Arguments& arguments, const Context& context)
      : arguments_(arguments), context_(context), points_(arguments, context) {}

  void WriteMesh(const IsosurfaceOptions& options, const std::string& output,
                 const std::string& residuals) const {
    if (points_.sites.cols() != 3 || points_.values.cols() != 1)
      Fail<InvalidOption>(
          "a mesh needs three coordinates and one value; name them, as in --inputs X,Y,Z --value "
          "GRADE");
    const Mesh mesh = Isosurface(Fit(residuals), options, context_);
    if (mesh.triangles.empty())
      Fail("{} was not written; pass another --iso, other --bounds or a smaller --cell", output);
    Save(mesh, output);
    Say(Format("{} vertices and {} triangles", mesh.vertices.rows(), mesh.triangles.rows()));
  }

  void WriteValues(const std::string& output, const std::optional<MapFile>& map,
                   const std::string& residuals) const {
    Raster raster{.axis_names = points_.axes.names,
                  .lonlat = arguments_.Has("--lonlat"),
                  .sites = points_.sites};
    Table queries;
    Matrix wanted;
    if (arguments_.Has("--cell")) {
      raster.grid = Grid::Around(points_.sites, NumbersOf(arguments_, "--cell"),
                                 NumbersOf(arguments_, "--bounds"), raster.lonlat, context_);
      if (map) map->Check(raster.grid, points_.values.cols());
      wanted = raster.grid.Centers();
    } else if (arguments_.Has("--at")) {
      queries = ReadPoints(arguments_, context_, "--at", points_.axes.names);
      wanted = GatherRows(points_.CoordinatesIn(queries));
    }
    const Interpolant surface = Fit(residuals);
    if (!arguments_.Has("--cell") && !arguments_.Has("--at")) return;

    std::tie(raster.names, raster.bands) = BandsAt(surface, wanted);
    if (map) {
      for (const Column& axis : points_.coordinates.columns)
        raster.dated.push_back(axis.kind == ColumnKind::kTime);
      raster.outliers = surface.choice().outliers;
      map->Write(raster);
      return;
    }
    Table result = points_.AsTable(std::move(wanted));
    AddColumns(result, std::move(raster.bands), raster.names);
    if (arguments_.Has("--at")) AddColumns(result, KeptColumns(queries, arguments_));
    WriteTable(arguments_, context_, result, output);
  }

 private:
  Interpolant Fit(const std::string& residuals) const {
    if (!points_.axes.unused.empty())
      context_.Note(Format("not used as coordinates: {}; --inputs can add them",
                           QuotedList(points_.axes.unused)));

    InterpolationOptions options =
        InterpolationOptionsFrom(arguments_, !points_.normal_names.empty());
    options.errors = points_.errors;
    Interpolant surface(points_.sites, points_.values, options, context_);
    for (Index o = 0; o < points_.values.cols(); ++o) Say(ChoiceText(points_, surface, o));
    if (!residuals.empty()) WriteResiduals(surface, residuals);
    return surface;
  }

  // Each value, and after it any standard error. Far cells of a grid become no data. Far queries
  // were asked for, so they are only counted, unless there is a limit.
  std::pair<std::vector<std::string>, Matrix> BandsAt(const Interpolant& surface,
                                                      MatrixView wanted) const {
    const std::optional<double> limit = arguments_.Number("--max-distance", 0, kInfinity);
    const MapOptions options{arguments_.Has("--std"), limit || arguments_.Has("--cell"), limit};
    const auto [values, errors, far] = MapSurface(surface, wanted, options, context_);
    if (far > 0) {
      context_.Note(
          Format("{} of {} points are far from any data, and are {}; --max-distance sets the limit",
                 far, wanted.rows(), options.blank_far ? "no data" : "extrapolated"));
    }
    std::vector<std::string> names;
    Matrix bands(wanted.rows(), 0);
    for (Index o = 0; o < values.cols(); ++o) {
      names.push_back(points_.value_names[o]);
      bands = SideBySide(bands, values.Cols(o, 1));
      if (!options.errors) continue;
      names.push_back(points_.value_names[o] + "_std");
      bands = SideBySide(bands, errors.Cols(o, 1));
    }
    return {std::move(names), std::move(bands)};
  }

  // A doubtful sounding pulls the surface toward itself, so its misfit is taken from its neighbours
  // alone.
  void WriteResiduals(const Interpolant& surface, const std::string& path) const {
    const Matrix fitted = surface.Evaluate(surface.sites(), context_);
    const Matrix left_out = surface.LeaveOneOut(context_);
    Table result = points_.AsTable(GatherRows(points_.coordinates));
    for (Index o = 0; o < fitted.cols(); ++o) {
      Matrix columns(fitted.rows(), 4);
      for (Index i = 0; i < fitted.rows(); ++i) {
        const double value = points_.values(i, o);
        std::ranges::copy(std::array{value, 0.0, value - fitted(i, o), value - left_out(i, o)},
                          columns.Row(i).begin());
      }
      for (const Index row : surface.choice(o).outliers) columns(row, 1) = 1;
      const std::string& name = points_.value_names[o];
      const std::string prefix = fitted.cols() > 1 ? name + "_" : "";
      AddColumns(result, std::move(columns),
                 {name, prefix + "outlier", prefix + "residual", prefix + "misfit"});
    }
    WriteTable(arguments_, context_, result, path);
  }

  const Arguments& arguments_;
  const Context& context_;
  Points points_;
};

// Refuses a name that cannot be written now, rather than after the solve.
void CheckTableName(const Arguments& arguments, const std::string& path) try {
  TableWriter::CheckName(arguments, path);
} catch (const InvalidOption& error) {
  Fail<InvalidOption>(
      "{}; with --cell, .tif, .nc, .asc and .png give a map, and .ply and .obj a mesh",
      error.what());
}

// The option's value is optional, so in `--residuals *.csv` it takes a file of points.
void RequireEarlierResiduals(const Arguments& arguments, const std::string& path) {
  if (std::error_code error;
      IsStandardOutput(path) || !std::filesystem::is_regular_file(path, error))
    return;
  std::string start;
  if (TableFormatOf(path) == TableFormat::kParquet) {
    arguments.extensions.read_parquet(path, {}, 1, [&](const ParquetBlock& block) {
      start = block.table.columns.back().name;
      return false;
    });
  } else {
    InputFile(path, path).Append(start, 1 << 16);
  }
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
  const std::optional<IsosurfaceOptions> mesh = MeshOptionsFrom(arguments, output);
  const bool surface = arguments.Has("--cell") || arguments.Has("--at");
  if ((arguments.Has("--cell") && arguments.Has("--at")) || (!surface && residuals.empty()))
    Fail<InvalidOption>("pass either --cell SIZE for a grid or --at QUERIES.csv");
  if (surface && !residuals.empty() &&
      std::filesystem::weakly_canonical(residuals) == std::filesystem::weakly_canonical(output)) {
    Fail<InvalidOption>("the residuals and the surface need a file each; pass --residuals FILE");
  }
  if (!arguments.Has("--cell") && arguments.Has("--bounds"))
    Fail<InvalidOption>("--bounds needs --cell");
  const std::optional<MapFile> map = MapFile::For(arguments, context, output);
  if (!map && !mesh) CheckTableName(arguments, output);
  if (!only_residuals && !residuals.empty()) {
    CheckTableName(arguments, residuals);
    RequireEarlierResiduals(arguments, residuals);
  }
  InterpolationOptionsFrom(arguments);  // Refuses a bad one before the file is read.
  const Gridder gridder(arguments, context);
  if (mesh) {
    gridder.WriteMesh(*mesh, output, residuals);
  } else {
    gridder.WriteValues(output, map, residuals);
  }
}

}  // namespace

Command InterpolateCommand() {
  using enum Option::Use;
  return {
      "interpolate", "Interpolate scattered points to a grid, other points or a mesh",
      "rbfnet interpolate survey.csv --value depth --cell 5 --std --crs EPSG:32633 -o depth.tif",
      WithReadingOptions(
          {{"table", "The points: a table, PLY, or XYZ with no header", kRequired},
           {"--value", "The columns to interpolate (in XYZ, the last)", kRepeated},
           {"--normals", "Fit a signed distance to points with these outward normals: NX,NY,NZ",
            kRepeated},
           {"--error", "The column of each point's standard error, in any unit"},
           {"--inputs", "The coordinates, east first, if that is not plain", kRepeated},
           {"--cell", "The size of a grid's cells: one, or DX,DY,DZ"},
           {"--bounds", "The grid's outer edges: W,S,E,N, or W,S,LOW,E,N,HIGH"},
           {"--at", "A table of points to evaluate, in place of a grid"},
           {"--keep", "Copy these columns of that table to the output", kRepeated},
           {"-o,--output",
            "CSV (default: standard output); a grid in .tif, .nc, .asc or .png; a mesh in .ply or "
            ".obj"},
           {"--iso", "The value on a mesh's surface (default: 0)"},
           {"--close",
            "Where the bounds cut a mesh, cap what is below (the default) or above; or none"},
           {"--std", "Add the standard error of each value", kFlag},
           {"--crs", "The coordinates' reference system, such as EPSG:32633"},
           {"--max-distance",
            "Leave points farther than this from any data as no data; inf for none"},
           {"--lonlat", "The first two coordinates are degrees on the Earth", kFlag},
           {"--residuals", "List each point's misfit, in this file or as the output", kOptional},
           {"--smoothing", "A number, or auto (the default); 0 passes through every point"},
           {"--kernel", "auto (the default), or one of " + kBasisNames.List()},
           {"--anisotropy",
            "auto (the default), none, a factor for each axis, or a matrix by rows"},
           {"--epsilon", "For a kernel with a scale: a number, or auto (the default)"},
           {"--degree", "Of the polynomial tail"},
           {"--neighbors", "Use only this many of the nearest points for each query"},
           {"--tol", "The largest residual, as a share of the values' range (default: 1e-6)"}}),
      Interpolate};
}

}  // namespace rbfnet::cli
