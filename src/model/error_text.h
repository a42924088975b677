#pragma once

#include <cmath>

#include "core/format.h"
#include "rbfnet/model/model.h"

namespace rbfnet {

/// Such as "RMSE 4.21" or "3.5% wrong".
inline std::string ErrorText(const Model& model, double error) {
  if (std::isnan(error)) return "unknown";
  return model.outputs().classifies() ? Format("{:.3g}% wrong", 100 * error)
                                      : Format("RMSE {:.5g}", error);
}

}  // namespace rbfnet
