#include "placement/placer.h"

#include "core/fail.h"
#include "core/machine.h"
#include "optimize/weights.h"
#include "placement/refine.h"
#include "rbfnet/centers/clustering.h"
#include "rbfnet/widths/widths.h"

namespace rbfnet {
namespace {

// The units that the search for a width tries: few when the user has not asked for it.
constexpr Index kQuickSearchUnits = 160;
constexpr Index kFullSearchUnits = 2000;

constexpr Index kMaxCandidates = 2000;

Index UnitCount(const FitOptions& options, Index rows) {
  if (const auto* centers = std::get_if<Matrix>(&options.centers)) return centers->rows();
  if (const auto* widths = std::get_if<Matrix>(&options.widths))
    return options.unit_count.value_or(widths->rows());
  const bool until_target = options.target_error && options.Places(Placement::kOls);
  return std::min(rows, options.unit_count.value_or(options.Places(Placement::kAll) ? rows
                                                    : until_target ? kMaxCandidates
                                                                   : UsualUnitCount(rows)));
}

// A level that is declared but has no rows yet takes its share of them, so that it gets units too.
Sample WithEveryLevel(const InputMap& map, Sample rows) {
  for (Index k = 0; k < map.width(); ++k) {
    const auto [role, column, level] = map.inputs()[k];
    if (role != InputMap::Input::Role::kLevel || Sum(Matrix(rows.inputs.Cols(k, 1)).flat()) > 0)
      continue;
    const Index levels = map.columns()[column].indicators();
    for (Index i = level; i < rows.rows(); i += levels) {
      Fill(rows.inputs.Rows(i, 1).Cols(k - level, levels), 0);
      rows.inputs(i, k) = 1;
    }
  }
  return rows;
}

}  // namespace

Index UsualUnitCount(Index rows) {
  return static_cast<Index>(std::clamp(4 * std::sqrt(rows), 10.0, 1000.0));
}

Placer::Placer(const Context& context, const Encoding& encoding, const FitOptions& options,
               Index all_rows)
    : context_(context),
      encoding_(encoding),
      options_(options),
      inputs_(encoding.input_map.width()),
      count_(UnitCount(options, all_rows)),
      candidates_(std::max(kMaxCandidates, 2 * count_)),
      grows_(options.Places(Placement::kGrow) && has_targets()),
      selects_(grows_ || options.Places(Placement::kOls)),
      refines_(options.refine.value_or(grows_)) {
  if (!has_targets() && follows_targets())
    Fail<InvalidOption>(
        "centers='ols', centers='gas' and refine follow the error, so they need a target");
}

SolveOptions Placer::solve_options() const {
  return {{options_.fit_intercept, options_.consequent == Consequent::kLinear},
          options_.alpha,
          options_.solver};
}

// A factorisation cannot be stopped halfway, and costs the cube of the units.
void Placer::KeepToTimeLimit(const RowSource& rows) {
  constexpr Index kFewestUnits = 128;
  const double seconds = context_.SecondsLeft() / (follows_targets() ? 4 : 2);
  if (std::isinf(seconds) || !has_targets() || std::holds_alternative<Matrix>(options_.centers) ||
      std::holds_alternative<Matrix>(options_.widths))
    return;
  const Sample head = rows.Head(2 * kHeldOutRows);
  Index affordable = kFewestUnits;
  for (Index tried = affordable; affordable < count_; tried *= 2) {
    const double start = Now();
    const Matrix centers = DistinctRows(head.inputs, tried);
    const Units units{centers, Geometry::Uniform(centers.rows(), inputs_, Spread(head.inputs))};
    std::ignore = SolveOutputWeights(context_, units, SampleRows(head), solve_options());
    affordable =
        std::max(affordable, static_cast<Index>(tried * std::cbrt(seconds / (Now() - start))));
    if (affordable < 3 * tried || centers.rows() < tried)
      break;  // Another trial would cost too much.
  }
  if (affordable >= count_) return;
  context_.Note(Format("max_time left time for {} of the {} units", affordable, count_));
  count_ = affordable;
  candidates_ = 2 * affordable;
}

std::string Placer::Method(const Placed& placed) const {
  const std::vector<OptionInfo> described = DescribeOptions(options_);
  const std::string asked = std::ranges::find(described, "centers", &OptionInfo::name)->value;
  const std::string centers = selects_           ? "ols"
                              : asked == "grow"  ? "kmeans"
                              : asked == "array" ? "given"
                                                 : asked;
  return Format("{} centres, {} widths{}", centers, placed.widths_used,
                refines_ ? ", refined" : "");
}

Placed Placer::Place(const Sample& rows) const {
  Placed placed =
      selects_ ? Selected(rows)
      : options_.Places(Placement::kGas)
          ? Grown(rows)
          : Sized(Centers(options_.first_batch ? WithEveryLevel(encoding_.input_map, rows) : rows),
                  rows);
  const bool hold_widths = grows_ && !options_.Sizes(WidthRule::kAuto);
  const Training squares{context_, SquaredLoss(), options_.fit_intercept, hold_widths};
  if (refines_) placed.units = Refine(squares, rows, placed.units, solve_options(), options_.seed);
  return placed;
}

// With no ridge, only units about as wide as their spacing keep the weights small.
bool Placer::UsesNearest() const {
  return options_.Sizes(WidthRule::kNearest) ||
         (options_.Sizes(WidthRule::kAuto) && (options_.alpha == 0.0 || !has_targets()));
}

// From the user's units to the network's: centres lose the shift, widths do not.
Matrix Placer::Encoded(std::string_view name, MatrixView given, bool shifted) const {
  const InputMap& map = encoding_.input_map;
  if (given.cols() != inputs_ && (shifted || given.cols() != 1)) {
    Fail<InvalidOption>("{} has {} columns, but the table has {} inputs once it is encoded", name,
                        given.cols(), inputs_);
  }
  Matrix encoded(given.rows(), inputs_);
  for (Index j = 0; j < given.rows(); ++j) {
    for (Index k = 0; k < inputs_; ++k) {
      encoded(j, k) =
          (given(j, k % given.cols()) - (shifted ? map.shifts()[k] : 0)) / map.scales()[k];
    }
  }
  return encoded;
}

Matrix Placer::Centers(const Sample& rows) const {
  if (const auto* given = std::get_if<Matrix>(&options_.centers))
    return Encoded("centers", *given, true);
  const ClusterOptions cluster{.center_count = count_, .seed = options_.seed};
  switch (std::get<Placement>(options_.centers)) {
    case Placement::kSample:
    case Placement::kAll:
      return DistinctRows(rows.inputs, count_);
    case Placement::kLbg:
      return FitLbg(context_, rows.inputs, rows.weights, cluster).centers;
    case Placement::kLbgU:
      return FitLbgU(context_, rows.inputs, rows.weights, cluster).centers;
    default:
      return FitKMeans(context_, rows.inputs, rows.weights, cluster).centers;
  }
}

Placed Placer::Sized(Matrix centers, const Sample& rows) const {
  const bool normalize = options_.normalize.value_or(UsesNearest() && CanNormalize(options_.basis));
  Placed placed{{std::move(centers), {}, options_.basis, normalize}, "given"};
  Units& units = placed.units;
  if (const auto* width = std::get_if<double>(&options_.widths)) {
    units.widths = Geometry::Uniform(units.count(), inputs_, *width);
  } else if (const auto* given = std::get_if<Matrix>(&options_.widths)) {
    if (given->rows() != units.count())
      Fail<InvalidOption>("widths has {} rows, but there are {} units", given->rows(),
                          units.count());
    units.widths = Encoded("widths", *given, false);
  } else if (UsesNearest()) {
    placed.widths_used = "nearest";
    units.widths = Geometry::Round(
        NearestDistances(context_, units.centers, options_.neighbors, Spread(rows.inputs)),
        inputs_);
    units.widths.Scale(options_.overlap);
  } else {
    if (!has_targets())
      Fail<InvalidOption>("widths='shared' is chosen by error, so it needs a target");
    placed.widths_used = "shared";
    // The first rows are those that a solve leaves out, so with rows to spare the search avoids
    // them.
    const bool spare = rows.rows() >= 2 * kHeldOutRows;
    const Index tried = options_.Sizes(WidthRule::kShared) ? kFullSearchUnits : kQuickSearchUnits;
    const WidthSearch search = WidthSearch::Of(
        context_, units, spare ? rows.After(kHeldOutRows) : rows, solve_options(), tried);
    units.widths = Geometry::Uniform(units.count(), inputs_, search.width);
    if (!spare) placed.search = search;
  }
  return placed;
}

SupervisedOptions Placer::Supervised(std::vector<Stage>& history) const {
  const auto done = [this, &history](Index units, std::span<const double> errors) {
    double error = 0;
    for (std::size_t o = 0; o < errors.size(); ++o)
      error = std::hypot(error, errors[o] * encoding_.outputs.scale[o] / std::sqrt(errors.size()));
    history.push_back({units, error, kNaN});
    return error <= options_.target_error.value_or(-1) || context_.OutOfTime();
  };
  return {.max_units = count_,
          .stop_at_best = !options_.unit_count && !options_.target_error,
          .intercept = options_.fit_intercept,
          .seed = options_.seed,
          .relative_ridge = options_.alpha == 0.0 ? 0 : SupervisedOptions().relative_ridge,
          .done = done};
}

// A rule for widths is applied to a sample as large as the network, and "nearest" once more to the
// chosen centres.
Placed Placer::Selected(const Sample& rows) const {
  if (std::holds_alternative<Matrix>(options_.widths)) {
    Fail<InvalidOption>(
        "an array of widths needs centres that are known beforehand; give one number, or "
        "centers='kmeans'");
  }
  const Matrix candidates = DistinctRows(rows.inputs, candidates_);
  Placed placed = Sized(DistinctRows(candidates, count_), rows);
  const Units all{candidates,
                  Geometry::Uniform(candidates.rows(), inputs_, placed.units.widths.Median()),
                  options_.basis, false};
  const Sample seen = rows.Head(RowsInTime(context_, {all}, Population::Of(SampleRows(rows)), 0.7));
  placed.units = all.Take(SelectByOls(context_, all, seen, Supervised(placed.history)));
  placed.units.normalize = options_.normalize.value_or(false);
  if (options_.Sizes(WidthRule::kNearest))
    placed.units.widths = Sized(placed.units.centers, rows).units.widths;
  return placed;
}

Placed Placer::Grown(const Sample& rows) const {
  std::vector<Stage> history;
  Placed placed{GrowGas(context_, rows, Supervised(history)), "edge-length"};
  placed.units.basis = options_.basis;
  placed.units.normalize = options_.normalize.value_or(CanNormalize(options_.basis));
  if (!options_.Sizes(WidthRule::kAuto)) placed = Sized(placed.units.centers, rows);
  placed.history = std::move(history);
  return placed;
}

}  // namespace rbfnet
