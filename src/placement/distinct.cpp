#include <unordered_set>

#include "rbfnet/centers/clustering.h"

namespace rbfnet {

Matrix DistinctRows(MatrixView points, Index limit) {
  const auto hash = [&](Index i) {
    std::size_t mixed = 0;
    for (const double value : points.Row(i)) mixed = 31 * mixed + std::hash<double>()(value);
    return mixed;
  };
  const auto equal = [&](Index a, Index b) {
    return std::ranges::equal(points.Row(a), points.Row(b));
  };
  std::unordered_set<Index, decltype(hash), decltype(equal)> seen(0, hash, equal);
  std::vector<Index> rows;
  for (Index i = 0; i < points.rows() && std::ssize(rows) < limit; ++i) {
    if (seen.insert(i).second) rows.push_back(i);
  }
  return TakeRows(points, rows);
}

}  // namespace rbfnet
