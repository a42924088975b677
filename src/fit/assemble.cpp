#include "fit/assemble.h"

#include "core/moments.h"
#include "model/background.h"
#include "model/clumps.h"
#include "network/hidden_layer.h"
#include "process/process.h"
#include "rbfnet/centers/clustering.h"
#include "rbfnet/loss/errors.h"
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

Vector Spreads(const InputMap& map, const Sample& rows) {
  Vector spreads(map.width(), 1);
  const std::vector<Moments> moments = ColumnMoments(rows.inputs, rows.weights);
  for (Index k = 0; k < map.width(); ++k) {
    if (map.inputs()[k].role != InputMap::Input::Role::kValue) continue;
    spreads[k] =
        moments[k].deviation > 0 ? moments[k].deviation : std::max(1.0, std::abs(moments[k].mean));
  }
  return spreads;
}

Vector UnitShares(const Context& context, const Network& network, const Sample& rows) {
  const Index count = AffordableRows(rows, 4 * network.cost());
  Matrix activations(count, network.unit_count());
  context.ParallelRanges(count, network.cost(), [&](Index first, Index size) {
    network.Activations(rows.inputs.Rows(first, size), activations.Rows(first, size));
  });
  const double total = Sum(std::span(rows.weights).first(count));
  Vector shares(activations.cols());
  for (Index i = 0; i < count; ++i) AddScaled(rows.weights[i] / total, activations.Row(i), shares);
  return shares;
}

// The square change in the answer when a column takes its values from other rows.
Vector ShuffledChanges(const Context& context, const InputMap& map, const Outputs& outputs,
                       const Network& network, const Sample& rows) {
  Vector importances(map.columns().size());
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
          const Index at = map.FirstInput(column);
          const Index width = map.columns()[column].width();
          for (Index i = 0; i < count; ++i)
            Copy(rows.inputs.Rows((i + 1) % rows.rows(), 1).Cols(at, width),
                 inputs.Rows(i, 1).Cols(at, width));
          map.Remix(inputs);
          importances[column] = SquaredDistance(answers(inputs).flat(), before.flat());
        }
      });
  return importances;
}

// The same to first order, for one pass in place of one for each column.
Vector LinearChanges(const InputMap& map, const Network& network, const Sample& rows) {
  const Index count = std::min<Index>(rows.rows(), 8 * kFewestRows);
  const InputGradient gradient(network);
  Matrix slopes(count, network.outputs() * network.inputs());
  gradient(rows.inputs.Rows(0, count), slopes);
  Vector importances(map.columns().size());
  for (Index i = 0; i < count; ++i) {
    for (Index n = 0; n < slopes.cols(); ++n) {
      const Index k = n % network.inputs();
      if (k == 0) map.Unmix(slopes.Row(i).subspan(n, network.inputs()));
      if (k >= map.own_width()) continue;
      importances[map.inputs()[k].column] +=
          Square(slopes(i, n) * (rows.inputs((i + 1) % rows.rows(), k) - rows.inputs(i, k)));
    }
  }
  return importances;
}

Vector Importances(const Context& context, const InputMap& map, const Outputs& outputs,
                   const Network& network, const Sample& rows) {
  constexpr Index kManyColumns = 200;
  if (network.outputs() == 0) return Vector(map.columns().size());
  const Index columns = std::ssize(map.columns());
  const bool affordable =
      columns < kManyColumns || kFewestRows * columns * network.cost() <= kProfileOperations;
  Vector importances = affordable ? ShuffledChanges(context, map, outputs, network, rows)
                                  : LinearChanges(map, network, rows);
  if (Sum(importances) > 0) Scale(importances, 1 / Sum(importances));
  return importances;
}

// The rows with each group's together, the groups in the random order of their first rows.
Sample InRandomGroups(Sample rows) {
  std::map<double, double> ranks;
  for (double& group : rows.groups) group = ranks.try_emplace(group, ranks.size()).first->second;
  return rows.groups.empty() ? rows : rows.Take(InGroupOrder(rows));
}

double BaselineError(const Outputs& outputs, const Sample& held) {
  Matrix constant(held.rows(), held.targets.cols());
  const std::vector<Moments> moments = ColumnMoments(held.targets, held.weights);
  for (Index o = 0; o < constant.cols(); ++o)
    Fill(constant.Cols(o, 1),
         outputs.link == Link::kLog ? std::log(moments[o].mean) : moments[o].mean);
  return ErrorInUserUnits(outputs, constant, held);
}

// The part of a process's held-out error that remains on top of a run.
double ShareOfNoise(const Posterior& posterior, const Sample& held, MatrixView answers) {
  const double error = ErrorOf(answers.Cols(0, 1), held.targets.Cols(0, 1), held.weights, false);
  return std::fmin(std::fmax(std::sqrt(posterior.processes[0].Noise(0)) / error, 1e-3), 0.999);
}

// Under a log link they are shares of the usual answer, as errors of the logarithm would be.
WeightPosterior::Errors ErrorsOf(const Context& context, const Network& network,
                                 const Outputs& outputs, const Sample& held, MatrixView answers,
                                 std::optional<double> noise) {
  constexpr Index kMostRows = 1000;
  if (held.rows() == 0)
    return {Matrix(0, network.inputs()), Matrix(0, network.outputs()),
            Matrix(0, network.outputs())};
  std::vector<Index> chosen = Iota(std::min(kMostRows, AffordableRows(held, network.cost())));
  for (Index& row : chosen) row = row * held.rows() / std::ssize(chosen);
  const Sample some = held.Take(chosen);
  WeightPosterior::Errors errors{some.inputs, TakeRows(answers, chosen),
                                 network.Predict(context, some.inputs)};
  outputs.ToScaledAnswers(errors.fitted);
  for (Index o = 0; o < network.outputs(); ++o) {
    const Moments usual = ColumnMoments(errors.fitted.Cols(o, 1), some.weights)[0];
    const double unit = outputs.link == Link::kLog ? std::hypot(usual.mean, usual.deviation) : 1;
    for (Matrix* const part : {&errors.held_out, &errors.fitted}) {
      for (Index i = 0; i < some.rows(); ++i)
        (*part)(i, o) = (some.targets(i, o) - (*part)(i, o)) / unit;
    }
    if (noise) errors.noises.push_back(*noise / (unit * outputs.Unit(o)));
  }
  return errors;
}

}  // namespace

std::map<std::string, std::string> AskedOptions(const FitOptions& options) {
  std::map<std::string, std::string> asked;
  for (OptionInfo& option : DescribeOptions(options)) asked[option.name] = std::move(option.value);
  return asked;
}

void DescribeRequest(const Batch& batch, const FitOptions& options, Summary& summary) {
  summary.options = AskedOptions(options);
  summary.weighted =
      std::ranges::adjacent_find(batch.weights, std::not_equal_to<>()) != batch.weights.end();
  summary.in_time = options.validation == Validation::kTime;
  summary.grouped = std::ssize(batch.groups.columns) > (summary.in_time ? 1 : 0);
}

Model Assemble(const Context& context, const Encoding& encoding, const RowSource& rows,
               const Trained& trained, const FitOptions& options) {
  const InputMap& map = encoding.input_map;
  const Network& network = trained.fit.network();
  const std::uint64_t seed = options.seed;
  Outputs outputs = encoding.outputs;
  outputs.link = trained.link;
  const Sample head =
      rows.Head(std::clamp(kProfileValues / map.width(), kProfileRows / 10, kProfileRows));
  const Vector spreads = Spreads(map, head);
  const bool on_runs = trained.posterior && trained.posterior->is_network;
  // Coverage measures one half of the rows against the other, which must not share their groups.
  Profile profile{
      on_runs ? Coverage::OnRuns(DistinctRows(head.inputs, head.rows()), spreads)
              : Coverage::Fit(context, head.in_time ? head : InRandomGroups(head), spreads, seed),
      {},
      UnitShares(context, network, head),
      Importances(context, map, outputs, network, head)};
  Summary summary = trained.summary;
  // Beside a search among candidates, a pass over all the rows costs little.
  if (network.outputs() > 0 && options.keep_background)
    profile.background =
        ChooseBackground(context, network, outputs, rows,
                         (summary.candidates.empty() ? 0.1 : 50.0) * kProfileOperations);
  if (!summary.grouped && !summary.in_time && !on_runs)
    profile.clumps = FindClumps(context, map, head.inputs, spreads);
  if (on_runs || options.keep_background)
    profile.posterior = trained.posterior;  // It holds the rows.

  const auto& [held, held_out] = trained.fit.held_out();
  Matrix answers = held_out;
  outputs.ToScaledAnswers(answers);
  summary.validation_error = summary.baseline_error = kNaN;
  if (held.rows() > 1) {
    summary.validation_error = ErrorInUserUnits(outputs, held_out, held);
    summary.baseline_error = BaselineError(outputs, held);
    if (!outputs.classifies()) {
      profile.intervals =
          Intervals::Fit(context, profile.coverage, held, answers, seed,
                         on_runs ? ShareOfNoise(*trained.posterior, held, answers) : 1);
    }
  }
  if (network.outputs() > 0 && !outputs.classifies()) {
    profile.weight_posterior =
        WeightPosterior::Fit(context, network, head, std::max(summary.rows, head.rows()),
                             ErrorsOf(context, network, outputs, held, answers, options.noise));
  }
  return {map, network, std::move(outputs), std::move(summary), std::move(profile)};
}

}  // namespace rbfnet
