#include "growth/screening.h"

#include <cmath>

#include "network/surgery.h"

namespace rbfnet {
namespace {

constexpr Index kFewestPromising = 16;

// Each round looks at what the earlier ones left, so near copies of one input cannot fill the list.
constexpr Index kScreeningRounds = 3;

// An input is judged by its value and by its size, which shows a bend that has no slope.
void ValuesAndSizes(std::span<const double> inputs, std::span<double> features) {
  std::ranges::copy(inputs, features.begin());
  std::ranges::transform(inputs, &features[inputs.size()], [](double x) { return std::abs(x); });
}

// How much of the residuals each input would explain alone. They must have a mean of zero, and a
// row for each output.
Vector ExplainedSquares(MatrixView inputs, MatrixView residuals) {
  Vector features(2 * inputs.cols());
  Vector sums = features;
  Vector squares = features;
  Matrix products(residuals.rows(), std::ssize(features));
  for (Index i = 0; i < inputs.rows(); ++i) {
    ValuesAndSizes(inputs.Row(i), features);
    AddScaled(1, features, sums);
    for (std::size_t f = 0; f < features.size(); ++f) squares[f] += Square(features[f]);
    for (Index o = 0; o < residuals.rows(); ++o)
      AddScaled(residuals(o, i), features, products.Row(o));
  }
  Vector explained(inputs.cols());
  for (Index f = 0; f < products.cols(); ++f) {
    const double spread = squares[f] - Square(sums[f]) / inputs.rows();
    for (Index o = 0; o < products.rows() && spread > 1e-9 * squares[f]; ++o)
      explained[f % inputs.cols()] += Square(products(o, f)) / spread;
  }
  return explained;
}

void Center(std::span<double> values) {
  const double mean = Sum(values) / values.size();
  for (double& value : values) value -= mean;
}

void RemoveWhatItExplains(std::span<const double> input, MutableView residuals) {
  Matrix features(2, std::ssize(input));
  ValuesAndSizes(input, features.flat());
  for (const std::span<double> feature : {features.Row(0), features.Row(1)}) {
    Center(feature);
    const double square = Dot(feature, feature);
    for (Index o = 0; o < residuals.rows() && square > 1e-9; ++o)
      AddScaled(-Dot(feature, residuals.Row(o)) / square, feature, residuals.Row(o));
  }
}

}  // namespace

std::vector<Index> PromisingInputs(const Training& training, const Sample& rows) {
  const Index count =
      std::max<Index>(kFewestPromising, std::lround(rows.rows() / std::log1p(rows.rows())));
  if (rows.inputs.cols() <= std::max(kManyInputs, 2 * count)) return {};
  const MatrixView inputs = rows.inputs.Rows(0, std::min(rows.rows(), kSurgeryRows));
  Matrix residuals =
      Transposed(training.loss.StandIns({{}, rows.targets, {}}).targets.Rows(0, inputs.rows()));
  for (Index o = 0; o < residuals.rows(); ++o) Center(residuals.Row(o));
  std::vector<Index> chosen;
  for (Index round = 0; round < kScreeningRounds; ++round) {
    training.context.Poll();
    Vector explained = ExplainedSquares(inputs, residuals);
    for (const Index k : chosen) explained[k] = -1;
    std::vector<Index> best = LargestFirst(explained);
    best.resize(count / kScreeningRounds);
    for (const Index k : best) RemoveWhatItExplains(Matrix(inputs.Cols(k, 1)).flat(), residuals);
    chosen.append_range(best);
  }
  std::ranges::sort(chosen);
  return chosen;
}

}  // namespace rbfnet
