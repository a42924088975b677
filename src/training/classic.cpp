#include "training/classic.h"

#include "core/fail.h"
#include "core/numeric.h"
#include "rbfnet/centers/clustering.h"
#include "rbfnet/training/placement.h"
#include "rbfnet/widths/widths.h"
#include "solvers/solve.h"
#include "training/refine.h"
#include "training/surgery.h"

namespace rbfnet {
namespace {

// Placement looks at a sample: enough rows for each unit, within a bounded memory.
constexpr Index kRowsPerUnit = 128;
constexpr Index kMinSampleRows = 20'000;
constexpr Index kMaxSampleValues = 4'000'000;

// The units that the search for a width tries: few when the user has not asked for it.
constexpr Index kQuickSearchUnits = 160;
constexpr Index kFullSearchUnits = 2000;

constexpr Index kMaxCandidates = 2000;

class ClassicFit {
 public:
  ClassicFit(const Job& job, const TrainingRows& rows, const Population& population,
             const FitOptions& options)
      : job_(job),
        context_(job.context),
        rows_(rows),
        population_(population),
        options_(options),
        inputs_(rows.encoder().width()),
        solve_{{options.fit_intercept, options.consequent == Consequent::kLinear},
               options.alpha,
               options.solver} {}

  Trained Run() {
    count_ = UnitCount();
    const Index wanted = std::max(kMinSampleRows, kRowsPerUnit * count_);
    sample_ = rows_.Head(
        std::max({std::min(wanted, kMaxSampleValues / inputs_), 4 * count_, kHeldOutRows}));
    if (has_targets())
      RequireRoomToSolve(context_, Design::SizeOf(CountDistinct(), inputs_, solve_.terms));

    const bool grows = options_.Places(Placement::kGrow) && has_targets();
    const bool selects = grows || options_.Places(Placement::kOls);
    const bool refines = options_.refine.value_or(grows);
    if (!has_targets() && (selects || refines || options_.Places(Placement::kGas))) {
      Fail<InvalidOption>(
          "centers='ols', centers='gas' and refine follow the error, so they need a target");
    }
    Units units = selects                            ? SelectUnits()
                  : options_.Places(Placement::kGas) ? GasUnits()
                                                     : SizedUnits(Centers());
    const std::string placed = selects                             ? "ols"
                               : options_.Places(Placement::kGrow) ? "kmeans"
                                                                   : Described("centers");
    const std::string method =
        Format("{} centres, {} widths{}", placed, widths_used_, refines ? ", refined" : "");
    if (!has_targets())
      return {.network = {units, {Matrix(units.count(), 0), {}, {}, {}}}, .method = method};

    job_.hold_widths = grows && !options_.Sizes(WidthRule::kAuto);
    std::optional<Refined> refined =
        refines ? Refine(job_, sample_, units, solve_, options_.seed) : std::nullopt;
    if (refined) units = refined->units;
    Solved solved =
        Solve(context_, {units, solve_.terms}, population_, solve_.alpha, solve_.solver);
    Network network(std::move(units), std::move(solved.weights));
    // Leave-one-out would flatter units that moved to fit those very rows.
    Sample held = refined ? refined->held : sample_.Head(solved.held_out.rows());
    return {network,
            rows_.outputs().link,
            solved.alpha,
            std::move(held),
            refined ? refined->held_out : solved.held_out,
            method,
            history_,
            std::move(solved.sums)};
  }

 private:
  bool has_targets() const { return !rows_.outputs().names.empty(); }

  std::string Described(std::string_view name) const {
    const std::vector<OptionInfo> described = DescribeOptions(options_);
    const std::string value = std::ranges::find(described, name, &OptionInfo::name)->value;
    return value == "array" ? "given" : value;
  }

  Index UnitCount() const {
    if (const auto* centers = std::get_if<Matrix>(&options_.centers)) return centers->rows();
    if (const auto* widths = std::get_if<Matrix>(&options_.widths))
      return options_.unit_count.value_or(widths->rows());

    const bool until_target = options_.target_error && options_.Places(Placement::kOls);
    const Index rows = population_.rows;
    return std::min(rows, options_.unit_count.value_or(options_.Places(Placement::kAll) ? rows
                                                       : until_target ? kMaxCandidates
                                                                      : UsualUnitCount(rows)));
  }

  Index CountDistinct() const {
    return count_ < 1000 || count_ > sample_.rows() ? count_
                                                    : DistinctRows(sample_.inputs, count_).rows();
  }

  // With no ridge, only units about as wide as their spacing keep the weights small.
  bool UsesNearest() const {
    return options_.Sizes(WidthRule::kNearest) ||
           (options_.Sizes(WidthRule::kAuto) && (options_.alpha == 0.0 || !has_targets()));
  }

  // From the user's units to the network's: centres lose the shift, widths do not.
  Matrix Encoded(std::string_view name, MatrixView given, bool shifted) const {
    const Encoder& encoder = rows_.encoder();
    if (given.cols() != inputs_ && (shifted || given.cols() != 1)) {
      Fail<InvalidOption>("{} has {} columns, but the table has {} inputs once it is encoded", name,
                          given.cols(), inputs_);
    }
    Matrix encoded(given.rows(), inputs_);
    for (Index j = 0; j < given.rows(); ++j) {
      for (Index k = 0; k < inputs_; ++k) {
        encoded(j, k) = (given(j, k % given.cols()) - (shifted ? encoder.shifts()[k] : 0)) /
                        encoder.scales()[k];
      }
    }
    return encoded;
  }

  Matrix Centers() const {
    if (const auto* given = std::get_if<Matrix>(&options_.centers))
      return Encoded("centers", *given, true);
    const ClusterOptions cluster{.center_count = count_, .seed = options_.seed};
    switch (std::get<Placement>(options_.centers)) {
      case Placement::kSample:
      case Placement::kAll:
        return DistinctRows(sample_.inputs, count_);
      case Placement::kLbg:
        return FitLbg(context_, sample_.inputs, sample_.weights, cluster).centers;
      case Placement::kLbgU:
        return FitLbgU(context_, sample_.inputs, sample_.weights, cluster).centers;
      default:
        return FitKMeans(context_, sample_.inputs, sample_.weights, cluster).centers;
    }
  }

  Units SizedUnits(Matrix centers) {
    Units units{std::move(centers),
                {},
                options_.basis,
                options_.normalize.value_or(UsesNearest() && CanNormalize(options_.basis))};
    units.widths = Widths(units);
    return units;
  }

  SupervisedOptions Supervised() {
    const auto done = [this](Index units, std::span<const double> errors) {
      double error = 0;
      for (std::size_t o = 0; o < errors.size(); ++o)
        error = std::hypot(error, errors[o] * rows_.outputs().scale[o] / std::sqrt(errors.size()));
      history_.push_back({units, error, kNaN});
      return error <= options_.target_error.value_or(-1) || job_.OutOfTime();
    };
    return {count_,
            !options_.unit_count && !options_.target_error,
            options_.fit_intercept,
            options_.seed,
            options_.alpha == 0.0 ? 0 : SupervisedOptions().steadiness,
            done};
  }

  // Rules for widths are applied to a sample as large as the network, and once more to the chosen
  // centres.
  Units SelectUnits() {
    if (std::holds_alternative<Matrix>(options_.widths)) {
      Fail<InvalidOption>(
          "an array of widths needs centres that are known beforehand; give one number, or "
          "centers='kmeans'");
    }
    const Matrix candidates = DistinctRows(sample_.inputs, std::max(kMaxCandidates, 2 * count_));
    const Units sized = SizedUnits(DistinctRows(candidates, count_));
    const double width = Quantile({sized.widths.flat().begin(), sized.widths.flat().end()}, 0.5);
    const Units all{candidates, Matrix(candidates.rows(), inputs_, width), options_.basis, false};
    Units chosen = all.Take(SelectByOls(context_, all, sample_, Supervised()));
    chosen.normalize = options_.normalize.value_or(false);
    if (options_.Sizes(WidthRule::kNearest)) chosen.widths = Widths(chosen);
    return chosen;
  }

  Units GasUnits() {
    Units units = GrowGas(context_, sample_, Supervised());
    if (!options_.Sizes(WidthRule::kAuto)) return SizedUnits(std::move(units.centers));
    widths_used_ = "edge-length";
    units.basis = options_.basis;
    units.normalize = options_.normalize.value_or(CanNormalize(options_.basis));
    return units;
  }

  Matrix Widths(const Units& units) {
    widths_used_ = "given";
    if (const auto* width = std::get_if<double>(&options_.widths))
      return {units.count(), inputs_, *width};
    if (const auto* given = std::get_if<Matrix>(&options_.widths)) {
      if (given->rows() != units.count())
        Fail<InvalidOption>("widths has {} rows, but there are {} units", given->rows(),
                            units.count());
      return Encoded("widths", *given, false);
    }
    if (UsesNearest()) {
      widths_used_ = "nearest";
      Vector distances =
          NearestDistances(context_, units.centers, options_.neighbors, Spread(sample_.inputs));
      Scale(distances, options_.overlap);
      return RoundWidths(distances, inputs_);
    }
    if (!has_targets())
      Fail<InvalidOption>("widths='shared' is chosen by error, so it needs a target");
    widths_used_ = "shared";
    const Index tried = options_.Sizes(WidthRule::kShared) ? kFullSearchUnits : kQuickSearchUnits;
    return {units.count(), inputs_, SharedWidth(context_, units, sample_, solve_, tried)};
  }

  Job job_;
  const Context& context_;
  const TrainingRows& rows_;
  const Population& population_;
  const FitOptions& options_;
  Index inputs_;
  SolveOptions solve_;
  Index count_ = 0;
  Sample sample_;
  std::string widths_used_;
  std::vector<Stage> history_;
};

}  // namespace

Index UsualUnitCount(Index rows) {
  return static_cast<Index>(std::clamp(4 * std::sqrt(rows), 10.0, 1000.0));
}

Trained FitClassic(const Job& job, const TrainingRows& rows, const Population& population,
                   const FitOptions& options) {
  return ClassicFit(job, rows, population, options).Run();
}

}  // namespace rbfnet
