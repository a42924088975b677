#include "rbfnet/io/json.h"

#include "basis/facts.h"
#include "export/json_parts.h"
#include "model/names.h"
#include "rbfnet/fuzzy/rules.h"

namespace rbfnet {
namespace {

std::string Text(const Json& json) { return json.dump(2) + "\n"; }

Json Describe(const ColumnEncoding& column) {
  Json json = {{"name", column.name},
               {"kind", kColumnKindNames[column.kind]},
               {"had_empty_cells", column.flags_empty}};
  if (column.numeric()) json.update({{"range", {column.low, column.high}}, {"fill", column.fill}});
  if (column.kind == ColumnKind::kCategory) json["levels"] = column.levels;
  if (!column.periods.empty())
    json.update({{"periods", column.periods}, {"periodic", column.wraps}});
  if (!column.warp.knots.empty())
    json["warp"] = {{"knots", column.warp.knots}, {"values", column.warp.values}};
  return json;
}

Json DescribeColumns(const InputMap& map) {
  Json columns = Json::array();
  for (Index k = 0; k < std::ssize(map.columns()); ++k)
    columns.emplace_back(Describe(map.columns()[k]))["first_input"] = map.FirstInput(k);
  return columns;
}

// For each, the factor on each other input in the user's units.
Json DescribeMixes(const InputMap& map) {
  Json mixes = Json::array();
  for (Index m = 0; m < map.mixes().rows(); ++m) {
    Vector factors(map.own_width());
    std::ranges::transform(map.mixes().Row(m), map.scales(), factors.begin(), std::divides<>());
    mixes.push_back(factors);
  }
  return mixes;
}

Json DescribeMembership(const Rule& rule, Index input, const std::string& name, const Warp& warp) {
  const double center = rule.centers[input];
  const double width = rule.widths[input];
  Json json = {{"input", name},
               {"position", input},
               {"center", warp.Inverse(center)},
               {"width", warp.InverseWidth(center, width)}};
  if (warp.bends()) json.update({{"warped_center", center}, {"warped_width", width}});
  return json;
}

Json DescribeClause(const InputMap& map, const Clause& clause) {
  const ColumnEncoding& column = map.columns()[clause.column];
  constexpr Names<Clause::Kind, 5> kKinds{{"above", "below", "near", "one of", "none of"}};
  Json json = {{"kind", kKinds[clause.kind]}};
  if (clause.soft()) json.update({{"threshold", clause.threshold}, {"width", clause.width}});
  if (clause.period > 0) json.update({{"period", clause.period}, {"phase", clause.phase}});
  if (!clause.soft()) json["levels"] = Json::array();
  for (const Index level : clause.levels) json["levels"].push_back(column.levels[level]);
  for (const auto& [other, factor] : clause.tilts) json["plus"][map.columns()[other].name] = factor;
  if (column.flags_empty) json["if_empty"] = clause.if_empty;
  return json;
}

// A rule of clauses has one for each column, and any other rule one for each input.
Json DescribeConditions(const InputMap& map, std::span<const std::string> inputs, const Rule& rule,
                        const Reading& reading) {
  Json conditions = Json::array();
  for (Index k = 0; k < std::ssize(inputs); ++k) {
    if (std::isfinite(rule.widths[k]))
      conditions.push_back(DescribeMembership(rule, k, inputs[k], map.WarpOf(k)));
  }
  for (const Condition& condition :
       rule.clauses.empty() ? std::vector<Condition>() : reading.conditions) {
    Json& entry = conditions.emplace_back(Json{{"column", condition.column}});
    for (const Clause& clause : rule.clauses) {
      if (map.columns()[clause.column].name == condition.column)
        entry["clauses"].push_back(DescribeClause(map, clause));
    }
  }
  return conditions;
}

Json DescribeReading(const Reading& reading) {
  Json json = {{"conditions", Json::array()}, {"values", reading.values}};
  for (const auto& [column, text] : reading.conditions)
    json["conditions"].push_back({{"column", column}, {"text", text}});
  if (!reading.slopes.empty())
    json.update({{"origin", reading.origin}, {"slopes", RowsOf(reading.slopes)}});
  return json;
}

}  // namespace

std::string ToJson(const Model& model) {
  const Network& network = model.network();
  const Summary& summary = model.summary();
  Json json = {{"task", model.outputs().classifies() ? "classification" : "regression"},
               {"targets", model.outputs().names},
               {"classes", model.outputs().labels},
               {"n_units", network.unit_count()},
               {"n_spikes", network.spikes().count()},
               {"basis", kBasisNames[network.units().basis]},
               {"normalize", network.units().normalize},
               {"consequent", network.weights().slopes.empty() ? "constant" : "linear"},
               {"linear_term", !network.weights().linear.empty()},
               {"method", summary.method},
               {"alpha", summary.alpha},
               {"rows", summary.rows},
               {"validation_error", summary.validation_error},
               {"baseline_error", summary.baseline_error},
               {"options", summary.options},
               {"candidates", Json::array()},
               {"history", Json::array()}};
  for (const auto& [name, units, error, seconds, share] : summary.candidates) {
    json["candidates"].push_back({{"name", name},
                                  {"validation_error", error},
                                  {"n_units", units},
                                  {"seconds", seconds},
                                  {"share", share}});
  }
  for (const Stage& stage : summary.history) {
    json["history"].push_back({{"n_units", stage.units},
                               {"training_error", stage.training_error},
                               {"validation_error", stage.validation_error}});
  }
  json["columns"] = DescribeColumns(model.encoder());
  for (std::size_t k = 0; k < model.encoder().columns().size(); ++k)
    json["columns"][k]["importance"] = model.profile().importances[k];
  return Text(json);
}

std::string RulesJson(const Model& model) {
  const std::vector<Rule> rules = RulesOf(model);
  const std::vector<Reading> readings = ReadRules(model, rules);
  const std::vector<std::string> inputs = model.encoder().InputNames();
  const Outputs& outputs = model.outputs();
  Json json = {{"inputs", inputs},
               {"outputs", outputs.classifies() ? outputs.labels : outputs.names},
               {"normalize", model.network().units().normalize},
               {"link", kLinkNames[outputs.link]},
               {"floors", outputs.floors},
               {"mixes", DescribeMixes(model.encoder())},
               {"coded_inputs", model.network().spikes().shape.coded},
               {"columns", DescribeColumns(model.encoder())}};
  for (std::size_t n = 0; n < rules.size(); ++n) {
    const Rule& rule = rules[n];
    json["rules"].push_back(
        {{"number", rule.number},
         {"text", readings[n].text},
         {"coverage", rule.coverage},
         {"shape", rule.spike                        ? "spike"
                   : model.network().units().gated() ? "clauses"
                                                     : "gaussian"},
         {"unit", rule.unit ? Json(*rule.unit) : Json()},
         {"conditions", DescribeConditions(model.encoder(), inputs, rule, readings[n])},
         {"constants", rule.constants},
         {"slopes", RowsOf(rule.slopes)},
         {"reading", DescribeReading(readings[n])}});
    if (!rule.gates.empty()) json["rules"].back()["gates"] = GatesOf(rule.gates);
  }
  return Text(json);
}

std::string ToJson(const Score& score) {
  Json json = {{"rows", score.rows}};
  for (const auto& [name, rmse, worst, r2] : score.targets) {
    const Json figures = {{"rmse", rmse}, {"worst_error", worst}, {"r2", r2}};
    if (score.targets.size() == 1) json.update(figures);
    json["targets"][name] = figures;
  }
  if (!score.classes.empty())
    json.update({{"accuracy", score.accuracy}, {"log_loss", score.log_loss}});
  for (const auto& [label, rows, recall, precision] : score.classes) {
    json["classes"][label] = {{"rows", rows}, {"recall", recall}, {"precision", precision}};
  }
  return Text(json);
}

}  // namespace rbfnet
