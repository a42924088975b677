#include "storage/parts.h"

#include "basis/facts.h"
#include "core/numeric.h"
#include "loss/loss.h"
#include "model/names.h"

namespace rbfnet::io {

void FailInconsistent() {
  Fail("the model file is damaged (its parts disagree); copy it again or refit");
}

Matrix RowOf(std::span<const double> values) { return Matrix(AsRow(values)); }

const Matrix& Get(const Tensors& tensors, std::string_view name, std::optional<Index> cols) {
  const auto found = tensors.find(std::string(name));
  if (found == tensors.end() || (cols && found->second.rows() > 0 && found->second.cols() != *cols))
    FailInconsistent();
  return found->second;
}

Vector GetVector(const Tensors& tensors, const std::string& name) {
  const std::span<const double> values = Get(tensors, name).flat();
  return {values.begin(), values.end()};
}

namespace {

void PutTextFormat(const TextFormat& format, Json& json) {
  if (format.decimal) json["decimal"] = std::string(1, *format.decimal);
  if (format.date_order) json["date_order"] = kDateOrderNames[*format.date_order];
  if (format.last_year) json["last_year"] = *format.last_year;
}

TextFormat GetTextFormat(const Json& json) {
  TextFormat format;
  if (json.contains("decimal")) format.decimal = json.at("decimal") == "," ? ',' : '.';
  if (json.contains("date_order")) {
    format.date_order = kDateOrderNames.Parse<InvalidData>(
        "a column's date order", json.at("date_order").get<std::string>());
  }
  if (json.contains("last_year"))
    format.last_year = std::clamp(json.at("last_year").get<int>(), 1100, 9999);
  return format;
}

}  // namespace

Json ListOf(std::span<const TextFormat> formats) {
  Json list = Json::array();
  for (const TextFormat& format : formats) PutTextFormat(format, list.emplace_back(Json::object()));
  return list;
}

std::vector<TextFormat> GetTextFormats(const Json& list) {
  std::vector<TextFormat> formats;
  for (const Json& format : list) formats.push_back(GetTextFormat(format));
  return formats;
}

void Put(const InputMap& encoder, Json& json, Tensors& tensors) {
  json["named"] = encoder.named();
  if (!encoder.mixes().empty()) tensors["mixes"] = encoder.mixes();
  for (const ColumnEncoding& column : encoder.columns()) {
    json["columns"].push_back({{"name", column.name},
                               {"kind", kColumnKindNames[column.kind]},
                               {"levels", column.levels},
                               {"flags_empty", column.flags_empty}});
    PutTextFormat(column.format, json["columns"].back());
    if (!column.periods.empty())
      json["columns"].back().update({{"periods", column.periods}, {"wraps", column.wraps}});
    if (column.coded) json["columns"].back()["coded"] = true;
    if (!column.warp.knots.empty()) json["columns"].back()["knots"] = column.warp.knots.size();
    for (std::size_t n = 0; n < column.warp.knots.size(); ++n)
      tensors["warps"].Append(AsRow(Vector{column.warp.knots[n], column.warp.values[n]}));
    tensors["columns"].Append(
        AsRow(Vector{column.fill, column.shift, column.scale, column.low, column.high}));
  }
}

InputMap GetInputMap(const Json& json, const Tensors& tensors) {
  const Matrix& numbers = Get(tensors, "columns", 5);
  if (numbers.rows() != std::ssize(json.at("columns")) || !AllFinite(numbers)) FailInconsistent();
  std::vector<ColumnEncoding> columns;
  Index knot = 0;
  for (const Json& column : json.at("columns")) {
    Warp warp;
    for (Index left = column.value("knots", 0); left > 0; --left, ++knot) {
      const Matrix& warps = Get(tensors, "warps", 2);
      if (knot >= warps.rows()) FailInconsistent();
      warp.knots.push_back(warps(knot, 0));
      warp.values.push_back(warps(knot, 1));
    }
    const std::span<const double> row = numbers.Row(std::ssize(columns));
    columns.push_back({column.at("name"),
                       kColumnKindNames.Parse<InvalidData>("a column's kind",
                                                           column.at("kind").get<std::string>()),
                       column.at("levels"), column.at("flags_empty"), row[0], row[1], row[2],
                       row[3], row[4], GetTextFormat(column), std::move(warp),
                       column.value("coded", false), column.value("periods", Vector()),
                       column.value("wraps", false)});
    const ColumnEncoding& read = columns.back();
    if (!(read.scale > 0) || !read.warp.sound() || (read.wraps && read.periods.size() != 1) ||
        (!read.numeric() && !read.periods.empty()) ||
        !std::ranges::all_of(read.periods, [](double period) { return period > 0; }) ||
        (read.numeric() && (read.coded || !read.levels.empty())))
      FailInconsistent();
  }
  return {std::move(columns), json.at("named"),
          tensors.contains("mixes") ? Get(tensors, "mixes") : Matrix()};
}

Geometry GetGeometry(const Matrix& compact, const Matrix& centers) {
  const auto spans = [](Index size, Index full) { return size == 1 || size == full; };
  if (centers.empty() || !spans(compact.rows(), centers.rows()) ||
      !spans(compact.cols(), centers.cols()))
    FailInconsistent();
  return Geometry::Expand(compact, centers.rows(), centers.cols());
}

void Put(const Units& units, const std::string& prefix, Json& json, Tensors& tensors) {
  json[prefix + "basis"] = kBasisNames[units.basis];
  json[prefix + "normalize"] = units.normalize;
  tensors[prefix + "centers"] = units.centers;
  tensors[prefix + "widths"] = units.widths.Compact();
  for (const std::vector<Gate>& gates : units.gates) {
    Json& spans = json[prefix + "gates"].emplace_back(Json::array());
    Matrix& numbers = tensors[prefix + "gates"];
    for (const auto& [first, slopes, offset] : gates) {
      spans.push_back({first, slopes.size()});
      numbers.Append(AsRow({&offset, 1}));
      numbers.Append(Transposed(AsRow(slopes)));
    }
  }
}

namespace {

std::vector<std::vector<Gate>> GetGates(const Json& units, std::span<const double> numbers) {
  std::vector<std::vector<Gate>> all;
  for (const Json& spans : units) {
    std::vector<Gate>& gates = all.emplace_back();
    for (const Json& span : spans) {
      const std::size_t count = span.at(1);
      if (count >= numbers.size()) FailInconsistent();
      gates.push_back({span.at(0), {std::from_range, numbers.subspan(1, count)}, numbers[0]});
      numbers = numbers.subspan(1 + count);
    }
  }
  return all;
}

}  // namespace

Units GetUnits(const std::string& prefix, const Json& json, const Tensors& tensors) {
  const Matrix& centers = Get(tensors, prefix + "centers");
  Units units{
      centers, GetGeometry(Get(tensors, prefix + "widths"), centers),
      kBasisNames.Parse<InvalidData>("the basis", json.at(prefix + "basis").get<std::string>()),
      json.at(prefix + "normalize")};
  if (json.contains(prefix + "gates"))
    units.gates = GetGates(json.at(prefix + "gates"), Get(tensors, prefix + "gates").flat());
  return units;
}

void Put(const Network& network, const std::string& prefix, Json& json, Tensors& tensors) {
  Put(network.units(), prefix, json, tensors);
  tensors[prefix + "weights"] = network.weights().constants;
  tensors[prefix + "slopes"] = network.weights().slopes;
  tensors[prefix + "linear"] = network.weights().linear;
  tensors[prefix + "intercept"] = RowOf(network.weights().intercept);
  const auto& [shape, centers, weights] = network.spikes();
  if (centers.empty()) return;
  json[prefix + "spike_coded"] = shape.coded;
  tensors[prefix + "spike_rates"] = shape.rates;
  tensors[prefix + "spike_heights"] = RowOf(shape.heights);
  tensors[prefix + "spike_centers"] = centers;
  tensors[prefix + "spike_weights"] = weights;
}

Network GetNetwork(const std::string& prefix, const Json& json, const Tensors& tensors) {
  Spikes spikes;
  if (json.contains(prefix + "spike_coded")) {
    spikes = {{Get(tensors, prefix + "spike_rates"), GetVector(tensors, prefix + "spike_heights"),
               json.at(prefix + "spike_coded")},
              Get(tensors, prefix + "spike_centers"),
              Get(tensors, prefix + "spike_weights")};
  }
  return {GetUnits(prefix, json, tensors),
          {Get(tensors, prefix + "weights"), Get(tensors, prefix + "slopes"),
           Get(tensors, prefix + "linear"), GetVector(tensors, prefix + "intercept")},
          std::move(spikes)};
}

Json JsonOf(const LossChoice& loss) {
  return {{"kind", kLossNames[loss.kind]}, {"quantile", loss.quantile}, {"noise", loss.noise}};
}

LossChoice GetLoss(const Json& json) {
  return {kLossNames.Parse<InvalidData>("the loss", json.at("kind").get<std::string>()),
          json.at("quantile"), json.at("noise")};
}

void Put(const Outputs& outputs, Json& json, Tensors& tensors) {
  if (outputs.loss.kind != LossKind::kSquared) json["loss"] = JsonOf(outputs.loss);
  if (!outputs.floors.empty()) tensors["target_floors"] = RowOf(outputs.floors);
  json["targets"] = outputs.names;
  json["link"] = kLinkNames[outputs.link];
  json["labels"] = outputs.labels;
  json["label_kind"] = kLabelKindNames[outputs.label_kind];
  json["target_formats"] = ListOf(outputs.formats);
  if (outputs.column_shaped) json["column_shaped"] = true;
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
                                             json.at("label_kind").get<std::string>()),
          json.value("column_shaped", false),
          GetTextFormats(json.value("target_formats", Json::array())),
          json.contains("loss") ? GetLoss(json.at("loss")) : LossChoice(),
          tensors.contains("target_floors") ? GetVector(tensors, "target_floors") : Vector()};
}

// A Gram matrix or its factor is stored as its lower triangle.
void Put(const Sums& sums, Json& json, Tensors& tensors) {
  json["sums_form"] = sums.form;
  json["sums_rows"] = sums.rows;
  if (!sums.triangular()) {
    tensors["sums"] = sums.matrix;
    return;
  }
  const Index size = sums.matrix.rows();
  double* packed = (tensors["sums"] = Matrix(1, size * (size + 1) / 2)).data();
  for (Index i = 0; i < size; ++i) packed = std::copy_n(sums.matrix.Row(i).begin(), i + 1, packed);
}

Sums GetSums(const Json& json, const Tensors& tensors) {
  const Matrix& stored = Get(tensors, "sums");
  Sums sums{json.at("sums_form"), {}, json.at("sums_rows")};
  if (!sums.triangular()) return {sums.form, stored, sums.rows};
  const auto size = static_cast<Index>(std::sqrt(2.0 * stored.flat().size()));
  if (size * (size + 1) / 2 != std::ssize(stored.flat())) FailInconsistent();
  sums.matrix = Matrix(size, size);
  for (Index i = 0; i < size; ++i)
    std::copy_n(stored.data() + i * (i + 1) / 2, i + 1, sums.matrix.Row(i).begin());
  return sums;
}

}  // namespace rbfnet::io
