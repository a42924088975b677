#include "model/background.h"

#include "core/numeric.h"
#include "linalg/dense.h"

namespace rbfnet {
namespace {

constexpr Index kFewestKept = 64;
constexpr Index kMostKept = 512;
constexpr Index kKeptValues = 4096;           // So that a small model stays a small file.
constexpr Index kKeptOperations = 2'000'000;  // Each explained row meets them all.
constexpr Index kPoolValues = 250'000;

Matrix ScaledAnswers(const Context& context, const Network& network, const Outputs& outputs,
                     MatrixView inputs) {
  Matrix values = network.Predict(context, inputs);
  if (!outputs.floors.empty()) outputs.ToScaledAnswers(values);
  return values;
}

// Rows at even steps of weight, in the order of the last output less any other.
std::vector<Index> EvenSteps(MatrixView answers, std::span<const double> weights, Index count) {
  Vector keys(answers.rows());
  for (Index i = 0; i < answers.rows(); ++i)
    keys[i] = answers(i, answers.cols() - 1) - (answers.cols() > 1 ? answers(i, 0) : 0);
  const double step = Sum(weights) / count;
  std::vector<Index> chosen;
  double passed = 0;
  for (const Index i : LargestFirst(keys)) {
    for (passed += weights[i]; (chosen.size() + 0.5) * step < passed;) chosen.push_back(i);
  }
  return chosen;
}

// The weights nearest to even that give the answers this mean; even ones if some would be negative.
Vector WeightsForMean(const Context& context, Matrix answers, Vector mean) {
  Vector even(answers.rows(), 1.0 / answers.rows());
  const Matrix own_mean = linalg::Product(AsRow(even), answers);
  for (Index i = 0; i < answers.rows(); ++i) AddScaled(-1, own_mean.flat(), answers.Row(i));
  AddScaled(-1, own_mean.flat(), mean);
  Matrix gram = linalg::Product(linalg::Transpose(answers), answers);
  for (Index o = 0; o < gram.rows(); ++o) gram(o, o) += 1e-11 * gram(o, o) + 1e-20;
  if (!linalg::Cholesky(context, gram)) return even;
  linalg::SolveCholesky(gram, MutableView(mean.data(), 1, std::ssize(mean)));
  Vector weights = even;
  for (Index i = 0; i < answers.rows(); ++i) weights[i] += Dot(mean, answers.Row(i));
  Scale(weights, 1 / Sum(weights));
  return std::ranges::all_of(weights, [](double weight) { return weight >= 0; }) ? weights : even;
}

}  // namespace

Background ChooseBackground(const Context& context, const Network& network, const Outputs& outputs,
                            const RowSource& rows, double operations) {
  const Index kept =
      std::clamp(std::min(kKeptValues / network.inputs(), kKeptOperations / network.cost()),
                 kFewestKept, kMostKept);
  const auto count =
      static_cast<Index>(std::fmin(rows.rows(), std::fmax(kept, operations / network.cost())));
  const Index block = std::max(kept, kPoolValues / network.inputs());
  Sample pool = rows.Head(std::min(count, block));
  if (rows.rows() <= kept) {
    Scale(pool.weights, 1 / Sum(pool.weights));
    return {std::move(pool.inputs), std::move(pool.weights)};
  }

  const Matrix answers = ScaledAnswers(context, network, outputs, pool.inputs);
  Matrix sums = linalg::Product(AsRow(pool.weights), answers);
  double total = Sum(pool.weights);
  for (Index first = pool.rows(); first < count; first += block) {
    const Sample more = rows.Read(first, std::min(block, count - first));
    linalg::AddProduct(AsRow(more.weights), ScaledAnswers(context, network, outputs, more.inputs),
                       sums);
    total += Sum(more.weights);
  }
  Scale(sums.flat(), 1 / total);
  const std::vector<Index> chosen = EvenSteps(answers, pool.weights, kept);
  return {TakeRows(pool.inputs, chosen),
          WeightsForMean(context, TakeRows(answers, chosen), {std::from_range, sums.flat()})};
}

}  // namespace rbfnet
