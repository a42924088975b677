// What the fuzzy systems' formats cannot hold.
#pragma once

#include <ranges>

#include "core/fail.h"
#include "rbfnet/model/model.h"
#include "rbfnet/network/clause.h"

namespace rbfnet {

inline void RequireTextbook(const Model& model, std::string_view suffix) {
  const std::vector<ColumnEncoding>& columns = model.encoder().columns();
  if (model.outputs().link == Link::kLog || std::ranges::any_of(columns, &ColumnEncoding::wraps))
    Fail(
        "{} cannot hold a log link or a periodic column; fit with loss='squared' and without "
        "periodic, or export .h or .onnx",
        suffix);
  const bool straight = std::ranges::none_of(columns, [](const ColumnEncoding& column) {
    return column.warp.bends() || column.coded || !column.periods.empty();
  });
  const auto tilted = [&](const Gate& gate) { return IsTilted(model.encoder(), gate); };
  if (straight && std::ranges::none_of(model.network().units().gates | std::views::join, tilted) &&
      model.encoder().mixes().empty() && model.network().spikes().count() == 0 &&
      model.outputs().floors.empty())
    return;
  Fail(
      "{} cannot hold this model's spikes, learned scales or tilts; fit with warp=False (--warp "
      "false), "
      "or export .h or .onnx",
      suffix);
}

}  // namespace rbfnet
