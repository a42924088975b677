#include "rbfnet/interpolation/interpolant.h"

#include "core/fail.h"
#include "core/random.h"
#include "interpolation/checks.h"
#include "interpolation/global_solver.h"
#include "interpolation/neighborhoods.h"
#include "interpolation/tuning.h"

namespace rbfnet {
namespace {

constexpr Index kMaxExactLeaveOneOut = 5000;
constexpr Index kLeaveOneOutNeighbors = 100;

// Along survey lines the spacing says nothing of the gaps between them. Points midway between
// sites fall in those gaps; a twentieth of the extent bounds what real holes can add.
double ReachOf(const Matrix& points, const NeighborIndex& index) {
  Random random(0);
  std::vector<Neighbor> found;
  Vector gaps(500);
  for (double& gap : gaps) {
    Vector middle(points.cols());
    for (int end = 0; end < 2; ++end)
      AddScaled(0.5, points.Row(random.Below(points.rows())), middle);
    index.Find(middle, 1, found);
    gap = found.empty() ? 0 : std::sqrt(found[0].square);
  }
  const Bounds bounds = Bounds::Of(points);
  const double extent = 2 * bounds.Radius(bounds.Widest());
  const double spacing = Spacing(points, 0.95);
  return std::max(std::min(3 * spacing, std::max(spacing, extent / 2)),
                  std::min(6 * Quantile(gaps, 0.5), extent / 20));
}

}  // namespace

// All that does not depend on the values.
struct Interpolant::Setup {
  Setup(const Context& context, MatrixView given, InterpolationOptions options)
      : sites(context, given, std::move(options)) {}

  const NeighborIndex& Nearest() const { return index.Get(sites.system().sites); }
  Index neighbors() const { return sites.options().neighbors.value_or(sites.given().rows()); }
  bool local() const { return neighbors() < sites.all_copies(); }

  Sites sites;
  GlobalSolver solver{sites};
  Lazy<NeighborIndex> index;

  struct Reach {
    explicit Reach(const Setup& setup)
        : distance(ReachOf(setup.sites.system().sites, setup.Nearest())) {}
    double distance;
  };
  Lazy<Reach> reach;
};

struct Interpolant::State {
  State(std::shared_ptr<const Setup> shared, MatrixView given)
      : setup(std::move(shared)), values(given), merged(setup->sites.Merge(given)) {}

  Neighborhoods Around(Index count) const {
    return {setup->sites, setup->Nearest(), merged, count};
  }

  static std::shared_ptr<const State> Solved(const Context& context,
                                             std::shared_ptr<const Setup> shared,
                                             MatrixView given) {
    auto state = std::make_shared<State>(std::move(shared), given);
    const Setup& setup = *state->setup;
    if (setup.local()) {
      state->solution.residual =
          state->Around(setup.neighbors()).Residual(context, setup.sites.system().sites.Row(0));
    } else {
      state->solution = setup.solver.Solve(context, state->merged);
    }
    return state;
  }

  std::shared_ptr<const Setup> setup;
  Matrix values;
  Matrix merged;
  Solution solution;
};

Interpolant::Interpolant(MatrixView sites, MatrixView values, const InterpolationOptions& options,
                         const Context& context) {
  if (values.rows() != sites.rows() || values.cols() == 0)
    Fail("Expected the first axis of `d` to have length {}, with a value for each site.",
         sites.rows());
  RequireFinite(values, "value");
  const InterpolationOptions settled =
      Tuned(context, sites, values, CheckedOptions(context, sites, options));
  state_ = State::Solved(context, std::make_shared<Setup>(context, sites, settled), values);
}

Interpolant::Interpolant(MatrixView sites, MatrixView values, const InterpolationOptions& options,
                         const Coefficients& coefficients) {
  const Context context;
  auto state = std::make_shared<State>(
      std::make_shared<Setup>(context, sites, CheckedOptions(context, sites, options)), values);
  const Sites& prepared = state->setup->sites;
  const auto& [kernel, polynomial, residual] = coefficients;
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

const Matrix& Interpolant::sites() const { return state_->setup->sites.given(); }
const Matrix& Interpolant::values() const { return state_->values; }
const InterpolationOptions& Interpolant::options() const { return state_->setup->sites.options(); }
double Interpolant::residual() const { return state_->solution.residual; }

Interpolant::Coefficients Interpolant::coefficients() const {
  const Solution& solution = state_->solution;
  return {state_->setup->sites.Spread(solution.coefficients, true), Transposed(solution.polynomial),
          solution.residual};
}

Matrix Interpolant::Evaluate(MatrixView points, const Context& context) const {
  const Setup& setup = *state_->setup;
  const Matrix inner = setup.sites.Transform(points);
  if (inner.rows() == 0) return {0, values().cols()};
  return Transposed(setup.local()
                        ? state_->Around(setup.neighbors()).Evaluate(context, inner)
                        : setup.solver.Evaluate(context, state_->solution, state_->merged, inner));
}

Matrix Interpolant::Gradient(MatrixView points, const Context& context) const {
  const Setup& setup = *state_->setup;
  const Matrix inner = setup.sites.Transform(points);
  Matrix gradients = setup.local()
                         ? state_->Around(setup.neighbors()).Gradient(context, inner)
                         : DifferentiateDirectly(context, setup.sites.system(), setup.sites.tail(),
                                                 state_->solution, inner);
  Scale(gradients.flat(), setup.sites.scale());
  return gradients;
}

Matrix Interpolant::LeaveOneOut(const Context& context) const {
  const Setup& setup = *state_->setup;
  const System& system = setup.sites.system();
  if (system.size() <= std::max<Index>(1, setup.sites.tail().count()))
    Fail<IllPosed>("there are too few sites to leave one out");
  if (!setup.local() && system.size() <= kMaxExactLeaveOneOut)
    return setup.sites.Spread(setup.solver.Dense(context).LeaveOneOut(state_->merged), false);
  const Index count = setup.local() ? setup.neighbors() : kLeaveOneOutNeighbors;
  return setup.sites.Spread(state_->Around(count).Evaluate(context, system.sites, true), false);
}

Interpolant Interpolant::WithValues(MatrixView values, const Context& context) const {
  return Interpolant(State::Solved(context, state_->setup, values));
}

Vector Interpolant::Distances(MatrixView points, const Context& context) const {
  const Setup& setup = *state_->setup;
  const Matrix inner = setup.sites.Transform(points);
  const NeighborIndex& index = setup.Nearest();
  Vector distances(points.rows());
  context.ParallelRanges(points.rows(), 2000, [&](Index first, Index count) {
    std::vector<Neighbor> found;
    for (Index i = first; i < first + count; ++i) {
      index.Find(inner.Row(i), 1, found);
      distances[i] = found.empty() ? kInfinity : std::sqrt(found[0].square) / setup.sites.scale();
    }
  });
  return distances;
}

double Interpolant::Reach() const {
  const Setup& setup = *state_->setup;
  return setup.reach.Get(setup).distance / setup.sites.scale();
}

}  // namespace rbfnet
