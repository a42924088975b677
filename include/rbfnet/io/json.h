// Results as JSON, for other programs. A number that is not finite is null.
#pragma once

#include "rbfnet/model/score.h"

namespace rbfnet {

/// What a model is and how it was fitted, without its weights.
[[nodiscard]] std::string ToJson(const Model& model);
[[nodiscard]] std::string ToJson(const Score& score);

/// The rules at full precision, so that evaluating them gives the model's outputs.
[[nodiscard]] std::string RulesJson(const Model& model);

}  // namespace rbfnet
