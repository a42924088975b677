#pragma once

#include "core/moments.h"
#include "rbfnet/table/input_map.h"

namespace rbfnet {

struct MapStyle {
  bool standardize = true;
  bool codes = false;  ///< Whether a category of many levels gets a code, and so keeps them all.
  bool declared_levels = false;  ///< Whether a level that no row has yet is kept.
};

/// Learns from the given rows of a table whose kinds are settled. If they are
/// only a sample, `known` has each column's moments over all the rows.
InputMap LearnInputMap(const Context& context, const Table& table, std::span<const Index> rows,
                       std::span<const double> weights, MapStyle style,
                       std::span<const Moments> known);

}  // namespace rbfnet
