// Every real number goes in a tensor, since JSON has no infinity and no NaN.
#include "rbfnet/io/model_file.h"

#include <nlohmann/json.hpp>

#include "core/file.h"
#include "core/numeric.h"
#include "io/tensor_file.h"
#include "kernels/basis_names.h"
#include "model/names.h"

namespace rbfnet {
namespace {

using Json = nlohmann::ordered_json;
using Tensors = std::map<std::string, Matrix>;

constexpr std::string_view kKind = "network";

[[noreturn]] void FailInconsistent() {
  Fail("the model file is damaged (its parts disagree); copy it again or refit");
}

Matrix RowOf(std::span<const double> values) { return Matrix(AsRow(values)); }

// A tensor with the given columns, unless it has no rows.
const Matrix& Get(const Tensors& tensors, const std::string& name, std::optional<Index> cols = {}) {
  const auto found = tensors.find(name);
  if (found == tensors.end() || (cols && found->second.rows() > 0 && found->second.cols() != *cols))
    FailInconsistent();
  return found->second;
}

Vector GetVector(const Tensors& tensors, const std::string& name) {
  const std::span<const double> values = Get(tensors, name).flat();
  return {values.begin(), values.end()};
}

void Put(const Encoder& encoder, Json& json, Tensors& tensors) {
  json["named"] = encoder.named();
  for (const ColumnEncoding& column : encoder.columns()) {
    json["columns"].push_back({{"name", column.name},
                               {"kind", kColumnKindNames[column.kind]},
                               {"levels", column.levels},
                               {"flags_empty", column.flags_empty}});
    tensors["columns"].Append(
        AsRow(Vector{column.fill, column.shift, column.scale, column.low, column.high}));
  }
}

Encoder GetEncoder(const Json& json, const Tensors& tensors) {
  const Matrix& numbers = Get(tensors, "columns", 5);
  if (numbers.rows() != std::ssize(json.at("columns")) || !AllFinite(numbers)) FailInconsistent();
  std::vector<ColumnEncoding> columns;
  for (const Json& column : json.at("columns")) {
    const std::span<const double> row = numbers.Row(std::ssize(columns));
    columns.push_back({column.at("name"),
                       kColumnKindNames.Parse<InvalidData>("a column's kind",
                                                           column.at("kind").get<std::string>()),
                       column.at("levels"), column.at("flags_empty"), row[0], row[1], row[2],
                       row[3], row[4]});
    if (!(columns.back().scale > 0) || (columns.back().numeric() && !columns.back().levels.empty()))
      FailInconsistent();
  }
  return {std::move(columns), json.at("named")};
}

// Tied widths are stored once: as one row if all units share them, as one column if all inputs do.
Matrix Compact(MatrixView widths) {
  const auto same_rows = [](MatrixView matrix) {
    return std::ranges::all_of(Iota(matrix.rows()), [&](Index i) {
      return std::ranges::equal(matrix.Row(i), matrix.Row(0));
    });
  };
  if (same_rows(widths)) widths = widths.Rows(0, 1);
  return Matrix(same_rows(Transposed(widths)) ? widths.Cols(0, 1) : widths);
}

Matrix Broadcast(const Matrix& compact, const Matrix& like) {
  const auto spans = [](Index size, Index full) { return size == 1 || size == full; };
  if (like.empty() || !spans(compact.rows(), like.rows()) || !spans(compact.cols(), like.cols()))
    FailInconsistent();
  Matrix full = like;
  for (Index j = 0; j < full.rows(); ++j) {
    for (Index k = 0; k < full.cols(); ++k)
      full(j, k) = compact(j % compact.rows(), k % compact.cols());
  }
  return full;
}

void Put(const Network& network, const std::string& prefix, Json& json, Tensors& tensors) {
  const auto& [centers, widths, basis, normalize] = network.units();
  json[prefix + "basis"] = kBasisNames[basis];
  json[prefix + "normalize"] = normalize;
  tensors[prefix + "centers"] = centers;
  tensors[prefix + "widths"] = Compact(widths);
  tensors[prefix + "weights"] = network.weights().constants;
  tensors[prefix + "slopes"] = network.weights().slopes;
  tensors[prefix + "linear"] = network.weights().linear;
  tensors[prefix + "intercept"] = RowOf(network.weights().intercept);
}

Network GetNetwork(const std::string& prefix, const Json& json, const Tensors& tensors) {
  const Matrix& centers = Get(tensors, prefix + "centers");
  return {
      {centers, Broadcast(Get(tensors, prefix + "widths"), centers),
       kBasisNames.Parse<InvalidData>("the basis", json.at(prefix + "basis").get<std::string>()),
       json.at(prefix + "normalize")},
      {Get(tensors, prefix + "weights"), Get(tensors, prefix + "slopes"),
       Get(tensors, prefix + "linear"), GetVector(tensors, prefix + "intercept")}};
}

void Put(const Outputs& outputs, Json& json, Tensors& tensors) {
  json["targets"] = outputs.names;
  json["link"] = kLinkNames[outputs.link];
  json["labels"] = outputs.labels;
  json["label_kind"] = kLabelKindNames[outputs.label_kind];
  tensors["target_shift"] = RowOf(outputs.shift);
  tensors["target_scale"] = RowOf(outputs.scale);
}

Outputs GetOutputs(const Json& json, const Tensors& tensors) {
  return {json.at("targets"),
          kLinkNames.Parse<InvalidData>("the link", json.at("link").get<std::string>()),
          GetVector(tensors, "target_shift"),
          GetVector(tensors, "target_scale"),
          json.at("labels"),
          kLabelKindNames.Parse<InvalidData>("the labels' kind",
                                             json.at("label_kind").get<std::string>())};
}

void Put(const Summary& summary, Json& json, Tensors& tensors) {
  json["rows"] = summary.rows;
  json["method"] = summary.method;
  json["options"] = summary.options;
  tensors["summary"] =
      RowOf(Vector{summary.alpha, summary.validation_error, summary.baseline_error});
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
  return summary;
}

void Put(const Profile& profile, Json& json, Tensors& tensors) {
  tensors["landmarks"] = profile.coverage.landmarks.centers;
  tensors["landmark_widths"] = Compact(profile.coverage.landmarks.widths);
  tensors["landmark_radius"] = Matrix(1, 1, profile.coverage.radius);
  tensors["unit_shares"] = RowOf(profile.unit_shares);
  tensors["importances"] = RowOf(profile.importances);
  if (!profile.intervals) return;
  Put(profile.intervals->size, "interval_", json, tensors);
  tensors["interval_scores"] = profile.intervals->scores;
  json["interval_rows"] = profile.intervals->rows;
}

Profile GetProfile(const Json& json, const Tensors& tensors) {
  const Matrix& landmarks = Get(tensors, "landmarks");
  Profile profile{{{landmarks, Broadcast(Get(tensors, "landmark_widths"), landmarks)},
                   Sum(GetVector(tensors, "landmark_radius"))},
                  {},
                  GetVector(tensors, "unit_shares"),
                  GetVector(tensors, "importances")};
  if (json.contains("interval_rows"))
    profile.intervals = {GetNetwork("interval_", json, tensors), Get(tensors, "interval_scores"),
                         json.at("interval_rows")};
  return profile;
}

}  // namespace

std::string Serialize(const Model& model) {
  Json json;
  Tensors tensors;
  Put(model.encoder(), json, tensors);
  Put(model.network(), "", json, tensors);
  Put(model.outputs(), json, tensors);
  Put(model.summary(), json, tensors);
  Put(model.profile(), json, tensors);
  try {
    return EncodeTensors({std::string(kKind), json.dump(), std::move(tensors)});
  } catch (const Json::type_error&) {
    Fail("the model's names and labels must be UTF-8 text to be saved");
  }
}

Model Deserialize(std::string_view bytes) {
  const auto [kind, description, tensors] = DecodeTensors(bytes);
  if (kind != kKind)
    Fail("the model file holds an interpolant, or some other model that is not a network");
  try {
    const Json json = Json::parse(description);
    return {GetEncoder(json, tensors), GetNetwork("", json, tensors), GetOutputs(json, tensors),
            GetSummary(json, tensors), GetProfile(json, tensors)};
  } catch (const Json::exception&) {
    FailInconsistent();
  }
}

void Save(const Model& model, const std::filesystem::path& path) {
  WriteFile(path, Serialize(model));
}

Model Load(const std::filesystem::path& path) {
  const std::string bytes = ReadFile(path, Context().memory() / 3);
  try {
    return Deserialize(bytes);
  } catch (const InvalidData& error) {
    Fail("{}: {}", path.string(), error.what());
  }
}

}  // namespace rbfnet
