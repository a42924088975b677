#include "storage/posterior.h"

#include "process/process.h"
#include "process/surrogate.h"

namespace rbfnet::io {
namespace {

constexpr std::string_view kMapPrefix = "posterior_map_";

void PutProcess(const Process& process, const std::string& prefix, Json& json, Tensors& tensors) {
  const Runs& runs = process.runs();
  tensors[prefix + "points"] = runs.points;
  tensors[prefix + "values"] = runs.values;
  tensors[prefix + "run_weights"] = RowOf(runs.weights);
  json["slopes"] = Json::array();
  for (const auto& [point, input] : std::span(runs.observations).subspan(runs.count()))
    json["slopes"].push_back({point, input});
  Put(process.trend().units(), prefix, json, tensors);
  json["members"] = process.members().size();
  for (std::size_t m = 0; m < process.members().size(); ++m) {
    const auto& [covariance, amplitudes, share, stretch] = process.members()[m];
    const std::string own = Format("{}{}_", prefix, m);
    tensors[own + "rates"] = covariance.rates;
    tensors[own + "heights"] = RowOf(covariance.heights);
    tensors[own + "trend"] = RowOf(covariance.trend_variances);
    tensors[own + "amplitudes"] = RowOf(amplitudes);
    tensors[own + "figures"] =
        RowOf(Vector{covariance.noise, covariance.slope_noise, share, stretch});
  }
}

Runs GetRuns(const std::string& prefix, Index inputs, const Json& json, const Tensors& tensors) {
  Runs runs(Get(tensors, prefix + "points", inputs));
  for (const Json& slope : json.at("slopes")) {
    const auto [point, input] = runs.observations.emplace_back(slope.at(0), slope.at(1));
    if (point < 0 || point >= runs.count() || input < 0 || input >= inputs) FailInconsistent();
  }
  runs.values = Get(tensors, prefix + "values", runs.size());
  runs.weights = GetVector(tensors, prefix + "run_weights");
  if (runs.values.empty() || std::ssize(runs.weights) != runs.count() || runs.count() == 0 ||
      runs.size() > kMostObservations)
    FailInconsistent();
  return runs;
}

Process GetProcess(const std::string& prefix, Index inputs, const Json& json,
                   const Tensors& tensors) {
  Runs runs = GetRuns(prefix, inputs, json, tensors);
  const Units curves = GetUnits(prefix, json, tensors);
  if (curves.inputs() != inputs || curves.gated() || !AllFinite(curves.centers)) FailInconsistent();
  std::vector<Process::Member> members;
  for (Index m = 0; m < json.at("members").get<Index>(); ++m) {
    const std::string own = Format("{}{}_", prefix, m);
    const Vector figures = GetVector(tensors, own + "figures");
    if (figures.size() != 4) FailInconsistent();
    const auto& [covariance, amplitudes, share, stretch] =
        members.emplace_back(Covariance{curves.basis, Get(tensors, own + "rates", inputs),
                                        GetVector(tensors, own + "heights"),
                                        GetVector(tensors, own + "trend"), figures[0], figures[1]},
                             GetVector(tensors, own + "amplitudes"), figures[2], figures[3]);
    if (covariance.rates.rows() != std::ssize(covariance.heights) ||
        std::ssize(covariance.trend_variances) > inputs + curves.count() ||
        std::ssize(amplitudes) != runs.values.rows())
      FailInconsistent();
  }
  if (members.empty()) FailInconsistent();
  return {std::move(runs), Trend(curves), std::move(members)};
}

void PutPosterior(const Posterior& posterior, Json& json, Tensors& tensors) {
  Tensors of_map;
  Put(posterior.input_map, json, of_map);
  for (auto& [name, tensor] : of_map) tensors[Format("{}{}", kMapPrefix, name)] = std::move(tensor);
  json["is_network"] = posterior.is_network;
  for (std::size_t n = 0; n < posterior.processes.size(); ++n)
    PutProcess(posterior.processes[n], Format("process{}_", n), json["processes"][n], tensors);
}

Posterior GetPosterior(const Json& json, const Tensors& tensors) {
  Tensors of_map;
  for (const auto& [name, tensor] : tensors) {
    if (name.starts_with(kMapPrefix)) of_map[name.substr(kMapPrefix.size())] = tensor;
  }
  Posterior posterior{GetInputMap(json, of_map), {}, json.at("is_network")};
  for (const Json& process : json.at("processes")) {
    posterior.processes.push_back(GetProcess(Format("process{}_", posterior.processes.size()),
                                             posterior.input_map.width(), process, tensors));
  }
  return posterior;
}

}  // namespace

void PutPosteriors(const Profile& profile, Json& json, Tensors& tensors) {
  if (profile.posterior) PutPosterior(*profile.posterior, json["posterior"], tensors);
  if (!profile.weight_posterior) return;
  const auto& [units, factor, scales, misfits] = *profile.weight_posterior;
  Put(units, "doubt_", json, tensors);
  tensors["doubt_factor"] = factor;
  tensors["doubt_scales"] = RowOf(scales);
  tensors["doubt_misfits"] = RowOf(misfits);
}

void GetPosteriors(const Json& json, const Tensors& tensors, Profile& profile) {
  if (json.contains("posterior"))
    profile.posterior = std::make_shared<Posterior>(GetPosterior(json.at("posterior"), tensors));
  if (!tensors.contains("doubt_factor")) return;
  const Units units = GetUnits("doubt_", json, tensors);
  // A network checks its units.
  profile.weight_posterior = {Network(units, {Matrix(units.count(), 0), {}, {}, {}}).units(),
                              Get(tensors, "doubt_factor"), GetVector(tensors, "doubt_scales"),
                              GetVector(tensors, "doubt_misfits")};
}

}  // namespace rbfnet::io
