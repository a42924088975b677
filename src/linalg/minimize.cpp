#include "linalg/minimize.h"

#include <lbfgs.h>

#include <exception>

#include "core/numeric.h"

namespace rbfnet::linalg {
namespace {

struct Search {
  const Objective* objective;
  const std::function<bool()>* should_stop;
  double min_gain;
  Vector best;
  double best_value = kInfinity;
  Vector values = {};
  std::exception_ptr failure = {};  // No exception may cross the C library.
};

double Evaluate(void* instance, const double* point, double* gradient, int size, double /*step*/) {
  Search& search = *static_cast<Search*>(instance);
  double value = kInfinity;
  try {
    if (!search.failure)
      value = (*search.objective)(std::span(point, size), std::span(gradient, size));
  } catch (...) {
    search.failure = std::current_exception();
  }
  if (!std::isfinite(value) || !AllFinite({gradient, 1, size})) {
    std::fill_n(gradient, size, 0.0);
    return std::numeric_limits<double>::max();
  }
  if (value < search.best_value) {
    search.best_value = value;
    std::copy_n(point, size, search.best.begin());
  }
  return value;
}

int AfterStep(void* instance, const double* /*point*/, const double* /*gradient*/, double value,
              double /*point_norm*/, double /*gradient_norm*/, double /*step*/, int /*size*/,
              int /*iteration*/, int /*evaluations*/) {
  constexpr std::size_t kWindow = 5;
  Search& search = *static_cast<Search*>(instance);
  Vector& values = search.values;
  values.push_back(value);
  const bool stalled =
      values.size() > kWindow && values[values.size() - 1 - kWindow] - value < search.min_gain;
  return static_cast<int>(stalled || search.failure ||
                          (*search.should_stop && (*search.should_stop)()));
}

}  // namespace

Vector Minimize(const Objective& objective, Vector start, int max_steps, double min_gain,
                const std::function<bool()>& should_stop) {
  if (max_steps == 0) return start;
  Search search{&objective, &should_stop, min_gain, start};
  lbfgs_parameter_t parameters;
  lbfgs_parameter_init(&parameters);
  parameters.m = 20;
  parameters.epsilon = 1e-10;
  parameters.max_iterations = max_steps;
  parameters.max_linesearch = 12;
  parameters.linesearch = LBFGS_LINESEARCH_BACKTRACKING_WOLFE;
  lbfgs(static_cast<int>(start.size()), start.data(), nullptr, Evaluate, AfterStep, &search,
        &parameters);
  if (search.failure) std::rethrow_exception(search.failure);
  return search.best;
}

}  // namespace rbfnet::linalg
