// The raw values of one column that the training rows vouch for.
#pragma once

#include "core/numeric.h"
#include "rbfnet/table/input_map.h"

namespace rbfnet {

struct SeenValues {
  double low = -kInfinity;
  double high = kInfinity;
  bool gaps = true;
  Vector extremes = {};  ///< Training's least and greatest, where they lie beyond those.

  static SeenValues Of(const ColumnEncoding& column, bool validated_in_time);

  bool Include(double raw) const {
    return std::isnan(raw) ? gaps
                           : (raw >= low && raw <= high) || std::ranges::contains(extremes, raw);
  }
};

}  // namespace rbfnet
