#include "basis/facts.h"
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
      .def_rw("tolerance", &Options::tolerance);
}

}  // namespace

void BindInterpolant(nb::module_& module) {
  using Saved = SavedInterpolant;
  BindInterpolationOptions(module);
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
      .def_prop_ro("options", [](const Saved& self) { return self.interpolant.options(); })
      .def_prop_ro("residual", [](const Saved& self) { return self.interpolant.residual(); })
      .def("sites", [](const Saved& self) { return ToArray(self.interpolant.sites()); })
      .def("values", [](const Saved& self) { return ToArray(self.interpolant.values()); })
      .def("reach", [](const Saved& self) { return self.interpolant.Reach(); })
      .def("evaluate", AtPoints<&Interpolant::Evaluate>, "points"_a, "threads"_a)
      .def("gradient", AtPoints<&Interpolant::Gradient>, "points"_a, "threads"_a)
      .def(
          "distances",
          [](const Saved& self, const ConstArray& points, int threads) {
            return ToArray(Released(threads, false, [&](const Context& context) {
              return Matrix(AsRow(self.interpolant.Distances(ViewOf(points), context)));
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
