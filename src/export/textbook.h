// What the fuzzy systems' formats cannot hold.
#pragma once

#include "core/fail.h"
#include "rbfnet/model/model.h"

namespace rbfnet {

inline void RequireTextbook(const Model& model, std::string_view suffix) {
  const bool straight = std::ranges::none_of(
      model.encoder().columns(),
      [](const ColumnEncoding& column) { return column.warp.bends() || column.coded; });
  if (straight && model.network().spikes().count() == 0) return;
  Fail(
      "{} cannot hold this model's spikes, bent scales or codes; fit with warp=False (--warp "
      "false), or export .h or .onnx",
      suffix);
}

}  // namespace rbfnet
