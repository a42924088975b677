// The small pieces of a C header.
//
// In its templates, @ is the model's name, $ is that in capitals, and ~ is the suffix of float
// functions. The user's text holds none of the three, since they are escaped or left out of it.
#pragma once

#include "rbfnet/model/model.h"

namespace rbfnet {

struct CText {
  bool float32 = false;

  /// @throws InvalidData if it is too large for float32.
  std::string Number(double value) const;

  /// A constant local to a function; nothing if it has no values.
  std::string Array(std::string_view name, MatrixView values) const;
};

std::string StringLiteral(std::string_view text);

/// The macros that hold a column's position and a level's code.
std::string ColumnMacro(const InputMap& map, Index column);
std::string LevelMacro(const InputMap& map, Index column, Index level);

/// @_encode(inputs, x), from a raw row to the network's inputs.
std::string EncodeFunction(CText c, const InputMap& map);

/// @_<name>(x, outputs), for a network that has no gates.
std::string NetworkFunction(CText c, std::string_view name, const Network& network);

/// @_add_rules(inputs, outputs): a model's rules of clauses, as they are printed.
std::string RulesFunction(CText c, const Model& model);

/// @_covered, and for a regression @_interval. They follow @_encode and @_predict.
std::string TrustFunctions(CText c, const Model& model);

}  // namespace rbfnet
