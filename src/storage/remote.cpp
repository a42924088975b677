#include "rbfnet/io/remote.h"

#include <bit>

#include "fit/fit_partitions.h"
#include "storage/parts.h"
#include "storage/tensor_file.h"

namespace rbfnet {
namespace io {
namespace {

constexpr const char* kSurveyKind = "survey";
constexpr const char* kSumsKind = "sums";

struct Message {
  Json json = Json::object();
  Tensors tensors = {};
  std::string kind = {};

  static Message Of(std::string_view bytes) {
    TensorFile file = DecodeTensors(bytes);
    return {Json::parse(file.description), std::move(file.tensors), std::move(file.kind)};
  }

  std::string Bytes(const char* as) && {
    return EncodeTensors({as, Text(json), std::move(tensors)});
  }
};

std::string Encode(const SurveyPlan& plan) {
  return Message{Json::array({plan.most_rows, plan.most_values, plan.fewest_rows, plan.seed,
                              plan.stratify, plan.kinds, ListOf(plan.formats), plan.in_time})}
      .Bytes(kSurveyKind);
}

SurveyPlan PlanFrom(const Message& request) {
  const Json& json = request.json;
  return {json.at(0),
          json.at(1),
          json.at(2),
          json.at(3),
          json.at(4),
          json.at(5),
          GetTextFormats(json.at(6)),
          json.at(7)};
}

void PutTable(const Table& table, const std::string& name, Message& message) {
  Json& json = message.json[name] = {{"named", table.named}, {"columns", Json::array()}};
  Matrix& cells = message.tensors[name] = Matrix(std::ssize(table.columns), table.rows);
  for (Index k = 0; k < cells.rows(); ++k) {
    const Column& column = table.columns[k];
    json["columns"].push_back(
        Json::array({column.name, column.kind, column.levels, column.ordered}));
    for (Index i = 0; i < table.rows; ++i) cells(k, i) = column[i];
  }
}

Table GetTable(const std::string& name, const Message& message) {
  const Matrix& cells = Get(message.tensors, name);
  Table table{.rows = cells.cols(), .named = message.json.at(name).at("named")};
  for (const Json& described : message.json.at(name).at("columns")) {
    const std::span<const double> row = cells.Row(std::ssize(table.columns));
    Column& column =
        table.columns.emplace_back(Column::Numbers(described.at(0), {row.begin(), row.end()}));
    column.kind = described.at(1);
    column.levels = described.at(2);
    column.ordered = described.at(3);
  }
  return table;
}

// Tensors keep every bit, so hashes travel as doubles.
std::string Encode(const Survey& survey) {
  Message message{{{"rows", survey.rows}, {"weightless_rows", survey.weightless_rows}}};
  PutTable(survey.sample.inputs, "inputs", message);
  PutTable(survey.sample.targets, "targets", message);
  PutTable(survey.sample.groups, "groups", message);
  Matrix& entries = message.tensors["entries"];
  for (const Survey::Entry& entry : survey.entries)
    entries.Append(AsRow(std::bit_cast<std::array<double, 4>>(entry)));
  Matrix& moments = message.tensors["moments"];
  for (const auto& [mean, deviation, low, high, gaps, weight] : survey.moments)
    moments.Append(AsRow(std::array{mean, deviation, low, high, gaps ? 1.0 : 0.0, weight}));
  if (survey.strata) message.json["strata"] = *survey.strata;
  return std::move(message).Bytes(kSurveyKind);
}

Survey SurveyFrom(std::string_view bytes) {
  const Message message = Message::Of(bytes);
  Survey survey{
      {GetTable("inputs", message), GetTable("targets", message), {}, GetTable("groups", message)},
      {},
      message.json.at("rows"),
      message.json.at("weightless_rows"),
      {},
      {}};
  const Matrix& entries = Get(message.tensors, "entries", 4);
  for (Index n = 0; n < entries.rows(); ++n) {
    survey.entries.push_back(std::bit_cast<Survey::Entry>(
        std::array{entries(n, 0), entries(n, 1), entries(n, 2), entries(n, 3)}));
  }
  const Matrix& moments = Get(message.tensors, "moments", 6);
  for (Index k = 0; k < moments.rows(); ++k) {
    survey.moments.push_back({moments(k, 0), moments(k, 1), moments(k, 2), moments(k, 3),
                              moments(k, 4) != 0, moments(k, 5)});
  }
  if (message.json.contains("strata"))
    survey.strata = message.json.at("strata").get<std::map<std::uint64_t, double>>();
  return survey;
}

std::string Encode(const Encoding& encoding, const Pass& pass) {
  Message message{{{"form", pass.form},
                   {"terms", {pass.terms.intercept, pass.terms.slopes, pass.terms.linear}}},
                  {{"class_factors", RowOf(encoding.class_factors)},
                   {"target_bounds", encoding.target_bounds},
                   {"direction", pass.direction}}};
  Put(encoding.input_map, message.json, message.tensors);
  Put(encoding.outputs, message.json, message.tensors);
  Put(pass.units, "", message.json, message.tensors);
  if (pass.anchor) {
    Put(pass.anchor->network, "", message.json, message.tensors);
    message.json["anchor_loss"] = JsonOf(pass.anchor->loss);
  }
  return std::move(message).Bytes(kSumsKind);
}

Sums SumsFor(const Message& request, const Partitions& partitions) {
  const auto& [json, tensors, kind] = request;
  const Json& terms = json.at("terms");
  Pass pass{GetUnits("", json, tensors),
            {terms.at(0), terms.at(1), terms.at(2)},
            {},
            json.at("form"),
            Get(tensors, "direction")};
  if (json.contains("anchor_loss"))
    pass.anchor = {GetNetwork("", json, tensors), GetLoss(json.at("anchor_loss"))};
  return partitions.sum({GetInputMap(json, tensors), GetOutputs(json, tensors),
                         GetVector(tensors, "class_factors"), Get(tensors, "target_bounds", 2)},
                        pass);
}

std::string Encode(const Sums& sums) {
  Message message;
  Put(sums, message.json, message.tensors);
  return std::move(message).Bytes(kSumsKind);
}

Sums SumsFrom(std::string_view bytes) {
  const Message message = Message::Of(bytes);
  return GetSums(message.json, message.tensors);
}

}  // namespace
}  // namespace io

FitResult FitRemotely(const Ask& ask, const FitOptions& options, const Context& context) {
  const Partitions partitions{
      [&](const SurveyPlan& plan) { return io::SurveyFrom(ask(io::Encode(plan))); },
      [&](const Encoding& encoding, const Pass& pass) {
        return io::SumsFrom(ask(io::Encode(encoding, pass)));
      }};
  return FitPartitions(context, partitions, options);
}

std::string Answer(std::string_view request, const Batch& batch, const Context& context) {
  const io::Message message = io::Message::Of(request);
  const Partitions partitions = Partitions::Of(context, [&](const auto& visit) { visit(batch); });
  return message.kind == io::kSurveyKind ? io::Encode(partitions.survey(io::PlanFrom(message)))
                                         : io::Encode(io::SumsFor(message, partitions));
}

std::string MergeAnswers(std::string_view request, std::string_view first,
                         std::string_view second) {
  if (const io::Message message = io::Message::Of(request); message.kind == io::kSurveyKind) {
    return io::Encode(Survey::Merged(std::array{io::SurveyFrom(first), io::SurveyFrom(second)},
                                     io::PlanFrom(message)));
  }
  Sums sums = io::SumsFrom(first);
  sums.Merge(io::SumsFrom(second));
  return io::Encode(sums);
}

}  // namespace rbfnet
