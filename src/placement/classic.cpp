#include "placement/classic.h"

#include <set>

#include "optimize/weights.h"
#include "placement/placer.h"
#include "rbfnet/centers/clustering.h"
#include "validation/ridge_by_folds.h"

namespace rbfnet {
namespace {

// Placement looks at a sample: enough rows for each unit, within a bounded memory.
constexpr Index kRowsPerUnit = 128;
constexpr Index kMinSampleRows = 20'000;
constexpr Index kMaxSampleValues = 4'000'000;

// Past this many rows, the units lose little by never seeing those that will judge them.
constexpr Index kRowsToSpare = 6 * kHeldOutRows;

class ClassicFit {
 public:
  ClassicFit(const Context& context, const TrainingRows& rows, const Population& population,
             const FitOptions& options)
      : context_(context),
        rows_(rows),
        population_(population),
        options_(options),
        placer_(context, rows.encoding(), options, population.rows),
        loss_(MakeLoss(rows.outputs().classifies() && options.Places(Placement::kGrow)
                           ? LossChoice{LossKind::kCrossEntropy}
                           : rows.outputs().loss)) {
    placer_.KeepToTimeLimit(rows);
    const Index wanted = std::max(kMinSampleRows, kRowsPerUnit * placer_.count());
    sample_ = rows.Head(std::max({std::min(wanted, kMaxSampleValues / rows.input_map().width()),
                                  4 * placer_.count(), 2 * kHeldOutRows}));
  }

  Trained Run() const {
    if (rows_.outputs().names.empty()) {
      const Placed placed = placer_.Place(sample_);
      return Describe(Validate({placed.units, {Matrix(placed.units.count(), 0), {}, {}, {}}}, {}),
                      placed, {});
    }
    const Index count = placer_.count();
    const Index distinct =
        count < 1000 || count > sample_.rows() ? count : DistinctRows(sample_.inputs, count).rows();
    RequireRoomToSolve(
        context_, Design::SizeOf(distinct, sample_.inputs.cols(), placer_.solve_options().terms));

    if (!sample_.groups.empty() || !loss_->quadratic()) return CrossValidated();
    if (!placer_.follows_targets()) return LeftOneOut(placer_.Place(sample_));
    return sample_.rows() > kRowsToSpare ? LeftOneOut(placer_.Place(sample_.After(kHeldOutRows)))
                                         : CrossValidated();
  }

 private:
  // `rows` may be those of a fold. Its share of a given ridge is that of its weight.
  SummedSolution Solve(const Units& units, const Population& rows) const {
    const Training squares{context_, SquaredLoss(), options_.fit_intercept};
    SolveOptions solve = placer_.solve_options();
    if (solve.alpha && &rows != &population_)
      *solve.alpha *= rows.TotalWeight() / population_.TotalWeight();
    solve = WithRidgeForGroups(context_, units, rows, solve);
    if (!loss_->quadratic() && !options_.alpha)
      solve.alpha = RidgeUnderLoss(squares.With(*loss_), units, rows, solve);
    // If the sample is all the rows, they need not be encoded again.
    const bool at_hand = &rows == &population_ && sample_.rows() == rows.rows;
    return SolveWeights(squares.With(*loss_), units,
                        at_hand ? Population::Of(SampleRows(sample_)) : rows, solve);
  }

  Trained LeftOneOut(const Placed& placed) const {
    SummedSolution solved = Solve(placed.units, population_);
    HeldOut left_out{sample_.Head(solved.held_out.rows()), solved.held_out};
    if (placed.search) UseOthersWidths(placed.units, *placed.search, left_out.outputs);
    Validated fit = Validate({placed.units, solved.weights}, std::move(left_out));
    return Describe(std::move(fit), placed, std::move(solved));
  }

  // A part of the rows is judged at the width that the other parts chose. Mostly it is the same.
  void UseOthersWidths(Units units, const WidthSearch& search, Matrix& outputs) const {
    for (const double width : std::set(search.without_part.begin(), search.without_part.end())) {
      if (width == search.width || context_.OutOfTime()) continue;
      units.widths = Geometry::Uniform(units.count(), units.inputs(), width);
      const Matrix others = Solve(units, population_).held_out;
      for (Index i = 0; i < outputs.rows(); ++i) {
        if (search.without_part[i % WidthSearch::kParts] == width)
          Copy(others.Rows(i, 1), outputs.Rows(i, 1));
      }
    }
  }

  Trained CrossValidated() const {
    const Placed placed = placer_.Place(loss_->StandIns(sample_));
    SummedSolution solved = Solve(placed.units, population_);
    const Folds folds = Folds::Of(sample_, rows_.outputs().classifies(), kEnoughHeldRows);
    // An array of widths fits only as many centres as all the rows gave.
    const bool same_units =
        std::holds_alternative<Matrix>(options_.widths) && !placer_.follows_targets();
    CrossFit fit{{placed.units, solved.weights}};
    fit.AddTwins(context_, folds.parts, [&](HeldPart part) {
      const Sample& seen = folds.training[part.fold];
      const Units units = same_units ? placed.units : placer_.Place(loss_->StandIns(seen)).units;
      return Network(units, Solve(units, Population::Of(SampleRows(seen))).weights);
    });
    return Describe(Validate(context_, fit, folds), placed, std::move(solved));
  }

  Trained Describe(Validated fit, const Placed& placed, SummedSolution solved) const {
    return {std::move(fit),
            loss_->quadratic() ? rows_.outputs().link : loss_->link(),
            {.alpha = solved.alpha, .method = placer_.Method(placed), .history = placed.history},
            std::move(solved.sums)};
  }

  const Context& context_;
  const TrainingRows& rows_;
  const Population& population_;
  const FitOptions& options_;
  Placer placer_;
  std::unique_ptr<const Loss> loss_;
  Sample sample_;
};

}  // namespace

Trained FitClassic(const Context& context, const TrainingRows& rows, const Population& population,
                   const FitOptions& options) {
  return ClassicFit(context, rows, population, options).Run();
}

bool TargetsPlaceUnits(const FitOptions& options) {
  return options.refine == true || options.Places(Placement::kGrow) ||
         options.Places(Placement::kOls) || options.Places(Placement::kGas);
}

}  // namespace rbfnet
