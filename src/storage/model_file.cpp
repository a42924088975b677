#include "rbfnet/io/model_file.h"

#include "core/numeric.h"
#include "fit/memory.h"
#include "storage/kinds.h"
#include "storage/posterior.h"

namespace rbfnet {
namespace io {
namespace {

void PutSummary(const Summary& summary, Json& json, Tensors& tensors) {
  json["rows"] = summary.rows;
  json["method"] = summary.method;
  json["options"] = summary.options;
  tensors["summary"] =
      RowOf(Vector{summary.alpha, summary.validation_error, summary.baseline_error});
  json["rows_were"] = {
      {"weighted", summary.weighted}, {"grouped", summary.grouped}, {"in_time", summary.in_time}};
  for (const auto& [name, units, error, seconds, share] : summary.candidates) {
    json["candidates"].push_back({{"name", name}, {"units", units}});
    tensors["candidates"].Append(AsRow(Vector{error, seconds, share}));
  }
  json["history_units"] = Json::array();
  Matrix& history = tensors["history"];
  for (const Stage& stage : summary.history) {
    json["history_units"].push_back(stage.units);
    history.Append(AsRow(Vector{stage.training_error, stage.validation_error}));
  }
}

Summary GetSummary(const Json& json, const Tensors& tensors) {
  const Vector figures = GetVector(tensors, "summary");
  const Matrix& history = Get(tensors, "history", 2);
  if (figures.size() != 3) FailInconsistent();
  Summary summary{json.at("rows"),   figures[0], figures[1],        figures[2],
                  json.at("method"), {},         json.at("options")};
  for (Index i = 0; i < history.rows(); ++i)
    summary.history.push_back({json.at("history_units").at(i), history(i, 0), history(i, 1)});
  for (const Json& candidate : json.value("candidates", Json::array())) {
    const Matrix& table = Get(tensors, "candidates", 3);
    const Index i = std::ssize(summary.candidates);
    if (i >= table.rows()) FailInconsistent();
    summary.candidates.push_back(
        {candidate.at("name"), candidate.at("units"), table(i, 0), table(i, 1), table(i, 2)});
  }
  const Json rows_were = json.value("rows_were", Json::object());
  summary.weighted = rows_were.value("weighted", false);
  summary.grouped = rows_were.value("grouped", false);
  summary.in_time = rows_were.value("in_time", false);
  return summary;
}

void PutCoverage(const Coverage& coverage, const std::string& name, Tensors& tensors) {
  tensors[name + "s"] = coverage.landmarks.centers;
  tensors[name + "_widths"] = coverage.landmarks.widths.Compact();
  tensors[name + "_radius"] = Matrix(1, 1, coverage.radius);
}

Coverage GetCoverage(const std::string& name, const Tensors& tensors) {
  const Matrix& centers = Get(tensors, name + "s");
  if (!AllFinite(centers)) FailInconsistent();
  return Coverage({centers, GetGeometry(Get(tensors, name + "_widths"), centers)},
                  Sum(GetVector(tensors, name + "_radius")));
}

void PutProfile(const Profile& profile, Json& json, Tensors& tensors) {
  PutCoverage(profile.coverage, "landmark", tensors);
  if (profile.clumps) PutCoverage(*profile.clumps, "clump", tensors);
  tensors["unit_shares"] = RowOf(profile.unit_shares);
  tensors["importances"] = RowOf(profile.importances);
  tensors["background"] = profile.background.inputs;
  tensors["background_weights"] = RowOf(profile.background.weights);
  PutPosteriors(profile, json, tensors);
  if (!profile.intervals) return;
  Put(profile.intervals->size, "interval_", json, tensors);
  tensors["interval_scores"] = profile.intervals->scores;
  json["interval_rows"] = profile.intervals->rows;
  json["interval_at_landmarks"] = profile.intervals->at_landmarks;
}

Profile GetProfile(const Json& json, const Tensors& tensors) {
  Profile profile{GetCoverage("landmark", tensors),
                  {},
                  GetVector(tensors, "unit_shares"),
                  GetVector(tensors, "importances")};
  if (tensors.contains("clumps")) profile.clumps = GetCoverage("clump", tensors);
  if (tensors.contains("background"))
    profile.background = {Get(tensors, "background"), GetVector(tensors, "background_weights")};
  if (json.contains("interval_rows"))
    profile.intervals = {GetNetwork("interval_", json, tensors), Get(tensors, "interval_scores"),
                         json.at("interval_rows"), json.value("interval_at_landmarks", 1.0)};
  GetPosteriors(json, tensors, profile);
  return profile;
}

Vector VectorOrEmpty(const Tensors& tensors, const std::string& name) {
  return tensors.contains(name) ? GetVector(tensors, name) : Vector();
}

void PutSample(const Sample& rows, const std::string& prefix, Tensors& tensors) {
  tensors[prefix + "inputs"] = rows.inputs;
  tensors[prefix + "targets"] = rows.targets;
  tensors[prefix + "weights"] = RowOf(rows.weights);
}

Sample GetSample(const Network& network, const std::string& prefix, const Tensors& tensors) {
  Sample rows{Get(tensors, prefix + "inputs", network.inputs()),
              Get(tensors, prefix + "targets", network.outputs()),
              GetVector(tensors, prefix + "weights")};
  if (rows.rows() == 0 || rows.targets.rows() != rows.rows() ||
      std::ssize(rows.weights) != rows.rows())
    FailInconsistent();
  return rows;
}

void PutMemory(const FitMemory& memory, Json& json, Tensors& tensors) {
  json["memory"] = {{"rows", memory.rows}, {"exact", memory.exact}};
  tensors["memory"] = RowOf(Vector{memory.total_weight, memory.damping, memory.unjudged_weight});
  tensors["kept_placed_units"] = RowOf(memory.placed_units);
  tensors["class_factors"] = RowOf(memory.class_factors);
  PutSample(memory.kept, "kept_", tensors);
  if (!memory.gradients.empty()) tensors["kept_gradients"] = memory.gradients;
  if (memory.recent.rows() > 0) PutSample(memory.recent, "recent_", tensors);
  Put(memory.sums, json, tensors);
}

FitMemory GetMemory(const Network& network, const Json& json, const Tensors& tensors) {
  const Vector figures = GetVector(tensors, "memory");
  if (figures.size() != 3) FailInconsistent();
  FitMemory memory{GetSample(network, "kept_", tensors),
                   VectorOrEmpty(tensors, "kept_placed_units"),
                   json.at("memory").at("rows"),
                   figures[0],
                   GetSums(json, tensors),
                   json.at("memory").at("exact"),
                   figures[1],
                   figures[2],
                   VectorOrEmpty(tensors, "class_factors")};
  memory.placed_units.resize(memory.kept.rows());
  if (!memory.class_factors.empty() && std::ssize(memory.class_factors) != network.outputs())
    FailInconsistent();
  if (tensors.contains("kept_gradients")) {
    memory.gradients = Get(tensors, "kept_gradients", network.outputs() * network.inputs());
    if (memory.gradients.rows() != memory.kept.rows()) FailInconsistent();
  }
  if (tensors.contains("recent_inputs")) memory.recent = GetSample(network, "recent_", tensors);
  const Index size =
      1 + network.outputs() +
      Design::SizeOf(network.units().count(), network.inputs(), Terms::Of(network.weights(), true));
  const bool summed =
      memory.sums.rows > 0 && memory.sums.triangular() && memory.sums.matrix.rows() == size;
  if (memory.rows < memory.kept.rows() || (!summed && (memory.exact || memory.sums.rows != 0))) {
    FailInconsistent();
  }
  return memory;
}

std::string Encode(const Model& model, const FitMemory* memory) {
  Json json;
  Tensors tensors;
  Put(model.encoder(), json, tensors);
  Put(model.network(), "", json, tensors);
  Put(model.outputs(), json, tensors);
  PutSummary(model.summary(), json, tensors);
  PutProfile(model.profile(), json, tensors);
  if (memory != nullptr) PutMemory(*memory, json, tensors);
  return EncodeTensors({kNetworkKind, Text(json), std::move(tensors)});
}

}  // namespace

FitResult FitFrom(const TensorFile& file) try {
  const auto& [kind, description, tensors] = file;
  if (kind != kNetworkKind)
    Fail("the model file holds an interpolant, or some other model that is not a network");
  const Json json = Json::parse(description);
  FitResult fit{{GetInputMap(json, tensors), GetNetwork("", json, tensors),
                 GetOutputs(json, tensors), GetSummary(json, tensors), GetProfile(json, tensors)}};
  if (json.contains("memory"))
    fit.memory = std::make_shared<const FitMemory>(GetMemory(fit.model.network(), json, tensors));
  return fit;
} catch (const Json::exception&) {
  FailInconsistent();
}

}  // namespace io

std::string Serialize(const Model& model) { return io::Encode(model, nullptr); }
Model Deserialize(std::string_view bytes) { return DeserializeResumable(bytes).model; }

std::string SerializeResumable(const FitResult& fit) {
  if (!fit.memory) Fail("this model no longer has its sums, so it cannot be saved as resumable");
  return io::Encode(fit.model, fit.memory.get());
}

FitResult DeserializeResumable(std::string_view bytes) { return io::FitFrom(DecodeTensors(bytes)); }

void Save(const Model& model, const std::filesystem::path& path) {
  io::SaveBytes(path, Serialize(model));
}
Model Load(const std::filesystem::path& path) { return LoadResumable(path).model; }

void SaveResumable(const FitResult& fit, const std::filesystem::path& path) {
  io::SaveBytes(path, SerializeResumable(fit));
}
FitResult LoadResumable(const std::filesystem::path& path) { return io::Open(path, io::FitFrom); }

}  // namespace rbfnet
