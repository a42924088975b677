#include "basis/facts.h"
#include "cli/main.h"
#include "python/bindings/bindings.h"
#include "rbfnet/io/interpolant_file.h"

namespace rbfnet::python {
namespace {

using namespace nb::literals;

template <auto kMethod>
Array AtPoints(const SavedInterpolant& self, const ConstArray& points, int threads) {
  return ToArray(Released(threads, false, [&](const Context& context) {
    return (self.interpolant.*kMethod)(ViewOf(points), context);
  }));
}

std::pair<Grid, Array> GridOf(const SavedInterpolant& self, const Vector& cells,
                              const Vector& bounds, bool errors, int threads) {
  const Interpolant& surface = self.interpolant;
  auto [grid, mapped] = Released(threads, false, [&](const Context& context) {
    const Grid around =
        Grid::Around(surface.sites(), cells, bounds, surface.asked().lonlat, context);
    return std::pair(around, MapSurface(surface, around.Centers(), {errors}, context));
  });
  return {std::move(grid), ToArray(std::move(errors ? mapped.errors : mapped.values))};
}

void BindGrid(nb::module_& module) {
  nb::class_<Grid::Axis>(module, "Axis")
      .def_ro("low", &Grid::Axis::low)
      .def_ro("cell", &Grid::Axis::cell)
      .def_ro("count", &Grid::Axis::count);
  nb::class_<Grid>(module, "Grid").def_ro("axes", &Grid::axes);
  using cli::Raster;
  nb::class_<Raster>(module, "Raster")
      .def_ro("grid", &Raster::grid)
      .def_ro("axis_names", &Raster::axis_names)
      .def_ro("dated", &Raster::dated)
      .def_ro("names", &Raster::names)
      .def_ro("lonlat", &Raster::lonlat)
      .def("bands", [](const Raster& self) { return ToArray(self.bands); })
      .def("sites", [](const Raster& self) { return ToArray(self.sites); })
      .def_ro("outliers", &Raster::outliers);
}

void BindInterpolationOptions(nb::module_& module) {
  using Options = InterpolationOptions;
  nb::class_<Options>(module, "InterpolationOptions")
      .def(nb::init<>())
      .def_prop_rw(
          "kernel", [](const Options& self) { return kBasisNames[self.kernel]; },
          [](Options& self, const std::string& name) {
            self.kernel = kBasisNames.Parse("`kernel`", name);
          })
      .def_rw("epsilon", &Options::epsilon)
      .def_rw("smoothing", &Options::smoothing)
      .def_rw("degree", &Options::degree)
      .def_rw("neighbors", &Options::neighbors)
      .def_rw("auto_epsilon", &Options::auto_epsilon)
      .def_rw("auto_smoothing", &Options::auto_smoothing)
      .def_rw("auto_kernel", &Options::auto_kernel)
      .def_rw("auto_anisotropy", &Options::auto_anisotropy)
      .def_prop_rw(
          "anisotropy", [](const Options& self) { return ToArray(self.anisotropy); },
          [](Options& self, const ConstArray& map) { self.anisotropy = Matrix(ViewOf(map)); },
          nb::rv_policy::move)
      .def_rw("errors", &Options::errors)
      .def_rw("lonlat", &Options::lonlat)
      .def_rw("skip_empty", &Options::skip_empty)
      .def_rw("tolerance", &Options::tolerance);
  nb::class_<InterpolationChoice>(module, "InterpolationChoice")
      .def_ro("options", &InterpolationChoice::options)
      .def_ro("columns", &InterpolationChoice::columns)
      .def_ro("outliers", &InterpolationChoice::outliers)
      .def_ro("held_out_errors", &InterpolationChoice::held_out_errors);
}

}  // namespace

void BindInterpolant(nb::module_& module) {
  using Saved = SavedInterpolant;
  BindInterpolationOptions(module);
  BindGrid(module);
  nb::class_<Saved>(module, "Interpolant")
      .def(
          "__init__",
          [](Saved* self, const ConstArray& sites, const ConstArray& values,
             const InterpolationOptions& options, int threads) {
            new (self) Saved{Released(threads, false, [&](const Context& context) {
              return Interpolant(ViewOf(sites), ViewOf(values), options, context);
            })};
          },
          "sites"_a, "values"_a, "options"_a, "threads"_a)
      .def_rw("layout", &Saved::layout)
      .def(
          "choice", [](const Saved& self, Index column) { return self.interpolant.choice(column); },
          "column"_a)
      .def_prop_ro("columns", [](const Saved& self) { return self.interpolant.values().cols(); })
      .def("smoothing",
           [](const Saved& self) { return ToArray(Matrix(AsRow(self.interpolant.smoothing()))); })
      .def_prop_ro("residual", [](const Saved& self) { return self.interpolant.residual(); })
      .def("sites", [](const Saved& self) { return ToArray(self.interpolant.sites()); })
      .def("values", [](const Saved& self) { return ToArray(self.interpolant.values()); })
      .def("std", AtPoints<&Interpolant::Std>, "points"_a, "threads"_a)
      .def("grid", GridOf, "cells"_a, "bounds"_a, "errors"_a, "threads"_a)
      .def("evaluate", AtPoints<&Interpolant::Evaluate>, "points"_a, "threads"_a)
      .def("hessian", AtPoints<&Interpolant::Hessian>, "points"_a, "threads"_a)
      .def("laplacian", AtPoints<&Interpolant::Laplacian>, "points"_a, "threads"_a)
      .def("gradient", AtPoints<&Interpolant::Gradient>, "points"_a, "threads"_a)
      .def(
          "remoteness",
          [](const Saved& self, const ConstArray& points, int threads) {
            return ToArray(Released(threads, false, [&](const Context& context) {
              return Matrix(AsRow(self.interpolant.Remoteness(ViewOf(points), context)));
            }));
          },
          "points"_a, "threads"_a)
      .def(
          "leave_one_out",
          [](const Saved& self, int threads) {
            return ToArray(Released(threads, false, [&](const Context& context) {
              return self.interpolant.LeaveOneOut(context);
            }));
          },
          "threads"_a)
      .def(
          "with_values",
          [](const Saved& self, const ConstArray& values, int threads) {
            return Saved{Released(threads, false, [&](const Context& context) {
              return self.interpolant.WithValues(ViewOf(values), context);
            })};
          },
          "values"_a, "threads"_a)
      .def("save", SaveReleased<Saved, Save>, "path"_a)
      .def("to_bytes", [](const Saved& self) { return ToBytes(Serialize(self)); })
      .def_static(
          "from_bytes",
          [](const nb::bytes& bytes) { return DeserializeInterpolant(ViewOf(bytes)); }, "data"_a);
}

}  // namespace rbfnet::python
