#include "rows/training_rows.h"

#include <ranges>
#include <set>

#include "core/fail.h"
#include "core/moments.h"
#include "rows/gradients.h"
#include "rows/groups.h"
#include "rows/targets.h"
#include "rows/wild_targets.h"
#include "table/cycles.h"
#include "table/interpret.h"
#include "table/learn_input_map.h"
#include "table/levels.h"
#include "table/text.h"

namespace rbfnet {
namespace {

// `values` has a column for each target. `known`, unless empty, has their moments over more rows.
void ScaleTargets(MatrixView values, std::span<const double> weights,
                  std::span<const Moments> known, bool intercept, bool sloped, Encoding& encoding) {
  Outputs& outputs = encoding.outputs;
  for (Index o = 0; o < values.cols(); ++o) {
    Vector column(std::from_range, Matrix(values.Cols(o, 1)).flat());
    for (double& value : column) value = encoding.Bounded(o, value);
    Moments moments =
        known.empty() || !encoding.target_bounds.empty() ? MomentsOf(column, weights) : known[o];
    std::erase_if(column, [](double value) { return std::isnan(value); });
    if (column.empty())
      Fail("target {} is missing in every row; leave it out", Quoted(outputs.names[o]));
    if (outputs.loss.resists()) {
      constexpr double kQuartileGap = 1.35;  // In deviations of a normal.
      const double spread = (Quantile(column, 0.75) - Quantile(column, 0.25)) / kQuartileGap;
      moments = {Quantile(column, 0.5),
                 spread > 1e-6 * moments.deviation ? spread : moments.deviation};
    }
    double scale = intercept ? moments.deviation : std::hypot(moments.deviation, moments.mean);
    if (scale == 0 && sloped) scale = 1;  // Equal values may still have slopes between them.
    const bool log = outputs.link == Link::kLog;
    if (log && moments.mean <= 0)
      Fail("target {} is zero throughout, so it has no rate to fit", Quoted(outputs.names[o]));
    outputs.shift.push_back(!intercept ? 0 : log ? std::log(moments.mean) : moments.mean);
    outputs.scale.push_back(log ? 1 : std::max(scale, kConstantTargetScale));
  }
}

void KeepDeclaredLevels(const Table& given, Table& interpreted) {
  for (auto&& [declared, column] : std::views::zip(given.columns, interpreted.columns)) {
    if (declared.kind != ColumnKind::kCategory) continue;
    const Vector positions = MatchLevels(declared, column.levels);
    for (const auto& [level, position] : std::views::zip(declared.levels, positions)) {
      if (position == -1) column.levels.push_back(level);
    }
  }
}

void RequireSuitedToLoss(const Table& targets, const LossChoice& loss) {
  const bool counts = loss.kind == LossKind::kPoisson;
  for (const Column& column : targets.columns) {
    for (Index i = 0; loss.logarithmic() && i < targets.rows; ++i) {
      if (column[i] > 0 || std::isnan(column[i]) || (counts && column[i] == 0)) continue;
      Fail("{}: the {} loss takes no target of {}; {}", targets.Where(i, column),
           counts ? "Poisson" : "gamma", column[i],
           column[i] == 0 ? "use loss='poisson', which allows zeros" : "use loss='squared'");
    }
  }
}

Index ClassOf(const Batch& cells, Index row) {
  return static_cast<Index>(cells.targets.columns[0][row]);
}

// Rows left with no weight are dropped.
void WeighClasses(const Batch& cells, std::span<const double> factors, CanonicalRows& order) {
  CanonicalRows weighed{{}, {}, order.distinct};
  for (const auto& [row, weight] : std::views::zip(order.rows, order.weights)) {
    const double product = factors.empty() ? weight : weight * factors[ClassOf(cells, row)];
    if (product == 0) continue;
    weighed.rows.push_back(row);
    weighed.weights.push_back(product);
  }
  order = std::move(weighed);
}

// Returns the canonical order of the `cells`, and sets the factors that their classes got.
CanonicalRows Arrange(Batch& cells, const Outputs& outputs, const FitOptions& options,
                      Vector& factors) {
  cells.groups = GroupNumbers(cells.groups, options.validation == Validation::kTime);
  CanonicalRows order = Canonicalize(cells, options.seed);
  Vector totals(outputs.labels.size());
  for (const auto& [row, weight] : std::views::zip(order.rows, order.weights)) {
    if (outputs.classifies()) totals[ClassOf(cells, row)] += weight;
  }
  factors = ClassFactors(outputs, options.class_weights, totals);
  WeighClasses(cells, factors, order);
  if (order.rows.empty()) Fail("{}", kAllWeightsZero);
  const auto group = [&](Index row) { return cells.groups.columns[0][row]; };
  if (!cells.groups.columns.empty() && order.rows.size() > 1 &&
      std::ranges::count(order.rows, group(order.rows[0]), group) == std::ssize(order.rows)) {
    Fail(
        "all the rows are in one group, so none can be held out; leave the groups out, or give "
        "finer ones");
  }
  return order;
}

Batch CellsUnder(const Encoding& encoding, Batch batch, UnseenLevels& unseen) {
  const Outputs& outputs = encoding.outputs;
  const auto refuse = [&](const std::string& place, const std::string& label) {
    Fail("{}: the model does not know the class {}; its classes are {}", place, Quoted(label),
         QuotedList(outputs.labels));
  };
  batch.targets = outputs.Match(batch.targets);
  for (Column& column : batch.targets.columns) {
    column = outputs.classifies() ? LabelPositions(batch.targets, column, outputs.labels, refuse)
                                  : AsFullNumbers(batch.targets, column, "target");
  }
  RequireSuitedToLoss(batch.targets, outputs.loss);
  batch.inputs = encoding.input_map.Align(batch.inputs, unseen);
  batch.gradients = GradientsByInput(batch, batch.inputs);
  return batch;
}

}  // namespace

void CheckBatch(const Batch& batch) {
  const auto& [inputs, targets, weights, groups, position, gradients] = batch;
  if (groups.columns.size() > 1)
    Fail("the groups must be one column, not {}", groups.columns.size());
  if (!groups.columns.empty() && groups.rows != inputs.rows)
    Fail("the inputs have {} rows but the groups have {}", inputs.rows, groups.rows);
  if (targets.rows != inputs.rows)
    Fail("the inputs have {} rows but the targets have {}", inputs.rows, targets.rows);
  if (std::ssize(inputs.columns) > kMaxColumns)
    Fail<TooLarge>("the table has more than {} columns; keep fewer", kMaxColumns);
  std::set<std::string_view> names;
  for (const Column& column : inputs.columns) {
    if (!names.insert(column.name).second)
      Fail("two input columns are called {}; rename one", Quoted(column.name));
  }
  if (!weights.empty() && std::ssize(weights) != inputs.rows)
    Fail("there are {} rows but {} sample weights", inputs.rows, weights.size());
  for (Index i = 0; i < std::ssize(weights); ++i) {
    if (weights[i] >= 0 && std::isfinite(weights[i])) continue;
    Fail("{}: {} is not a finite, non-negative weight", targets.Where(i, {.name = "sample weight"}),
         weights[i]);
  }
}

TrainingRows TrainingRows::Learn(const Context& context, const Batch& batch,
                                 const FitOptions& options, std::span<const Moments> known) {
  if (batch.inputs.rows == 0)
    Fail("{} has no rows", batch.inputs.source.empty() ? "the table" : batch.inputs.source);
  Batch cells = batch;
  Outputs outputs = InterpretTargets(context, cells.targets, options);
  cells.inputs = InterpretInputs(context, batch.inputs);
  cells.gradients = GradientsByInput(batch, cells.inputs);
  if (options.first_batch) KeepDeclaredLevels(batch.inputs, cells.inputs);
  Vector factors;
  CanonicalRows order = Arrange(cells, outputs, options, factors);
  const Vector shares = RelativeWeights(order.weights);
  RequireSuitedToLoss(cells.targets, outputs.loss);
  const MapStyle style{options.scale, options.TriesSpikes() && !outputs.names.empty(),
                       options.first_batch};
  Encoding encoding{
      WithPeriods(LearnInputMap(context, cells.inputs, order.rows, shares, style, known),
                  options.periodic),
      std::move(outputs), std::move(factors)};
  if (!encoding.outputs.classifies()) {
    const std::span<const Moments> of_targets =
        known.empty() ? known : known.last(cells.targets.columns.size());
    if (options.IsDefaultMethod() && options.warp != false && options.loss == LossKind::kSquared &&
        options.noise != 0)
      encoding.target_bounds = TameTargetBounds(context, cells.targets, order.rows, of_targets);
    ScaleTargets(GatherRows(cells.targets, order.rows), shares, of_targets, options.fit_intercept,
                 !cells.gradients.empty(), encoding);
  }
  if (encoding.input_map.width() == 0) Fail("the table has no input columns to learn from");
  cells.inputs = encoding.input_map.Align(context, cells.inputs);
  return {std::move(encoding), std::move(cells), std::move(order),
          options.validation == Validation::kTime};
}

TrainingRows TrainingRows::Canonical(const Encoding& encoding, const Batch& batch,
                                     const FitOptions& options, UnseenLevels& unseen) {
  Batch cells = CellsUnder(encoding, batch, unseen);
  Encoding weighed = encoding;
  CanonicalRows order = Arrange(cells, encoding.outputs, options, weighed.class_factors);
  return {std::move(weighed), std::move(cells), std::move(order),
          options.validation == Validation::kTime};
}

TrainingRows TrainingRows::AsListed(const Encoding& encoding, const Batch& batch,
                                    UnseenLevels& unseen) {
  Batch cells = CellsUnder(encoding, batch, unseen);
  cells.groups = {};
  CanonicalRows order{Iota(batch.inputs.rows), {std::from_range, batch.weights}, batch.inputs.rows};
  order.weights.resize(batch.inputs.rows, 1);
  WeighClasses(cells, encoding.class_factors, order);
  return {encoding, std::move(cells), std::move(order), false};
}

bool TrainingRows::HasTargetGaps() const {
  return std::ranges::any_of(cells_.targets.columns, [&](const Column& column) {
    return std::ranges::any_of(order_.rows, [&](Index row) { return std::isnan(column[row]); });
  });
}

void TrainingRows::RequireFullTargets() const {
  for (const Column& column : cells_.targets.columns) RequireFull(cells_.targets, column, "target");
}

double TrainingRows::LeastTarget(Index output) const {
  double least = kInfinity;
  for (const Index row : order_.rows) least = std::fmin(least, cells_.targets.columns[output][row]);
  return least;
}

TrainingRows TrainingRows::WithTarget(Index output) const {
  TrainingRows own = *this;
  const Column& column = cells_.targets.columns[output];
  own.cells_.targets.columns = {column};
  const Outputs& all = encoding_.outputs;
  own.encoding_.outputs = {.names = {all.names[output]},
                           .link = all.link,
                           .shift = {all.shift[output]},
                           .scale = {all.scale[output]},
                           .loss = all.loss};
  if (!encoding_.target_bounds.empty())
    own.encoding_.target_bounds = Matrix(encoding_.target_bounds.Rows(output, 1));
  own.order_ = {};
  for (const auto& [row, weight] : std::views::zip(order_.rows, order_.weights)) {
    if (std::isnan(column[row])) continue;
    own.order_.rows.push_back(row);
    own.order_.weights.push_back(weight);
  }
  return own;
}

Matrix TrainingRows::RawHead(Index count) const {
  return GatherRows(cells_.inputs, std::span(order_.rows).first(std::min(count, rows())));
}

Matrix TrainingRows::Gradients() const {
  Matrix all(rows(), 0);
  for (Index o = 0; o < std::ssize(cells_.gradients); ++o) {
    Matrix own =
        EncodeGradients(input_map(), RawHead(rows()), GatherRows(cells_.gradients[o], order_.rows));
    Scale(own.flat(), 1 / outputs().Unit(o));
    all = SideBySide(all, own);
  }
  return all;
}

Sample TrainingRows::Take(std::span<const Index> positions) const {
  const Outputs& outputs = encoding_.outputs;
  const Index count = std::ssize(positions);
  std::vector<Index> rows(count);
  std::ranges::transform(positions, rows.begin(), [&](Index n) { return order_.rows[n]; });
  Sample sample{input_map().Encode(GatherRows(cells_.inputs, rows)),
                Matrix(count, std::ssize(outputs.scale)),
                rbfnet::Take(order_.weights, positions),
                {std::from_range, GatherRows(cells_.groups, rows).flat()},
                in_time_};
  for (Index i = 0; i < count; ++i) {
    if (outputs.classifies()) {
      sample.targets(i, ClassOf(cells_, rows[i])) = 1;
      continue;
    }
    for (Index o = 0; o < sample.targets.cols(); ++o) {
      sample.targets(i, o) =
          (encoding_.Bounded(o, cells_.targets.columns[o][rows[i]]) - outputs.Origin(o)) /
          outputs.Unit(o);
    }
  }
  return sample;
}

}  // namespace rbfnet
