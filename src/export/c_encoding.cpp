#include <numbers>

#include "core/fail.h"
#include "export/c_text.h"

namespace rbfnet {
namespace {

// It bends x[k] along the array called warp, whose rows are the knots and their values.
constexpr std::string_view kBend =
    R"(    for (j = 1; j < (int)(sizeof warp[0] / sizeof warp[0][0]) - 1 && x[k] >= warp[0][j];) ++j;
    x[k] = warp[1][j - 1] + (warp[1][j] - warp[1][j - 1]) * ((x[k] - warp[0][j - 1]) / (warp[0][j] - warp[0][j - 1]));
)";

std::string EncodedValue(CText c, Index k, const ColumnEncoding& column, const std::string& cell) {
  if (c.float32 && column.scale < 1e-30)
    Fail("a column's values are too small for float32; export in float64");
  const auto& [knots, values] = column.warp;
  std::string value = Format("isnan({0}) ? {1} : {0}", cell, c.Number(column.fill));
  if (!knots.empty())
    value =
        Format("fmin~(fmax~({}, {}), {})", value, c.Number(knots.front()), c.Number(knots.back()));
  const auto scaled = [&](const std::string& what) {
    return Format("  x[{}] = (({}) - {}) / {};\n", k, what, c.Number(column.shift),
                  c.Number(column.scale));
  };
  if (!column.warp.bends()) return scaled(value);
  Matrix warp(AsRow(knots));
  warp.Append(AsRow(values));
  return Format("  {{\n  {}    int j, k = {};\n    x[k] = {};\n{}  {}  }}\n", c.Array("warp", warp),
                k, value, kBend, scaled("x[k]"));
}

std::string EncodedInput(CText c, const InputMap& map, Index k) {
  using enum InputMap::Input::Role;
  const auto [role, position, level] = map.inputs()[k];
  const ColumnEncoding& column = map.columns()[position];
  const std::string cell = Format("inputs[{}]", position);
  if (role == kValue) return EncodedValue(c, k, column, cell);
  std::string value = Format("(isnan({0}) ? {1} : {0})", cell,
                             c.Number(column.coded ? column.levels.size() : column.fill));
  if (role == kCosine || role == kSine) {
    const double period = column.periods[level];
    value = Format("{}~({} * fmod~({}, {}))", role == kSine ? "sin" : "cos",
                   c.Number(2 * std::numbers::pi / period), value, c.Number(period));
  }
  return Format("  x[{}] = {};\n", k,
                role == kLevel       ? Format("{} == {}", cell, level)
                : role == kEmptyFlag ? Format("isnan({}) != 0", cell)
                                     : Format("{} / {}", value, c.Number(map.scales()[k])));
}

}  // namespace

std::string EncodeFunction(CText c, const InputMap& map) {
  std::string text = "static inline void @_encode(const @_real *inputs, @_real *x) {\n" +
                     c.Array("mixes", map.mixes());
  for (Index k = 0; k < map.own_width(); ++k) text += EncodedInput(c, map, k);
  for (Index m = 0; m < map.mixes().rows(); ++m)
    text +=
        Format("  x[{0}] = 0;\n  for (int k = 0; k < {1}; ++k) x[{0}] += mixes[{2}][k] * x[k];\n",
               map.own_width() + m, map.own_width(), m);
  return text + "}\n\n";
}

}  // namespace rbfnet
