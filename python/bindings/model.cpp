#include "model/names.h"
#include "python/bindings/bindings.h"
#include "rbfnet/io/json.h"
#include "rbfnet/rbfnet.h"

namespace rbfnet::python {
namespace {

using namespace nb::literals;

void BindOptions(nb::module_& module) {
  nb::class_<FitOptions>(module, "Options")
      .def(nb::init<>())
      .def("set", [](FitOptions& self, const std::string& name, const std::string& value) { SetOption(self, name, value); }, "name"_a, "value"_a)
      .def("set_centers", [](FitOptions& self, const ConstArray& centers) { self.centers = Matrix(ViewOf(centers)); }, "centers"_a)
      .def("set_widths", [](FitOptions& self, const ConstArray& widths) { self.widths = Matrix(ViewOf(widths)); }, "widths"_a)
      .def("set_class_weights", [](FitOptions& self, std::map<std::string, double> weights) { self.class_weights.by_label = std::move(weights); }, "weights"_a)
      .def("set_label_kind", [](FitOptions& self, const std::string& kind) { self.label_kind = kLabelKindNames.Parse("kind", kind); }, "kind"_a);
}

std::map<std::string, Array> Parameters(const Model& model) {
  const Network network = model.InUserUnits();
  const auto& [constants, slopes, linear, intercept] = network.weights();
  const Index units = network.units().count();
  return {{"centers", ToArray(network.units().centers)},
          {"widths", ToArray(network.units().widths)},
          {"weights", ToArray(constants)},
          {"slopes", ToArray(slopes.empty() ? Matrix(units, network.outputs() * network.inputs()) : slopes)},
          {"linear", ToArray(linear.empty() ? Matrix(network.outputs(), network.inputs()) : linear)},
          {"intercept", ToArray(Matrix(AsRow(intercept)))}};
}

// Too brief to be worth releasing the GIL for.
Array PredictRow(const Model& model, const ConstArray& row) {
  Matrix answer(1, model.network().outputs());
  model.PredictRow({row.data(), row.size()}, answer.flat());
  return ToArray(std::move(answer));
}

template <Matrix (Model::*kMethod)(const Table&, const Context&) const>
Array OnTable(const Model& model, const Table& table, int threads) {
  return ToArray(Released(threads, false, [&](const Context& context) { return (model.*kMethod)(table, context); }));
}

Model FitModel(const Table& inputs, const Table& targets, const FitOptions& options, const std::optional<ConstVector>& weights, int threads, bool verbose) {
  const auto given = weights ? std::span(weights->data(), weights->size()) : std::span<const double>();
  return Released(threads, verbose, [&](const Context& context) { return Fit(inputs, targets, options, given, context).model; });
}

}  // namespace

void BindModel(nb::module_& module) {
  BindOptions(module);
  nb::class_<Model>(module, "Model")
      .def("describe", [](const Model& self) { return ToJson(self); })
      .def_prop_ro("named", [](const Model& self) { return self.encoder().named(); })
      .def_prop_ro("input_names", [](const Model& self) { return self.encoder().InputNames(); })
      .def_prop_ro("label_kind", [](const Model& self) { return kLabelKindNames[self.outputs().label_kind]; })
      .def("parameters", Parameters)
      .def("predict_row", PredictRow, "row"_a)
      .def("predict", OnTable<&Model::Predict>, "table"_a, "threads"_a)
      .def("decide", OnTable<&Model::Decide>, "table"_a, "threads"_a)
      .def("activations", OnTable<&Model::Activations>, "table"_a, "threads"_a)
      .def("save", Save, "path"_a, nb::call_guard<nb::gil_scoped_release>())
      .def("__getstate__", [](const Model& self) {
             const std::string bytes = Serialize(self);
             return nb::bytes(bytes.data(), bytes.size());
           })
      .def("__setstate__", [](Model& self, const nb::bytes& bytes) { new (&self) Model(Deserialize({bytes.c_str(), bytes.size()})); });
  module.def("fit", FitModel, "inputs"_a, "targets"_a, "options"_a, "weights"_a.none(), "threads"_a, "verbose"_a);
  module.def("load", Load, "path"_a, nb::call_guard<nb::gil_scoped_release>());
}

}  // namespace rbfnet::python
