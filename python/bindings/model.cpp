#include "basis/facts.h"
#include "fuzzy/memberships.h"
#include "model/names.h"
#include "python/bindings/bindings.h"
#include "rbfnet/rbfnet.h"

namespace rbfnet::python {
namespace {

using namespace nb::literals;

// A row for each input but the mixes: its column, its role, its level or period, what stands in for
// a gap, its shift and its scale.
Array Encoding(const Model& model) {
  const InputMap& map = model.encoder();
  Matrix rows;
  for (const auto& [role, position, level] : std::span(map.inputs()).first(map.own_width())) {
    const ColumnEncoding& column = map.columns()[position];
    rows.Append(AsRow(Vector{1.0 * position, 1.0 * static_cast<int>(role),
                             map.inputs()[rows.rows()].is_wave() ? column.periods[level] : level,
                             column.coded ? 1.0 * column.levels.size() : column.fill,
                             map.shifts()[rows.rows()], map.scales()[rows.rows()]}));
  }
  return ToArray(std::move(rows));
}

using Arrays = std::map<std::string, Array>;

Array RowArray(std::span<const double> values) { return ToArray(Matrix(AsRow(values))); }

// With zeros for the terms that it lacks, and `units` rows of slopes.
Arrays WeightsOf(const Network& network, Index units) {
  const auto& [constants, slopes, linear, intercept] = network.weights();
  Matrix all_slopes = slopes;
  all_slopes.Append(Matrix(units - slopes.rows(), network.outputs() * network.inputs()));
  return {
      {"slopes", ToArray(std::move(all_slopes))},
      {"linear", ToArray(linear.empty() ? Matrix(network.outputs(), network.inputs()) : linear)},
      {"intercept", RowArray(intercept)}};
}

// Every unit, spikes too, in the user's units.
Arrays Parameters(const Model& model) {
  const Network network = model.InUserUnits();
  const Spikes& spikes = network.spikes();
  Matrix centers = network.units().centers;
  Matrix widths = network.units().widths.matrix();
  for (Index s = 0; s < spikes.shape.scales(); ++s) {
    Vector lengths(std::from_range, spikes.shape.rates.Row(s));
    for (double& length : lengths) length = 1 / length;
    centers.Append(spikes.centers);
    widths.Append(Geometry::Tied(spikes.centers.rows(), lengths));
  }
  for (Index k = 0; k < network.inputs(); ++k) {
    const Warp& warp = model.encoder().WarpOf(k);
    for (Index j = 0; warp.bends() && j < centers.rows(); ++j) {
      widths(j, k) = warp.InverseWidth(centers(j, k), widths(j, k));
      centers(j, k) = warp.Inverse(centers(j, k));
    }
  }
  Arrays arrays = WeightsOf(network, network.unit_count());
  arrays.insert({{"centers", ToArray(std::move(centers))},
                 {"widths", ToArray(std::move(widths))},
                 {"weights", ToArray(network.UnitConstants())},
                 {"unit_shares", RowArray(model.profile().unit_shares)}});
  return arrays;
}

// A row for each gate: its unit, its offset, and a slope for every input.
Matrix GateRows(const Units& units) {
  Matrix rows(0, 2 + units.inputs());
  for (Index j = 0; j < std::ssize(units.gates); ++j) {
    for (const auto& [first, slopes, offset] : units.gates[j]) {
      Vector row = {1.0 * j, offset};
      row.resize(rows.cols());
      std::ranges::copy(slopes, row.begin() + 2 + first);
      rows.Append(AsRow(row));
    }
  }
  return rows;
}

// The network as it works on encoded inputs.
Arrays ScaledParts(const Model& model) {
  const Network& network = model.network();
  const Spikes& spikes = network.spikes();
  Arrays arrays = WeightsOf(network, network.units().count());
  arrays.insert({{"centers", ToArray(network.units().centers)},
                 {"widths", ToArray(network.units().widths.matrix())},
                 {"weights", ToArray(network.weights().constants)},
                 {"gates", ToArray(GateRows(network.units()))},
                 {"spike_centers", ToArray(spikes.centers)},
                 {"spike_rates", ToArray(spikes.shape.rates)},
                 {"spike_heights", RowArray(spikes.shape.heights)},
                 {"spike_weights", ToArray(spikes.weights)},
                 {"mixes", ToArray(model.encoder().mixes())},
                 {"target_floors", RowArray(model.outputs().floors)},
                 {"target_shift", RowArray(model.outputs().shift)},
                 {"target_scale", RowArray(model.outputs().scale)}});
  return arrays;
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

template <Matrix (Model::*kMethod)(const Table&, const Context&, Precision) const>
Array InPrecision(const Model& model, const Table& table, int threads,
                  std::optional<bool> float32) {
  const Precision precision = !float32   ? Precision::kAuto
                              : *float32 ? Precision::kFloat32
                                         : Precision::kFloat64;
  return ToArray(Released(threads, false, [&](const Context& context) {
    return (model.*kMethod)(table, context, precision);
  }));
}

Matrix RawRows(const Model& model, const Table& table, const Context& context) {
  return GatherRows(model.encoder().Align(context, table));
}

Matrix Targets(const Model& model, const Table& table, const Context& context) {
  return TargetsByPosition(context, model.outputs(), model.outputs().Match(table));
}

Matrix SharesOfInputs(const Model& model, const Table& table, const Table* background,
                      const Context& context) {
  return background != nullptr ? ExplainByInput(model, table, *background, context)
                               : ExplainByInput(model, table, context);
}

// A row for each unit but the spikes, and a column for each of the table's rows.
Matrix MembershipsAlong(const Model& model, const Table& table, Index column,
                        const Context& context) {
  const Matrix inputs = model.encoder().Encode(RawRows(model, table, context));
  const Memberships memberships(model.encoder(), model.network());
  Matrix degrees;
  for (Index j = 0; j < model.network().units().count(); ++j)
    degrees.Append(AsRow(memberships.Along(j, column, inputs)));
  return degrees;
}

Array SuggestRows(const Model& model, const decltype(SuggestOptions::bounds)& bounds, Index count,
                  const std::string& goal, const std::string& target,
                  std::optional<std::uint64_t> seed, int threads) {
  const SuggestOptions options{bounds, count, kGoalNames.Parse("goal", goal), target, seed};
  return ToArray(Released(threads, false, [&](const Context& context) {
    return GatherRows(Suggest(model, options, context));
  }));
}

void Report(const Model& model, const std::filesystem::path& path, const Table& inputs,
            const Table& targets, int threads) {
  RunReleased(threads, false,
              [&](const Context& context) { WriteReport(model, path, inputs, targets, context); });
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
      .def("parameters", Parameters)
      .def("scaled_parts", ScaledParts)
      .def("encoding", Encoding)
      .def("rules_json", RulesJson)
      .def("rules_text", RulesText)
      .def("raw_rows", OnTable<RawRows>, "table"_a, "threads"_a)
      .def("targets", OnTable<Targets>, "table"_a, "threads"_a)
      .def("gradient", OnTable<&Model::Gradient>, "table"_a, "threads"_a)
      .def("covered", OnTable<&Model::Covered>, "table"_a, "threads"_a)
      .def("std", OnTable<&Model::PredictStd>, "table"_a, "threads"_a)
      .def("suggest", SuggestRows, "bounds"_a, "count"_a, "goal"_a, "target"_a, "seed"_a.none(),
           "threads"_a)
      .def("interval", OnTable<&Model::PredictInterval, double>, "table"_a, "level"_a, "threads"_a)
      .def("explain_by_rule", OnTable<ExplainByRule>, "table"_a, "threads"_a)
      .def("explain_by_input", OnTable<SharesOfInputs, const Table*>, "table"_a,
           "background"_a.none(), "threads"_a)
      .def("memberships", OnTable<MembershipsAlong, Index>, "table"_a, "column"_a, "threads"_a)
      .def("report", Report, "path"_a, "inputs"_a, "targets"_a, "threads"_a)
      .def("export", ExportModel, "path"_a, "float32"_a, "onnx"_a)
      .def("predict_row", PredictRow, "row"_a)
      .def("predict", InPrecision<&Model::Predict>, "table"_a, "threads"_a,
           "float32"_a = nb::none())
      .def("decide", InPrecision<&Model::Decide>, "table"_a, "threads"_a, "float32"_a = nb::none())
      .def("activations", OnTable<&Model::Activations>, "table"_a, "threads"_a)
      .def("save", SaveReleased<Model, Save>, "path"_a)
      .def("__getstate__", [](const Model& self) { return ToBytes(Serialize(self)); })
      .def("__setstate__", [](Model& self, const nb::bytes& bytes) {
        new (&self) Model(Deserialize(ViewOf(bytes)));
      });
}

}  // namespace rbfnet::python
