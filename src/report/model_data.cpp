#include "export/json_parts.h"
#include "model/names.h"
#include "network/rounding.h"
#include "report/subject.h"

namespace rbfnet::report {
namespace {

// How each input follows from its column's raw value.
Json InputsOf(const InputMap& map) {
  constexpr std::array kRoles = {"value", "level", "empty", "code", "cosine", "sine"};
  Json inputs = Json::array();
  for (Index k = 0; k < map.own_width(); ++k) {
    const InputMap::Input& input = map.inputs()[k];
    const ColumnEncoding& column = map.columns()[input.column];
    inputs.push_back({{"role", kRoles.at(static_cast<std::size_t>(input.role))},
                      {"column", input.column},
                      {"level", input.level},
                      {"period", input.is_wave() ? column.periods[input.level] : 0},
                      {"fill", column.coded ? column.levels.size() : column.fill},
                      {"shift", map.shifts()[k]},
                      {"scale", map.scales()[k]},
                      {"knots", map.WarpOf(k).knots},
                      {"values", map.WarpOf(k).values}});
  }
  return inputs;
}

// Thousands of centres are most of a page, so they lose the digits that no answer would show.
Matrix Shortened(const Spikes& spikes) {
  constexpr std::size_t kManyValues = 40'000;
  Matrix centers = spikes.centers;
  for (Index k = 0; centers.flat().size() > kManyValues && k < centers.cols(); ++k) {
    if (std::ranges::contains(spikes.shape.coded, k)) continue;
    double rate = 1e-6;
    for (Index s = 0; s < spikes.shape.scales(); ++s)
      rate = std::max(rate, spikes.shape.rates(s, k));
    for (Index j = 0; j < centers.rows(); ++j)
      centers(j, k) = RoundedTo(centers(j, k), 1e-9 / rate);
  }
  return centers;
}

}  // namespace

std::string ModelData(const Model& model) {
  const Network& network = model.network();
  const Spikes& spikes = network.spikes();
  const Outputs& outputs = model.outputs();
  Matrix sharpness = network.units().widths.matrix();
  for (double& value : sharpness.flat()) value = 1 / value;
  Json gates = Json::array();
  for (const std::vector<Gate>& own : network.units().gates) gates.push_back(GatesOf(own));
  // It holds no text of the user's.
  return Json{{"columns", model.encoder().columns().size()},
              {"inputs", InputsOf(model.encoder())},
              {"mixes", RowsOf(model.encoder().mixes())},
              {"centers", RowsOf(network.units().centers)},
              {"sharpness", RowsOf(sharpness)},
              {"gates", gates},
              {"normalize", network.units().normalize},
              {"constants", RowsOf(network.weights().constants)},
              {"slopes", RowsOf(network.weights().slopes)},
              {"linear", RowsOf(network.weights().linear)},
              {"intercept", network.weights().intercept},
              {"spikes",
               {{"centers", RowsOf(Shortened(spikes))},
                {"weights", RowsOf(spikes.weights)},
                {"rates", RowsOf(spikes.shape.rates)},
                {"heights", spikes.shape.heights},
                {"coded", spikes.shape.coded}}},
              {"link", kLinkNames[outputs.link]},
              {"shift", outputs.shift},
              {"scale", outputs.scale},
              {"floors", outputs.floors}}
      .dump();
}

}  // namespace rbfnet::report
