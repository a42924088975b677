#include <map>

#include "fuzzy/memberships.h"
#include "fuzzy/shapley.h"
#include "kernels/kernels.h"
#include "linalg/dense.h"

namespace rbfnet {
namespace {

// Gauss-Legendre on [0, 1], by Golub and Welsch (1969): a row of nodes, and one of their weights.
Matrix Quadrature(Index count) {
  Matrix jacobi(count, count);
  for (Index n = 1; n < count; ++n)
    jacobi(n, n - 1) = jacobi(n - 1, n) = n / std::sqrt(4.0 * n * n - 1);
  const linalg::Spectrum spectrum = linalg::SymmetricSpectrum(std::move(jacobi));
  Matrix rule(2, count);
  for (Index n = 0; n < count; ++n) {
    rule(0, n) = (1 + spectrum.values[n]) / 2;
    rule(1, n) = Square(spectrum.vectors(n, 0));
  }
  return rule;
}

}  // namespace

void AddProductShares(const Context& context, const InputMap& map, const Network& network,
                      std::span<const Index> units, const Background& background, MatrixView inputs,
                      MutableView shares) {
  const Memberships memberships(map, network);
  const Matrix constants = network.UnitConstants();
  const Matrix own_points = Memberships::ByInput(inputs);
  const Matrix other_points = Memberships::ByInput(background.inputs);
  Vector weights = background.weights;
  weights.resize(other_points.cols());

  const Index most = std::ssize(map.columns());
  Matrix own(most, own_points.cols());
  Matrix others(most, other_points.cols());
  Matrix work((1 + kernels::kNodesAtOnce) * most, kernels::kLanes<double>);
  Matrix of_unit(inputs.rows(), most);
  std::map<Index, Matrix> rules;
  for (const Index unit : units) {
    context.Poll();
    const std::vector<Index> columns = memberships.ColumnsOf(unit);
    const Index count = std::ssize(columns);
    if (count == 0) continue;
    if (!rules.contains(count))
      rules[count] =
          Quadrature(kernels::kNodesAtOnce * CeilDiv(count, 2 * Index{kernels::kNodesAtOnce}));
    memberships.Write(unit, columns, own_points, own.Rows(0, count));
    memberships.Write(unit, columns, other_points, others.Rows(0, count));
    kernels::SupportedTargets().front().product_shares(
        {own.Rows(0, count), others.Rows(0, count), weights.data(), rules[count], work.data()},
        of_unit.Cols(0, count));
    for (Index i = 0; i < inputs.rows(); ++i) {
      for (Index n = 0; n < count; ++n)
        AddScaled(of_unit(i, n), constants.Row(unit),
                  shares.Row(i).subspan(columns[n] * constants.cols()));
    }
  }
}

}  // namespace rbfnet
