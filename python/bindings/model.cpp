#include "basis/facts.h"
#include "model/names.h"
#include "python/bindings/bindings.h"
#include "rbfnet/rbfnet.h"

namespace rbfnet::python {
namespace {

using namespace nb::literals;

// A row for each input: its column, its role, its level, and its column's fill, shift and scale.
Array Encoding(const Model& model) {
  Matrix rows;
  for (const auto& [role, position, level] : model.encoder().inputs()) {
    const ColumnEncoding& column = model.encoder().columns()[position];
    rows.Append(AsRow(Vector{1.0 * position, 1.0 * static_cast<int>(role), 1.0 * level, column.fill,
                             column.shift, column.scale}));
  }
  return ToArray(std::move(rows));
}

std::map<std::string, Array> Parameters(const Model& model, bool scaled) {
  const Network network = scaled ? model.network() : model.InUserUnits();
  const auto& [constants, slopes, linear, intercept] = network.weights();
  const Index units = network.units().count();
  return {
      {"centers", ToArray(network.units().centers)},
      {"widths", ToArray(network.units().widths.matrix())},
      {"weights", ToArray(constants)},
      {"slopes",
       ToArray(slopes.empty() ? Matrix(units, network.outputs() * network.inputs()) : slopes)},
      {"linear", ToArray(linear.empty() ? Matrix(network.outputs(), network.inputs()) : linear)},
      {"unit_shares", ToArray(Matrix(AsRow(model.profile().unit_shares)))},
      {"target_shift", ToArray(Matrix(AsRow(model.outputs().shift)))},
      {"target_scale", ToArray(Matrix(AsRow(model.outputs().scale)))},
      {"intercept", ToArray(Matrix(AsRow(intercept)))}};
}

// Too brief to be worth releasing the GIL for.
Array PredictRow(const Model& model, const ConstArray& row) {
  Matrix answer(1, model.network().outputs());
  model.PredictRow({row.data(), row.size()}, answer.flat());
  return ToArray(std::move(answer));
}

template <auto kWork, class... Extra>
Array OnTable(const Model& model, const Table& table, Extra... extra, int threads) {
  return ToArray(Released(threads, false, [&](const Context& context) {
    return std::invoke(kWork, model, table, extra..., context);
  }));
}

constexpr Matrix (Model::*kPredict)(const Table&, const Context&) const = &Model::Predict;

Matrix RawRows(const Model& model, const Table& table, const Context& context) {
  return GatherRows(model.encoder().Align(context, table));
}

Matrix Targets(const Model& model, const Table& table, const Context& context) {
  return TargetsByPosition(context, model.outputs(), model.outputs().Match(table));
}

void ExportModel(const Model& model, const std::filesystem::path& path, bool float32,
                 const nb::callable& onnx) {
  Export(model, path, {float32, [&](const Model& same) {
                         return std::string(ViewOf(nb::cast<nb::bytes>(onnx(same))));
                       }});
}

}  // namespace

void BindModel(nb::module_& module) {
  nb::class_<Model>(module, "Model")
      .def("describe", [](const Model& self) { return ToJson(self); })
      .def_prop_ro("named", [](const Model& self) { return self.encoder().named(); })
      .def_prop_ro("input_names", [](const Model& self) { return self.encoder().InputNames(); })
      .def_prop_ro("label_kind",
                   [](const Model& self) { return kLabelKindNames[self.outputs().label_kind]; })
      .def_prop_ro("column_shaped", [](const Model& self) { return self.outputs().column_shaped; })
      .def_prop_ro("formula",
                   [](const Model& self) {
                     return std::string(FactsOf(self.network().units().basis).formula);
                   })
      .def_prop_ro("link", [](const Model& self) { return kLinkNames[self.outputs().link]; })
      .def("parameters", Parameters, "scaled"_a = false)
      .def("encoding", Encoding)
      .def("rules_json", RulesJson)
      .def("rules_text", RulesText)
      .def("raw_rows", OnTable<RawRows>, "table"_a, "threads"_a)
      .def("targets", OnTable<Targets>, "table"_a, "threads"_a)
      .def("gradient", OnTable<&Model::Gradient>, "table"_a, "threads"_a)
      .def("covered", OnTable<&Model::Covered>, "table"_a, "threads"_a)
      .def("interval", OnTable<&Model::PredictInterval, double>, "table"_a, "level"_a, "threads"_a)
      .def("explain_by_rule", OnTable<ExplainByRule>, "table"_a, "threads"_a)
      .def("explain_by_input", OnTable<ExplainByInput>, "table"_a, "threads"_a)
      .def("export", ExportModel, "path"_a, "float32"_a, "onnx"_a)
      .def("predict_row", PredictRow, "row"_a)
      .def("predict", OnTable<kPredict>, "table"_a, "threads"_a)
      .def("decide", OnTable<&Model::Decide>, "table"_a, "threads"_a)
      .def("activations", OnTable<&Model::Activations>, "table"_a, "threads"_a)
      .def("save", SaveReleased<Model, Save>, "path"_a)
      .def("__getstate__", [](const Model& self) { return ToBytes(Serialize(self)); })
      .def("__setstate__", [](Model& self, const nb::bytes& bytes) {
        new (&self) Model(Deserialize(ViewOf(bytes)));
      });
}

}  // namespace rbfnet::python
