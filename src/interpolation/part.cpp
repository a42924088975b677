#include "interpolation/part.h"

#include "core/fail.h"
#include "interpolation/checks.h"
#include "interpolation/outliers.h"
#include "interpolation/trial.h"
#include "interpolation/tuning.h"

namespace rbfnet {
namespace {

constexpr Index kLargeSurvey = 50'000;

Matrix AfterAnisotropy(MatrixView positions, const InterpolationOptions& options) {
  return options.anisotropy.empty() ? Matrix(positions) : AfterMap(positions, options.anisotropy);
}

// Each site's factor on the smoothing.
Vector VariancesOf(const InterpolationOptions& options, Index sites) {
  Vector variances = options.smoothing.size() > 1 ? options.smoothing : Vector(sites, 1);
  if (options.errors.empty()) return variances;
  Vector positive = options.errors;
  std::erase(positive, 0);
  const double usual = positive.empty() ? 1 : Quantile(positive, 0.5);
  for (Index i = 0; i < sites; ++i)
    variances[i] *= Square(std::clamp(options.errors[i] / usual, 1e-4, 1e4));
  return variances;
}

// The rows that take part in a choice.
struct Selection {
  Selection(MatrixView all_positions, MatrixView all_values, std::span<const Index> outliers)
      : total(all_values.rows()), rows(Iota(total)) {
    std::erase_if(rows, [&](Index i) {
      return std::isnan(all_values(i, 0)) || std::ranges::binary_search(outliers, i);
    });
    positions = TakeRows(all_positions, rows);
    if (std::ssize(rows) < total) some_values = TakeRows(all_values, rows);
    values = some_values.empty() ? all_values.Rows(0, std::ssize(rows)) : some_values;
  }

  // As a surface takes them.
  InterpolationOptions Own(InterpolationOptions options) const {
    CheckCount(options, positions);
    if (options.smoothing.size() > 1 || !options.errors.empty())
      options.smoothing = Take(SmoothingOf(options, total), rows);
    return options;
  }

  Index total;
  std::vector<Index> rows;
  Matrix positions;
  Matrix some_values;  // Only if rows are left out.
  MatrixView values;
};

std::vector<InterpolationChoice> ChoicesFor(const Context& context, const Selection& kept,
                                            const InterpolationOptions& asked, Index tied) {
  InterpolationOptions shared = asked;
  if (asked.smoothing.size() > 1) shared.smoothing = {1};
  shared.errors = {};
  std::vector<InterpolationChoice> choices =
      Tuned(context, AfterAnisotropy(kept.positions, asked), kept.values,
            Take(VariancesOf(asked, kept.total), kept.rows), tied, shared);
  for (auto& [options, columns, outliers, errors] : choices) {
    if (!asked.auto_smoothing) options.smoothing = asked.smoothing;
    if (!asked.auto_anisotropy) options.anisotropy = asked.anisotropy;
    options.errors = asked.errors;
    // The last digits of a large solve cost most of its time, and lie far below the surface's
    // error.
    if (asked.auto_smoothing && errors && kept.values.rows() > kLargeSurvey &&
        kept.values.cols() == 1) {
      options.tolerance = std::max(
          options.tolerance, std::min(0.01 * errors->first / Yardstick(Matrix(kept.values).flat()),
                                      kWorstResidual / 3));
    }
    options.auto_epsilon = options.auto_smoothing = options.auto_kernel = options.auto_anisotropy =
        false;
    columns = kept.values.cols();
  }
  return choices;
}

// A few neighbours can bear a kernel that all the sites together cannot. It is then made sharper
// or smoother, if that is ours to choose, and else gives way to the next best.
Part Solve(const Context& context, const Selection& kept, std::vector<InterpolationChoice> choices,
           const InterpolationOptions& asked) {
  for (std::size_t n = 0, attempt = 0;; ++attempt) {
    InterpolationOptions& options = choices[n].options;
    const bool may_sharpen = asked.auto_epsilon && ScalingPower(options.kernel) == 0;
    const bool may_mend =
        (may_sharpen || asked.auto_smoothing) && attempt < (asked.auto_kernel ? 1U : 12U);
    const bool last = !may_mend && n + 1 == choices.size();
    try {
      InterpolationOptions own = kept.Own(options);
      own.auto_smoothing = asked.auto_smoothing;  // So that a refusal does not advise them.
      own.auto_epsilon = asked.auto_epsilon;
      Surface surface(context, AfterAnisotropy(kept.positions, options), kept.values, own,
                      kept.rows);
      if (last || surface.residual() <= options.tolerance * (asked.auto_smoothing ? 100 : 1))
        return {choices[n], kept.rows, std::move(surface)};
    } catch (const IllPosed&) {
      if (last) throw;
    }
    if (!may_mend) {
      ++n;
    } else if (asked.auto_smoothing) {
      options.smoothing[0] *= 30;
    } else {
      options.epsilon = 1.4 * options.epsilon.value_or(1);
    }
  }
}

}  // namespace

Vector SmoothingOf(const InterpolationOptions& options, Index sites) {
  Vector amounts = VariancesOf(options, sites);
  if (options.smoothing.size() == 1) Scale(amounts, options.smoothing[0]);
  return amounts;
}

// Bad points bend the choice of a model, and a better model shows more of them.
Part Part::Fit(const Context& context, MatrixView positions, MatrixView values,
               const InterpolationOptions& options, Index tied) {
  constexpr int kMostScreens = 3;
  const bool screens = options.auto_smoothing && values.cols() == 1;
  std::vector<Index> outliers;
  Selection kept(positions, values, outliers);
  if (kept.rows.empty()) Fail("a column has no values; leave it out");
  const auto set_aside = [&](std::span<const Index> among_kept) {
    for (const Index n : among_kept) outliers.push_back(kept.rows[n]);
    std::ranges::sort(outliers);
    if (!among_kept.empty()) kept = {positions, values, outliers};
    return !among_kept.empty();
  };
  if (screens) set_aside(MarkerRows(Matrix(kept.values).flat()));

  std::vector<InterpolationChoice> choices = {{options, values.cols()}};
  for (int screen = 0; options.chooses(); ++screen) {
    choices = ChoicesFor(context, kept, options, tied);
    if (!screens || screen == kMostScreens) break;
    InterpolationOptions local = kept.Own(choices[0].options);
    local.neighbors = 1;  // The sites then skip the order that only an iteration needs.
    const Index before = kept.values.rows();
    const double error = choices[0].held_out_errors.value_or(std::pair(0, 0)).first;
    const auto [rows, squares] = SpikeRows(
        context, Sites(context, AfterAnisotropy(kept.positions, local), local), kept.values);
    // Spikes that add little to the error have not bent the choice.
    if (!set_aside(rows) || squares < 0.05 * before * Square(error)) break;
  }
  for (InterpolationChoice& choice : choices) choice.outliers = outliers;
  return Solve(context, kept, std::move(choices), options);
}

Part Part::Restore(MatrixView positions, MatrixView values, const Interpolant::Solved& solved) {
  const InterpolationChoice& choice = solved.choice;
  const Selection kept(positions, values, choice.outliers);
  return {choice, kept.rows,
          Surface(AfterAnisotropy(kept.positions, choice.options), kept.values,
                  kept.Own(choice.options), solved)};
}

Matrix Part::Inner(MatrixView positions) const {
  return AfterAnisotropy(positions, choice.options);
}

}  // namespace rbfnet
