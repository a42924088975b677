#include "growth/rotation.h"

#include "core/moments.h"
#include "linalg/dense.h"
#include "loss/loss.h"
#include "rbfnet/network/gradient.h"
#include "validation/folds.h"

namespace rbfnet {
namespace {

constexpr Index kMostMixes = 3;
constexpr Index kMostMixedInputs = 40;
constexpr Index kRowsPerMixedInput = 30;
constexpr double kMixedEnergy = 0.9;  // Of the square gradients, that the mixes are to hold.
constexpr double kMostOnOneAxis = 0.9;

// Mixes make rules hard to read, so they must cut the loss to these shares: at first, and in the
// end.
constexpr std::array kLossWithMixes = {0.8, 0.4};

Sample Mixed(Sample rows, MatrixView mixes) {
  if (!mixes.empty())
    rows.inputs = SideBySide(rows.inputs, linalg::Product(rows.inputs, linalg::Transpose(mixes)));
  return rows;
}

// `network` takes the inputs of `rows`, and then their `mixes`.
Matrix MainDirections(const Network& network, const Sample& rows, MatrixView mixes,
                      std::span<const Index> numbers) {
  const Index width = rows.inputs.cols();
  Matrix by_output(rows.rows(), network.outputs() * network.inputs());
  InputGradient{network}(Mixed(rows, mixes).inputs, by_output);
  const MatrixView all(by_output.data(), rows.rows() * network.outputs(), network.inputs());
  Matrix gradients(all.Cols(0, width));
  if (!mixes.empty()) linalg::AddProduct(all.Cols(width, mixes.rows()), mixes, gradients);
  const Matrix of_numbers = TakeRows(Transposed(gradients), numbers);
  const auto [values, vectors] =
      linalg::SymmetricSpectrum(linalg::Product(of_numbers, linalg::Transpose(of_numbers)));

  Matrix directions;
  double energy = 0;
  for (const Index n : LargestFirst(values)) {
    if (energy >= kMixedEnergy * Sum(values) || directions.rows() == kMostMixes) break;
    energy += values[n];
    const double largest = std::ranges::max(vectors.Row(n), {}, Square<double>);
    if (Square(largest) > kMostOnOneAxis) continue;
    Matrix direction(1, width);
    for (Index k = 0; k < std::ssize(numbers); ++k)
      direction(0, numbers[k]) = std::copysign(1, largest) * vectors(n, k);
    const Matrix along = linalg::Product(rows.inputs, linalg::Transpose(direction));
    const double deviation = MomentsOf(along.flat(), rows.weights).deviation;
    if (deviation == 0) continue;
    Scale(direction.flat(), 1 / deviation);
    directions.Append(direction);
  }
  return directions;
}

}  // namespace

InputMap WithMixes(const Context& context, const InputMap& map, const Sample& rows,
                   const std::function<Network(const Sample&)>& fit) {
  std::vector<Index> numbers = Iota(map.width());
  std::erase_if(numbers,
                [&](Index k) { return map.inputs()[k].role != InputMap::Input::Role::kValue; });
  const Folds folds = Folds::Of(rows, false, 1);
  if (numbers.size() < 2 || map.width() > kMostMixedInputs || folds.count() == 0 ||
      rows.rows() < kRowsPerMixedInput * std::ssize(numbers))
    return map;
  const Sample& seen = folds.training[0];
  Network network = fit(seen);
  const double plain_loss = SquaredLoss().Mean(context, network, folds.held);
  Matrix mixes;
  for (const double share : kLossWithMixes) {
    mixes = MainDirections(network, seen, mixes, numbers);
    if (mixes.empty() || context.OutOfTime(0.3)) return map;
    network = fit(Mixed(seen, mixes));
    if (!(SquaredLoss().Mean(context, network, Mixed(folds.held, mixes)) < share * plain_loss))
      return map;
  }
  if (Matrix last = MainDirections(network, seen, mixes, numbers); !last.empty())
    mixes = std::move(last);
  return {map.columns(), map.named(), std::move(mixes)};
}

}  // namespace rbfnet
