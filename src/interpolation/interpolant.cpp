#include "rbfnet/interpolation/interpolant.h"

#include "core/fail.h"
#include "core/numeric.h"
#include "interpolation/chain_rule.h"
#include "interpolation/checks.h"
#include "interpolation/globe.h"
#include "interpolation/part.h"
#include "interpolation/reach.h"
#include "interpolation/system.h"
#include "interpolation/tuning.h"

namespace rbfnet {
namespace {

// More columns than this, such as the steps of a simulation, share one choice.
constexpr Index kMostColumnsApart = 16;

Index CountEmpty(MatrixView values) {
  Index count = 0;
  for (Index i = 0; i < values.rows(); ++i)
    count += std::ranges::count_if(values.Row(i), [](double value) { return std::isnan(value); });
  return count;
}

}  // namespace

struct Interpolant::State {
  State(MatrixView given_sites, MatrixView given_values, InterpolationOptions options)
      : sites(given_sites), values(given_values), asked(std::move(options)) {
    CheckData(sites, values, asked);
    if (asked.lonlat) globe.emplace(sites);
  }

  Matrix Positions(MatrixView points) const {
    if (points.cols() != sites.cols())
      Fail("Expected the second axis of `x` to have length {}.", sites.cols());
    RequireFinite(points, "point");
    return globe ? globe->Positions(points) : Matrix(points);
  }

  // Joins what each part gives for some points: `width` numbers for each column of values.
  Matrix Join(MatrixView points, Index width, const auto& of_part) const {
    const Matrix positions = Positions(points);
    if (points.rows() == 0) return {0, width * values.cols()};
    Matrix all = of_part(parts[0], parts[0].Inner(positions));
    for (const Part& part : std::span(parts).subspan(1))
      all = SideBySide(all, of_part(part, part.Inner(positions)));
    return all;
  }

  // Of the sites that some column uses.
  struct Reaches : Reach {
    Reaches(const State& state, bool natural) : Reaches(state, state.UsedPositions(), natural) {}
    Reaches(const State& state, const Matrix& used, bool natural)
        : Reach(used, natural ? state.Scales(used) : Vector(used.cols(), 1), state.sites.cols()) {}
  };

  Matrix UsedPositions() const {
    std::vector<Index> rows;
    for (const Part& part : parts) rows.append_range(part.rows);
    return Positions(TakeRows(sites, rows));
  }

  // Without an anisotropy the axes share a unit. With one, the sites alone say what is near.
  Vector Scales(MatrixView used) const {
    return asked.auto_anisotropy || !asked.anisotropy.empty() ? NaturalScales(used, tied())
                                                              : Vector(used.cols(), 1);
  }

  Index tied() const { return globe ? globe->axes() : 0; }

  Matrix sites;
  Matrix values;
  InterpolationOptions asked;
  std::optional<Globe> globe;
  std::vector<Part> parts;  // They take the columns in turn.
  Lazy<Reaches> plain_reach;
  Lazy<Reaches> natural_reach;
};

namespace {

// On ground that no smooth kernel suits, what looks like noise is as likely to be detail finer than
// the spacing.
double ShareOfDetail(const Part& part, const InterpolationOptions& asked) {
  const Basis kernel = part.choice.options.kernel;
  const bool beat_smoother = asked.auto_kernel && kernel == Basis::kThinPlateSpline &&
                             std::ssize(part.rows) <= kMostForMatern;
  return (IsRough(kernel) || beat_smoother) && asked.auto_smoothing && asked.errors.empty() ? 0.5
                                                                                            : 0;
}

void NoteResidual(const Context& context, const Part& part) {
  const double tolerance = part.choice.options.tolerance;
  // Smoothing that was chosen leaves misfits far larger than any residual that is accepted.
  if (part.surface.local() || part.surface.residual() <= tolerance || part.choice.held_out_errors)
    return;
  context.Note(
      Format("the residual is {:.2g} of the values' range, over the tolerance of {}; {} smoothing "
             "would lower it",
             part.surface.residual(), tolerance,
             std::ranges::max(part.choice.options.smoothing) > 0 ? "more" : "some"));
}

}  // namespace

Interpolant::Interpolant(MatrixView sites, MatrixView values, const InterpolationOptions& options,
                         const Context& context) {
  const auto state = std::make_shared<State>(sites, values, options);
  const Matrix positions = state->Positions(sites);
  const InterpolationOptions checked = CheckedOptions(context, positions, options);
  const Index empty = CountEmpty(values);
  const bool apart = empty > 0 || (checked.chooses() && values.cols() <= kMostColumnsApart);
  const Index width = apart ? 1 : values.cols();
  for (Index first = 0; first < values.cols(); first += width) {
    NoteResidual(context,
                 state->parts.emplace_back(Part::Fit(context, positions, values.Cols(first, width),
                                                     checked, state->tied())));
  }
  if (empty > 0)
    context.Note(Format("{} empty {} left out", empty, empty == 1 ? "value is" : "values are"));
  state_ = state;
}

Interpolant::Interpolant(MatrixView sites, MatrixView values, const InterpolationOptions& asked,
                         std::span<const Solved> parts) {
  const auto state = std::make_shared<State>(sites, values, asked);
  const Matrix positions = state->Positions(sites);
  Index first = 0;
  for (Solved solved : parts) {
    const Index columns = solved.choice.columns;
    if ((columns != 1 && columns != values.cols()) || columns > values.cols() - first) break;
    solved.choice.options = CheckedOptions(Context(), positions, solved.choice.options);
    state->parts.push_back(Part::Restore(positions, values.Cols(first, columns), solved));
    first += columns;
  }
  if (first != values.cols()) Fail("an interpolant's parts do not fit its values");
  state_ = state;
}

const Matrix& Interpolant::sites() const { return state_->sites; }
const Matrix& Interpolant::values() const { return state_->values; }
const InterpolationOptions& Interpolant::asked() const { return state_->asked; }

const InterpolationChoice& Interpolant::choice(Index column) const {
  if (column < 0 || column >= values().cols()) Fail("the values have no column {}", column);
  return state_->parts[state_->parts.size() == 1 ? 0 : column].choice;
}

Vector Interpolant::smoothing(Index column) const {
  return SmoothingOf(options(column), sites().rows());
}

double Interpolant::residual() const {
  double worst = 0;
  for (const Part& part : state_->parts) worst = std::max(worst, part.surface.residual());
  return worst;
}

std::vector<Interpolant::Solved> Interpolant::solved() const {
  std::vector<Solved> all;
  for (const Part& part : state_->parts)
    all.emplace_back(part.surface.solved()).choice = part.choice;
  return all;
}

Matrix Interpolant::Evaluate(MatrixView points, const Context& context) const {
  return EvaluateRoughly(points, 0, context);
}

Matrix Interpolant::EvaluateRoughly(MatrixView points, double share, const Context& context) const {
  return state_->Join(points, 1, [&](const Part& part, const Matrix& inner) {
    return part.surface.Evaluate(context, inner, Partials::Value(), share);
  });
}

Matrix Interpolant::Std(MatrixView points, const Context& context) const {
  return state_->Join(points, 1, [&](const Part& part, const Matrix& inner) {
    return part.surface.Std(context, inner, ShareOfDetail(part, asked()));
  });
}

Matrix Interpolant::Gradient(MatrixView points, const Context& context) const {
  return state_->Join(points, points.cols(), [&](const Part& part, const Matrix& inner) {
    return ChainRule(part, state_->globe).Gradients(context, points, inner);
  });
}

Matrix Interpolant::Hessian(MatrixView points, const Context& context) const {
  Matrix hessians =
      state_->Join(points, Square(points.cols()), [&](const Part& part, const Matrix& inner) {
        return ChainRule(part, state_->globe).Hessians(context, points, inner);
      });
  if (CountEmpty(hessians) > 0) {
    context.Note(
        "this kernel's second derivatives are infinite at its sites, and are given as NaN there; "
        "those of 'cubic' and 'quintic' are finite");
  }
  return hessians;
}

Matrix Interpolant::Laplacian(MatrixView points, const Context& context) const {
  const Matrix hessians = Hessian(points, context);
  const Index axes = points.cols();
  Matrix traces(points.rows(), values().cols());
  for (Index n = 0; n < std::ssize(traces.flat()); ++n) {
    for (Index k = 0; k < axes; ++k) traces.flat()[n] += hessians.flat()[(n * axes + k) * axes + k];
  }
  return traces;
}

// A row that took no part is left out already.
Matrix Interpolant::LeaveOneOut(const Context& context) const {
  return state_->Join(sites(), 1, [&](const Part& part, const Matrix& inner) {
    Matrix left_out = part.surface.LeaveOneOut(context);
    if (left_out.rows() == inner.rows()) return left_out;
    Matrix all = part.surface.Evaluate(context, inner);
    for (Index n = 0; n < left_out.rows(); ++n)
      Copy(left_out.Rows(n, 1), all.Rows(part.rows[n], 1));
    return all;
  });
}

Interpolant Interpolant::WithValues(MatrixView values, const Context& context) const {
  const Part& old = state_->parts[0];
  if (state_->parts.size() > 1 || std::ssize(old.rows) < sites().rows() || CountEmpty(values) > 0)
    return {sites(), values, asked(), context};
  const auto state = std::make_shared<State>(sites(), values, asked());
  state->parts.push_back(
      {{old.choice.options, values.cols()}, old.rows, old.surface.WithValues(context, values)});
  NoteResidual(context, state->parts[0]);
  return Interpolant(state);
}

Vector Interpolant::Distances(MatrixView points, const Context& context) const {
  return state_->plain_reach.Get(*state_, false).Distances(context, state_->Positions(points));
}

Vector Interpolant::Remoteness(MatrixView points, const Context& context) const {
  const Reach& reach = state_->natural_reach.Get(*state_, true);
  Vector distances = reach.Distances(context, state_->Positions(points));
  Scale(distances, 1 / std::max(reach.limit(), 1e-300));
  return distances;
}

}  // namespace rbfnet
