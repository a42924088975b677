// The rows among which a suggestion is sought, as the unit cube.
#pragma once

#include "rbfnet/model/suggest.h"

namespace rbfnet {

class SearchBox {
 public:
  /// Borrows the map.
  /// @throws InvalidOption for a column that is unknown, or bounds that make no sense.
  SearchBox(const InputMap& map, const decltype(SuggestOptions::bounds)& bounds);

  Index axes() const { return std::ssize(bounds_); }

  /// Raw rows for points of the cube.
  [[nodiscard]] Matrix Rows(MatrixView points) const;

  [[nodiscard]] Table AsTable(MatrixView raw) const;

 private:
  const InputMap& map_;
  std::vector<std::pair<double, double>> bounds_;
};

}  // namespace rbfnet
