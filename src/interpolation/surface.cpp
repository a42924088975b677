#include "interpolation/surface.h"

#include "core/fail.h"
#include "interpolation/error_map.h"
#include "interpolation/evaluation.h"
#include "interpolation/global_solver.h"
#include "interpolation/neighborhoods.h"
#include "interpolation/refusals.h"

namespace rbfnet {

// All that does not depend on the values.
struct Surface::Setup {
  Setup(const Context& context, MatrixView given, InterpolationOptions options,
        std::vector<Index> labels = {})
      : sites(context, given, std::move(options), std::move(labels)) {}

  Index neighbors() const { return sites.options().neighbors.value_or(sites.given().rows()); }
  bool local() const { return neighbors() < sites.all_copies(); }

  Sites sites;
  GlobalSolver solver{sites};
  Levels levels{sites.system().sites};
};

struct Surface::State {
  State(std::shared_ptr<const Setup> shared, MatrixView values)
      : setup(std::move(shared)), merged(setup->sites.Merge(values)) {}

  Neighborhoods Around(Index count) const { return {setup->sites, setup->levels, merged, count}; }

  static std::shared_ptr<const State> Solved(const Context& context,
                                             std::shared_ptr<const Setup> shared, MatrixView values,
                                             bool again) {
    auto state = std::make_shared<State>(std::move(shared), values);
    const Setup& setup = *state->setup;
    if (!again) RequireMoreThanRounding(setup.sites);
    if (setup.local()) {
      state->solution.residual =
          state->Around(setup.neighbors()).Residual(context, setup.sites.system().sites.Row(0));
    } else {
      state->solution = setup.solver.Solve(context, state->merged, again);
    }
    return state;
  }

  std::shared_ptr<const Setup> setup;
  Matrix merged;
  Solution solution;
  Lazy<ErrorMap> errors;
};

Surface::Surface(const Context& context, MatrixView sites, MatrixView values,
                 const InterpolationOptions& options, const std::vector<Index>& labels)
    : state_(State::Solved(context, std::make_shared<Setup>(context, sites, options, labels),
                           values, false)) {}

Surface::Surface(MatrixView sites, MatrixView values, const InterpolationOptions& options,
                 const Interpolant::Solved& solved) {
  auto state = std::make_shared<State>(std::make_shared<Setup>(Context(), sites, options), values);
  const Sites& prepared = state->setup->sites;
  const auto& [choice, kernel, polynomial, residual] = solved;
  if (!state->setup->local()) {
    if (kernel.rows() != values.rows() || kernel.cols() != values.cols() ||
        polynomial.rows() != prepared.tail().count() || polynomial.cols() != values.cols()) {
      Fail("an interpolant's coefficients do not fit its sites");
    }
    state->solution = {prepared.Collect(kernel), Transposed(polynomial)};
  }
  state->solution.residual = residual;
  state_ = state;
}

double Surface::residual() const { return state_->solution.residual; }
bool Surface::local() const { return state_->setup->local(); }

Interpolant::Solved Surface::solved() const {
  const Solution& solution = state_->solution;
  return {{},
          state_->setup->sites.Spread(solution.coefficients, true),
          Transposed(solution.polynomial),
          solution.residual};
}

Matrix Surface::Evaluate(const Context& context, MatrixView points, const Partials& partials,
                         double roughness) const {
  const Setup& setup = *state_->setup;
  const Matrix inner = setup.sites.Transform(points);
  Matrix result = setup.local()
                      ? state_->Around(setup.neighbors()).Evaluate(context, inner, partials)
                      : EvaluateSolution(context, setup.sites, state_->solution, state_->merged,
                                         inner, partials, roughness);
  for (int n = 0; n < partials.order(); ++n) Scale(result.flat(), setup.sites.scale());
  return result;
}

Matrix Surface::Std(const Context& context, MatrixView points, double share_of_smoothing) const {
  const Setup& setup = *state_->setup;
  return state_->errors
      .Get(context, setup.sites.system(), setup.levels, state_->merged, setup.neighbors())
      .Std(context, setup.sites.Transform(points), share_of_smoothing);
}

Matrix Surface::LeaveOneOut(const Context& context) const {
  constexpr Index kMostExact = 5000;
  constexpr Index kNeighborsBeyond = 100;
  const Setup& setup = *state_->setup;
  const System& system = setup.sites.system();
  if (system.size() <= std::max<Index>(1, setup.sites.tail().count()))
    Fail<IllPosed>("there are too few sites to leave one out");
  if (!setup.local() && system.size() <= kMostExact)
    return setup.sites.Spread(setup.solver.Dense(context)->LeaveOneOut(state_->merged), false);
  const Index count = setup.local() ? setup.neighbors() : kNeighborsBeyond;
  return setup.sites.Spread(
      Transposed(state_->Around(count).Evaluate(context, system.sites, Partials::Value(), true)),
      false);
}

Surface Surface::WithValues(const Context& context, MatrixView values) const {
  return Surface(State::Solved(context, state_->setup, values, true));
}

}  // namespace rbfnet
