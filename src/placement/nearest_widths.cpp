#include "core/moments.h"
#include "network/hidden_layer.h"
#include "rbfnet/widths/widths.h"

namespace rbfnet {

double Spread(MatrixView points) {
  double spread = 0;
  for (const Moments& moments : ColumnMoments(points, Vector(points.rows(), 1)))
    spread = std::hypot(spread, moments.deviation);
  return spread > 0 ? spread : 1;
}

Matrix RoundWidths(std::span<const double> widths, Index inputs) {
  return Geometry::Round(widths, inputs).matrix();
}

Vector NearestDistances(const Context& context, MatrixView centers, Index neighbors, double lone) {
  const Index count = centers.rows();
  // A power of two scales without rounding, so copies of a centre are exactly zero apart.
  const double unit = std::ldexp(1.0, std::ilogb(Spread(centers)));
  const HiddenLayer layer({Matrix(centers), Matrix(count, centers.cols(), unit), Basis::kLinear});
  Vector distances(count);
  context.ParallelRanges(count, layer.cost(), [&](Index start, Index size) {
    Matrix squares(count, kTileRows);
    Vector others;
    ForEachPiece(size, kTileRows, [&](Index top, Index rows) {
      layer.Distances(centers.Rows(start + top, rows), squares);
      for (Index i = 0; i < rows; ++i) {
        others.clear();
        for (Index j = 0; j < count; ++j) {
          if (squares(j, i) > 0) others.push_back(squares(j, i));
        }
        const Index used = std::min(neighbors, std::ssize(others));
        std::ranges::partial_sort(others, others.begin() + used);
        double sum = 0;
        for (Index n = 0; n < used; ++n) sum += std::sqrt(others[n]);
        distances[start + top + i] = used > 0 ? unit * sum / used : lone;
      }
    });
  });
  return distances;
}

}  // namespace rbfnet
