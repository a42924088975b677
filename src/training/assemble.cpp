#include "training/assemble.h"

#include "core/moments.h"
#include "network/hidden_layer.h"
#include "rbfnet/model/score.h"
#include "rbfnet/network/gradient.h"

namespace rbfnet {
namespace {

// Describing the rows must cost little beside fitting them.
constexpr Index kProfileRows = 4000;
constexpr Index kProfileValues = 1'000'000;
constexpr Index kProfileOperations = 100'000'000;
constexpr Index kFewestRows = 16;

Index AffordableRows(const Sample& rows, Index cost) {
  return std::min(rows.rows(), std::max(kFewestRows, kProfileOperations / cost));
}

Vector Spreads(const Encoder& encoder, const Sample& rows) {
  Vector spreads(encoder.width(), 1);
  const std::vector<Moments> moments = ColumnMoments(rows.inputs, rows.weights);
  for (Index k = 0; k < encoder.width(); ++k) {
    if (encoder.inputs()[k].role != Encoder::Input::Role::kValue) continue;
    spreads[k] =
        moments[k].deviation > 0 ? moments[k].deviation : std::max(1.0, std::abs(moments[k].mean));
  }
  return spreads;
}

Vector UnitShares(const Context& context, const Network& network, const Sample& rows) {
  const Index count = AffordableRows(rows, 4 * network.cost());
  const Matrix activations = network.hidden().Activations(context, rows.inputs.Rows(0, count));
  const double total = Sum(std::span(rows.weights).first(count));
  Vector shares(activations.cols());
  for (Index i = 0; i < count; ++i) AddScaled(rows.weights[i] / total, activations.Row(i), shares);
  return shares;
}

// The square change in the answer when a column takes its values from other rows.
Vector ShuffledChanges(const Context& context, const Encoder& encoder, const Outputs& outputs,
                       const Network& network, const Sample& rows) {
  Vector importances(encoder.columns().size());
  const Index count =
      std::min<Index>(500, AffordableRows(rows, std::ssize(importances) * network.cost()));
  const auto answers = [&](MatrixView inputs) {
    Matrix values = network.Predict(context, inputs);
    if (outputs.classifies()) outputs.Apply(values);
    return values;
  };
  const Matrix before = answers(rows.inputs.Rows(0, count));
  context.ParallelRanges(
      std::ssize(importances), count * network.cost(), [&](Index first, Index size) {
        for (Index column = first; column < first + size; ++column) {
          Matrix inputs(rows.inputs.Rows(0, count));
          const Index at = encoder.FirstInput(column);
          const Index width = encoder.columns()[column].width();
          for (Index i = 0; i < count; ++i)
            Copy(rows.inputs.Rows((i + 1) % rows.rows(), 1).Cols(at, width),
                 inputs.Rows(i, 1).Cols(at, width));
          importances[column] = SquaredDistance(answers(inputs).flat(), before.flat());
        }
      });
  return importances;
}

// The same to first order, for one pass in place of one for each column.
Vector LinearChanges(const Encoder& encoder, const Network& network, const Sample& rows) {
  const Index count = std::min<Index>(rows.rows(), 8 * kFewestRows);
  const InputGradient gradient(network);
  Matrix slopes(count, network.outputs() * network.inputs());
  gradient(rows.inputs.Rows(0, count), slopes);
  Vector importances(encoder.columns().size());
  for (Index i = 0; i < count; ++i) {
    for (Index n = 0; n < slopes.cols(); ++n) {
      const Index k = n % network.inputs();
      importances[encoder.inputs()[k].column] +=
          Square(slopes(i, n) * (rows.inputs((i + 1) % rows.rows(), k) - rows.inputs(i, k)));
    }
  }
  return importances;
}

Vector Importances(const Context& context, const Encoder& encoder, const Outputs& outputs,
                   const Network& network, const Sample& rows) {
  constexpr Index kManyColumns = 200;
  if (network.outputs() == 0) return Vector(encoder.columns().size());
  const Index columns = std::ssize(encoder.columns());
  const bool affordable =
      columns < kManyColumns || kFewestRows * columns * network.cost() <= kProfileOperations;
  Vector importances = affordable ? ShuffledChanges(context, encoder, outputs, network, rows)
                                  : LinearChanges(encoder, network, rows);
  if (Sum(importances) > 0) Scale(importances, 1 / Sum(importances));
  return importances;
}

double BaselineError(const Outputs& outputs, const Sample& held) {
  Matrix constant(held.rows(), held.targets.cols());
  const std::vector<Moments> moments = ColumnMoments(held.targets, held.weights);
  for (Index o = 0; o < constant.cols(); ++o) Fill(constant.Cols(o, 1), moments[o].mean);
  return ErrorInUserUnits(outputs, constant, held);
}

}  // namespace

std::map<std::string, std::string> AskedOptions(const FitOptions& options) {
  std::map<std::string, std::string> asked;
  for (OptionInfo& option : DescribeOptions(options)) asked[option.name] = std::move(option.value);
  return asked;
}

Model Assemble(const Context& context, const Encoder& encoder, Outputs outputs,
               const RowSource& rows, Index all_rows, const Trained& trained,
               std::map<std::string, std::string> options, std::uint64_t seed) {
  outputs.link = trained.link;
  const Sample head =
      rows.Head(std::clamp(kProfileValues / encoder.width(), kProfileRows / 10, kProfileRows));
  Profile profile{Coverage::Fit(context, head, Spreads(encoder, head), seed),
                  {},
                  UnitShares(context, trained.network, head),
                  Importances(context, encoder, outputs, trained.network, head)};
  Summary summary{all_rows,        trained.alpha,     kNaN, kNaN, trained.method,
                  trained.history, std::move(options)};
  if (trained.held_out.rows() > 1) {
    summary.validation_error = ErrorInUserUnits(outputs, trained.held_out, trained.held_rows);
    summary.baseline_error = BaselineError(outputs, trained.held_rows);
    if (!outputs.classifies())
      profile.intervals =
          Intervals::Fit(context, profile.coverage, trained.held_rows, trained.held_out, seed);
  }
  return {encoder, trained.network, std::move(outputs), std::move(summary), std::move(profile)};
}

}  // namespace rbfnet
