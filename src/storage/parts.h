// How each part of a model is stored. Every real number goes in a tensor, since
// JSON has no infinity and no NaN.
#pragma once

#include <nlohmann/json.hpp>

#include "core/fail.h"
#include "rbfnet/model/model.h"
#include "solvers/sums.h"

namespace rbfnet::io {

using Json = nlohmann::ordered_json;
using Tensors = std::map<std::string, Matrix>;

[[noreturn]] void FailInconsistent();

inline std::string Text(const Json& json) try {
  return json.dump();
} catch (const Json::type_error&) {
  Fail("the names and labels must be UTF-8 text to be saved");
}

Matrix RowOf(std::span<const double> values);

/// A tensor with the given columns, unless it has no rows.
const Matrix& Get(const Tensors& tensors, std::string_view name, std::optional<Index> cols = {});
Vector GetVector(const Tensors& tensors, const std::string& name);

Geometry GetGeometry(const Matrix& compact, const Matrix& centers);

Json ListOf(std::span<const TextFormat> formats);
std::vector<TextFormat> GetTextFormats(const Json& list);

void Put(const InputMap& encoder, Json& json, Tensors& tensors);
InputMap GetInputMap(const Json& json, const Tensors& tensors);

void Put(const Units& units, const std::string& prefix, Json& json, Tensors& tensors);
Units GetUnits(const std::string& prefix, const Json& json, const Tensors& tensors);

void Put(const Network& network, const std::string& prefix, Json& json, Tensors& tensors);
Network GetNetwork(const std::string& prefix, const Json& json, const Tensors& tensors);

Json JsonOf(const LossChoice& loss);
LossChoice GetLoss(const Json& json);

void Put(const Outputs& outputs, Json& json, Tensors& tensors);
Outputs GetOutputs(const Json& json, const Tensors& tensors);

void Put(const Sums& sums, Json& json, Tensors& tensors);
Sums GetSums(const Json& json, const Tensors& tensors);

}  // namespace rbfnet::io
