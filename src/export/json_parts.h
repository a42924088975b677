// Pieces of a network, as JSON.
#pragma once

#include <nlohmann/json.hpp>

#include "rbfnet/network/gate.h"

namespace rbfnet {

using Json = nlohmann::ordered_json;

inline Json RowsOf(MatrixView matrix) {
  Json rows = Json::array();
  for (Index i = 0; i < matrix.rows(); ++i) rows.push_back(matrix.Row(i));
  return rows;
}

inline Json GatesOf(std::span<const Gate> gates) {
  Json list = Json::array();
  for (const auto& [first, slopes, offset] : gates)
    list.push_back({{"first", first}, {"slopes", slopes}, {"offset", offset}});
  return list;
}

}  // namespace rbfnet
