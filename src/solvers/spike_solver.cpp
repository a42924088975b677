#include "solvers/spike_solver.h"

#include "core/fail.h"
#include "linalg/dense.h"
#include "network/spike_covariance.h"

namespace rbfnet {
namespace {

Matrix LowerCovariance(const SpikePrior& prior, const Sample& rows) {
  const SpikeCovariance<double> spikes(prior.shape);
  Matrix lower(rows.rows(), kernels::Padded<double>(rows.rows()));
  spikes.ForEachStrip(rows.inputs, [&](Index first, const kernels::SpikePairs<double>& pairs) {
    const MutableView strip = lower.Rows(first, pairs.rows.rows()).Cols(0, pairs.columns.cols());
    kernels::Best().spikes(pairs, strip, {});
    for (Index i = 0; i < strip.rows(); ++i) Scale(strip.Row(i), spikes.height());
  });
  linalg::AddGram(rows.inputs, lower, prior.slope);
  // The factor keeps rows that coincide apart, however great their weights.
  for (Index i = 0; i < rows.rows(); ++i)
    lower(i, i) = (1 + 1e-11) * lower(i, i) + prior.noise / rows.weights[i];
  return lower;
}

}  // namespace

Network SpikeSolution::AddedTo(const Network& network, MatrixView mixing) const {
  Weights weights = network.weights();
  if (weights.linear.empty()) weights.linear = Matrix(network.outputs(), network.inputs());
  linalg::AddProduct(linalg::Transpose(mixing), linear, weights.linear);
  return {network.units(),
          std::move(weights),
          {spikes.shape, spikes.centers, linalg::Product(spikes.weights, mixing)}};
}

// One factor serves all the problems. A row that one of them lacks is given the target that its own
// rows predict there, which leaves that row no weight. Those targets solve a small system: the part
// of inverse(K) among the lacking rows.
std::vector<SpikeSolution> SolveSpikesExactly(const Context& context, const SpikePrior& prior,
                                              const Sample& rows,
                                              std::span<const SpikeProblem> problems) {
  Matrix covariance = LowerCovariance(prior, rows);
  const MutableView factor = covariance.Cols(0, rows.rows());
  if (!linalg::Cholesky(context, factor)) Fail("{}", kUnsolvableSpikes);
  const Matrix root = linalg::InverseTranspose(context, factor);

  std::vector<SpikeSolution> solutions;
  for (const auto& [own, given] : problems) {
    std::vector<Index> lacking;
    std::ranges::set_difference(Iota(rows.rows()), own, std::back_inserter(lacking));
    Matrix targets = given;
    for (const Index row : lacking) Fill(targets.Rows(row, 1), 0);
    Matrix whitened = linalg::Product(linalg::Transpose(targets), root);

    const Matrix part = TakeRows(root, lacking);
    Matrix gram(part.rows(), part.rows());
    linalg::AddGram(context, part, gram);
    if (!linalg::Cholesky(context, gram)) Fail("{}", kUnsolvableSpikes);
    Matrix filled = linalg::Product(whitened, linalg::Transpose(part));
    linalg::SolveCholesky(gram, filled);
    linalg::AddProduct(filled, part, whitened, -1);

    Matrix centers = TakeRows(rows.inputs, own);
    Matrix weights = TakeRows(linalg::Product(root, linalg::Transpose(whitened)), own);
    Matrix linear = linalg::Product(linalg::Transpose(weights), centers);
    Scale(linear.flat(), prior.slope);
    solutions.push_back({{prior.shape, std::move(centers), std::move(weights)}, std::move(linear)});
  }
  return solutions;
}

}  // namespace rbfnet
