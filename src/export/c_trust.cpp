#include <ranges>

#include "core/format.h"
#include "core/numeric.h"
#include "export/c_text.h"
#include "model/seen.h"

namespace rbfnet {
namespace {

constexpr std::string_view kLeastSquare = R"(  @_real least = (@_real)INFINITY;
  for (int j = 0; j < (int)(sizeof landmarks / sizeof landmarks[0]); ++j) {
    @_real square = 0;
    for (int k = 0; k < $_ENCODED; ++k) {
      const @_real gap = (x[k] - landmarks[j][k]) * sharpness[0][k];
      square += gap * gap;
    }
    if (square < least) least = square;
  }
  return sqrt~(least);
}

)";

// The counterpart of Coverage::Remoteness.
std::string RemotenessFunction(CText c, std::string_view name, const Coverage& coverage) {
  Matrix sharpness(AsRow(coverage.landmarks.widths.Row(0)));
  for (double& value : sharpness.flat()) value = 1 / (value * coverage.radius);
  return Format("static inline @_real @_{}(const @_real *x) {{\n{}{}{}", name,
                c.Array("landmarks", coverage.landmarks.centers), c.Array("sharpness", sharpness),
                kLeastSquare);
}

std::string CoveredFunction(CText c, const Model& model) {
  const auto bound = [&](double value) {
    return std::abs(value) > (c.float32 ? 1e38 : 1e308)
               ? value < 0 ? "-(@_real)INFINITY" : "(@_real)INFINITY"
               : c.Number(value);
  };
  std::string text = "$_LINKAGE int @_covered(const @_real *inputs) {\n  @_real x[$_ENCODED];\n";
  for (const auto& [k, column] : std::views::enumerate(model.encoder().columns())) {
    const SeenValues seen = SeenValues::Of(column, model.summary().in_time);
    const std::string cell = Format("inputs[{}]", k);
    std::string test =
        Format("({0} >= {1} && {0} <= {2})", cell, bound(seen.low), bound(seen.high));
    for (const double extreme : seen.extremes) test += Format(" || {} == {}", cell, bound(extreme));
    text +=
        Format("  if (!({}{})) return 0;\n", seen.gaps ? Format("isnan({}) || ", cell) : "", test);
  }
  return text + Format("  @_encode(inputs, x);\n  return @_remoteness(x) <= 1{};\n}}\n\n",
                       model.profile().clumps ? " && @_clump_remoteness(x) <= 1" : "");
}

// The counterpart of Model::PredictInterval.
std::string IntervalFunction(CText c, const Model& model, const Intervals& intervals) {
  const Outputs& outputs = model.outputs();
  Matrix scaling(3, intervals.scores.cols());
  for (Index o = 0; o < scaling.cols(); ++o) {
    scaling(0, o) = outputs.Origin(o);
    scaling(1, o) = outputs.Unit(o);
    scaling(2, o) = outputs.NeverNegative(o) ? 1 : 0;
  }
  return Format(
      R"({0}$_LINKAGE void @_interval(const @_real *inputs, @_real level, @_real *lower, @_real *upper) {{
{1}{2}{3}{4}  const @_real rows = {5}, steps = {6}, rank = ceil~(level * (rows + 1));
  const int step = (int)fmin~(fmax~(ceil~(rank * steps / rows), 1), steps) - 1;
  @_real x[$_ENCODED + $_OUTPUTS], answers[$_OUTPUTS], sizes[$_OUTPUTS], remoteness;
  @_predict(inputs, answers);
  @_encode(inputs, x);
  for (int o = 0; o < $_OUTPUTS; ++o) x[$_ENCODED + o] = (answers[o] - origin[0][o]) / unit[0][o];
  @_error_size(x, sizes);
  remoteness = @_remoteness(x);
  for (int o = 0; o < $_OUTPUTS; ++o) {{
    @_real half = unit[0][o] * scores[step][o] * fmax~(sizes[o], {7}) * sqrt~({8} + remoteness * remoteness);
    if (!(rank <= rows)) half = (@_real)INFINITY;
    lower[o] = never_negative[0][o] > 0 ? fmax~(answers[o] - half, 0) : answers[o] - half;
    upper[o] = answers[o] + half;
  }}
}}

)",
      NetworkFunction(c, "error_size", intervals.size), c.Array("scores", intervals.scores),
      c.Array("origin", scaling.Rows(0, 1)), c.Array("unit", scaling.Rows(1, 1)),
      c.Array("never_negative", scaling.Rows(2, 1)), c.Number(intervals.rows),
      c.Number(intervals.scores.rows()), c.Number(Intervals::kSmallestSize),
      c.Number(Square(intervals.at_landmarks)));
}

}  // namespace

std::string TrustFunctions(CText c, const Model& model) {
  const Profile& profile = model.profile();
  return RemotenessFunction(c, "remoteness", profile.coverage) +
         (profile.clumps ? RemotenessFunction(c, "clump_remoteness", *profile.clumps) : "") +
         CoveredFunction(c, model) +
         (profile.intervals ? IntervalFunction(c, model, *profile.intervals) : "");
}

}  // namespace rbfnet
