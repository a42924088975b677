#include "fuzzy/memberships.h"

#include "kernels/kernels.h"
#include "rbfnet/network/clause.h"

namespace rbfnet {

std::span<const Gate> Memberships::GatesOf(Index unit) const {
  const auto& gates = network_.units().gates;
  return unit < std::ssize(gates) ? std::span(gates[unit]) : std::span<const Gate>();
}

double Memberships::RateOf(Index unit, Index input) const {
  const Index spike = unit - network_.units().count();
  if (spike < 0) return 1 / network_.units().widths(unit, input);
  return network_.spikes().shape.rates(spike / network_.spikes().centers.rows(), input);
}

std::vector<Index> Memberships::ColumnsOf(Index unit) const {
  std::vector<Index> columns;
  for (const Gate& gate : GatesOf(unit)) columns.push_back(map_.inputs()[gate.first].column);
  for (Index k = 0; k < map_.own_width(); ++k) {
    if (RateOf(unit, k) > 0) columns.push_back(map_.inputs()[k].column);
  }
  std::ranges::sort(columns);
  columns.erase(std::ranges::unique(columns).begin(), columns.end());
  return columns;
}

// Twice the minus log of the membership, which for a Gaussian is the squared distance.
void Memberships::AddSquares(Index unit, Index input, std::span<const double> values,
                             std::span<double> squares) const {
  const double rate = RateOf(unit, input);
  if (rate == 0) return;
  const Spikes& spikes = network_.spikes();
  const Index spike = unit - network_.units().count();
  const double center = spike < 0 ? network_.units().centers(unit, input)
                                  : spikes.centers(spike % spikes.centers.rows(), input);
  const bool coded = std::ranges::contains(spikes.shape.coded, input);
  for (std::size_t i = 0; i < values.size(); ++i) {
    const double gap = std::abs(values[i] - center);
    squares[i] += spike < 0 ? Square(rate * gap) : 2 * rate * (coded && gap > 0 ? 1 : gap);
  }
}

void Memberships::MultiplyByGate(const Gate& gate, MatrixView points, std::span<double> degrees) {
  Matrix logits(1, points.cols(), gate.offset);
  for (Index n = 0; n < std::ssize(gate.slopes); ++n) {
    if (gate.slopes[n] != 0) AddScaled(gate.slopes[n], points.Row(gate.first + n), logits.flat());
  }
  kernels::Best().logistic(logits, 0, 1, 0, logits);
  std::ranges::transform(degrees, logits.flat(), degrees.begin(), std::multiplies<>());
}

void Memberships::Write(Index unit, std::span<const Index> columns, MatrixView points,
                        MutableView degrees) const {
  Fill(degrees, 0);
  for (Index n = 0; n < std::ssize(columns); ++n) {
    const Index first = map_.FirstInput(columns[n]);
    for (Index k = first; k < first + map_.columns()[columns[n]].width(); ++k)
      AddSquares(unit, k, points.Row(k), degrees.Row(n));
    kernels::Best().activate(Basis::kGaussian, degrees.Rows(n, 1), {}, nullptr);
    for (const Gate& gate : GatesOf(unit)) {
      if (map_.inputs()[gate.first].column == columns[n] && !IsTilted(map_, gate))
        MultiplyByGate(gate, points, degrees.Row(n));
    }
  }
}

Vector Memberships::Along(Index unit, Index column, MatrixView inputs) const {
  const Matrix points = ByInput(inputs);
  Matrix degrees(1, points.cols());
  Write(unit, {&column, 1}, points, degrees);
  return {std::from_range, degrees.flat().first(inputs.rows())};
}

Matrix Memberships::ByInput(MatrixView inputs) {
  Matrix points(inputs.cols(), kernels::Padded<double>(inputs.rows()));
  Copy(Transposed(inputs), points.Cols(0, inputs.rows()));
  return points;
}

}  // namespace rbfnet
