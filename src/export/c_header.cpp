
#include <numbers>

#include "basis/facts.h"
#include "core/fail.h"
#include "core/numeric.h"
#include "export/float32_error.h"
#include "export/identifiers.h"
#include "rbfnet/io/export.h"

namespace rbfnet {
namespace {

// In the templates, @ is the model's name, $ is that in capitals, and ~ is the suffix of float
// functions.
constexpr std::string_view kPreamble = R"(/* A radial basis function network, written by rbfnet.
 *
 * @_predict takes one number for each column below: a category as its code, a date as days
 * since 1970, and an empty cell as NAN. It writes each target, or each class's probability.
 * To include this file in several sources, define $_LINKAGE as static inline first. */
#ifndef $_RBFNET_H
#define $_RBFNET_H

#include <float.h>
#include <math.h>

#ifndef $_LINKAGE
#define $_LINKAGE
#endif

)";

constexpr std::string_view kDistances = R"(  for (j = 0; j < $_UNITS; ++j) r2[j] = 0;
  for (k = 0; k < $_ENCODED; ++k) {
    for (j = 0; j < $_UNITS; ++j) {
      const @_real gap = (x[k] - centers[k][j]) * sharpness[k][j];
      r2[j] += gap * gap;
    }
  }
  for (j = 0; j < $_UNITS; ++j) {
    if (!(r2[j] < farthest)) r2[j] = farthest;
  }
)";

// Normalized units are measured against the nearest one, or a far row would give 0 / 0.
constexpr std::string_view kNearest = R"(  for (nearest = r2[0], j = 1; j < $_UNITS; ++j) {
    if (r2[j] < nearest) nearest = r2[j];
  }
)";

// It bends x[k] along the array called warp, whose rows are the knots and their values.
constexpr std::string_view kBend =
    R"(    for (j = 1; j < (int)(sizeof warp[0] / sizeof warp[0][0]) - 1 && x[k] >= warp[0][j];) ++j;
    x[k] = warp[1][j - 1] + (warp[1][j] - warp[1][j - 1]) * ((x[k] - warp[0][j - 1]) / (warp[0][j] - warp[0][j - 1]));
)";

constexpr std::string_view kSpikes = R"(  for (j = 0; j < $_SPIKES; ++j) {
    const int count = (int)(sizeof spike_centers / sizeof spike_centers[0]), scale = j / count;
    @_real distance = 0, g;
    for (k = 0; k < $_ENCODED; ++k) {
      const @_real gap = fabs~(x[k] - spike_centers[j % count][k]);
      distance += spike_rates[scale][k] * (spike_coded[0][k] > 0 && gap > 0 ? 1 : gap);
    }
    g = spike_heights[0][scale] * exp~(-distance);
    for (o = 0; o < $_OUTPUTS; ++o) outputs[o] += g * spike_weights[j % count][o];
  }
)";

constexpr std::string_view kSoftmax = R"(  for (total = outputs[0], o = 1; o < $_OUTPUTS; ++o) {
    if (outputs[o] > total) total = outputs[o];
  }
  for (o = 0; o < $_OUTPUTS; ++o) outputs[o] = exp~(outputs[o] - total);
)";

constexpr std::string_view kClip =
    R"(  for (o = 0; o < $_OUTPUTS; ++o) outputs[o] = outputs[o] > 0 ? outputs[o] : 0;
)";

constexpr std::string_view kShares =
    R"(  for (total = 0, o = 0; o < $_OUTPUTS; ++o) total += outputs[o];
  for (o = 0; o < $_OUTPUTS; ++o) outputs[o] = total > 0 ? outputs[o] / total : (@_real)1 / $_OUTPUTS;
)";

// All but letters, digits and plain punctuation is escaped, so that it cannot end the string or
// form a trigraph.
std::string StringLiteral(std::string_view text) {
  std::string literal = "\"";
  for (const char c : text) {
    const bool plain = !Slug({&c, 1}).empty() || std::string_view(" _-+.,:=()%").contains(c);
    literal += plain ? std::string(1, c) : Format("\\{:03o}", static_cast<unsigned char>(c));
  }
  return literal + '"';
}

std::string StringList(const std::vector<std::string>& texts) {
  std::string list;
  for (const std::string& text : texts) list += (list.empty() ? "" : ", ") + StringLiteral(text);
  return "{" + list + "}";
}

class HeaderWriter {
 public:
  HeaderWriter(const Model& model, bool float32)
      : model_(model), network_(model.network()), float32_(float32) {}

  std::string Text() const {
    const char* const real = float32_ ? "float" : "double";
    const char* const guard = float32_ ? ""
                                       : "#if DBL_MANT_DIG < 53\n#error \"double is too narrow "
                                         "here; export with --float32\"\n#endif\n\n";
    return Format(
        "{0}{1}typedef {2} @_real;\n\n{3}\n$_LINKAGE void @_predict(const {2} *inputs, {2} "
        "*outputs) {{\n{4}\n{5}\n{6}}}\n\n#endif\n",
        kPreamble, guard, real, Definitions(), Arrays(), Encoding(), Evaluation());
  }

 private:
  bool spiked() const { return network_.spikes().count() > 0; }

  std::string Number(double value) const {
    if (float32_ && std::abs(value) > std::numeric_limits<float>::max())
      Fail("the model holds {:.3g}, which float32 cannot; export in float64", value);
    std::string text = float32_ ? Format("{}", static_cast<float>(value)) : NumberText(value);
    // C++ refuses to narrow a large integer in a list of floats.
    if (!text.contains('.') && !text.contains('e')) text += ".0";
    return float32_ ? text + "f" : text;
  }

  // phi, with the suffix mark after the name of each function.
  std::string Formula() const {
    std::string text;
    for (const char c : FactsOf(network_.units().basis).formula) {
      if (c == '(' && !text.empty() && text.back() >= 'a' && text.back() <= 'z') text += '~';
      text += c;
    }
    const std::size_t tiny = text.find("tiny");
    return tiny == std::string::npos ? text : text.replace(tiny, 4, Number(1e-30));
  }

  std::string Array(std::string_view name, MatrixView values) const {
    if (values.empty()) return "";
    std::string text =
        Format("  static const @_real {}[{}][{}] = {{", name, values.rows(), values.cols());
    for (Index i = 0; i < values.rows(); ++i) {
      for (Index k = 0; k < values.cols(); ++k)
        text += (k == 0 ? "\n    {" : k % 4 == 0 ? ",\n     " : ", ") + Number(values(i, k));
      text += "},";
    }
    return text + "\n  };\n";
  }

  std::string Definitions() const {
    const Outputs& outputs = model_.outputs();
    const std::vector<ColumnEncoding>& columns = model_.encoder().columns();
    std::string text = Format(
        "#define $_INPUTS {}\n#define $_OUTPUTS {}\n#define $_OUTPUT_NAMES {}\n#define $_ENCODED "
        "{}\n#define $_UNITS {}\n",
        columns.size(), network_.outputs(),
        StringList(outputs.classifies() ? outputs.labels : outputs.names), network_.inputs(),
        network_.units().count());
    if (spiked()) text += Format("#define $_SPIKES {}\n", network_.spikes().count());
    for (Index k = 0; k < std::ssize(columns); ++k) {
      const ColumnEncoding& column = columns[k];
      const std::string name = Numbered("$_X", k, column.name);
      text +=
          Format("\n#define {0} {1}\n#define {0}_NAME {2}\n", name, k, StringLiteral(column.name));
      if (column.numeric())
        text += Format("#define {0}_MIN ({1})\n#define {0}_MAX ({2})\n", name, Number(column.low),
                       Number(column.high));
      if (!column.levels.empty())
        text += Format("#define {}_LEVELS {}\n", name, StringList(column.levels));
      for (Index n = 0; n < std::ssize(column.levels); ++n)
        text += Format("#define {} {}\n", Numbered(name + "_", n, column.levels[n]), n);
    }
    return text;
  }

  std::string SpikeArrays() const {
    const auto& [shape, centers, weights] = network_.spikes();
    Matrix coded(spiked() ? 1 : 0, network_.inputs());
    for (const Index k : shape.coded) coded(0, k) = 1;
    return Array("spike_centers", centers) + Array("spike_rates", shape.rates) +
           Array("spike_heights", AsRow(shape.heights)) + Array("spike_coded", coded) +
           Array("spike_weights", weights);
  }

  std::string Arrays() const {
    const Weights& weights = network_.weights();
    Matrix sharpness = Transposed(network_.units().widths);
    for (double& value : sharpness.flat()) value = 1 / value;
    return Array("centers", Transposed(network_.units().centers)) + Array("sharpness", sharpness) +
           Array("weights", weights.constants) + Array("slopes", weights.slopes) +
           Array("linear", weights.linear) + SpikeArrays() +
           Array("mixes", model_.encoder().mixes()) +
           Format("  const @_real farthest = {};\n", float32_ ? "1e14f" : "1e100") +
           "  @_real x[$_ENCODED], r2[$_UNITS], nearest = 0, total = 0;\n  int j, k, o;\n";
  }

  std::string EncodedValue(Index k, const ColumnEncoding& column, const std::string& cell) const {
    if (float32_ && column.scale < 1e-30)
      Fail("a column's values are too small for float32; export in float64");
    const auto& [knots, values] = column.warp;
    std::string value = Format("isnan({0}) ? {1} : {0}", cell, Number(column.fill));
    if (!knots.empty())
      value =
          Format("fmin~(fmax~({}, {}), {})", value, Number(knots.front()), Number(knots.back()));
    const auto scaled = [&](const std::string& what) {
      return Format("  x[{}] = (({}) - {}) / {};\n", k, what, Number(column.shift),
                    Number(column.scale));
    };
    if (!column.warp.bends()) return scaled(value);
    Matrix warp(AsRow(knots));
    warp.Append(AsRow(values));
    return Format("  {{\n  {}    k = {};\n    x[k] = {};\n{}  }}\n{}", Array("warp", warp), k,
                  value, kBend, scaled("x[k]"));
  }

  std::string EncodedInput(Index k) const {
    using enum InputMap::Input::Role;
    const auto [role, position, level] = model_.encoder().inputs()[k];
    const ColumnEncoding& column = model_.encoder().columns()[position];
    const std::string cell = Format("inputs[{}]", position);
    if (role == kValue) return EncodedValue(k, column, cell);
    std::string value = Format("(isnan({0}) ? {1} : {0})", cell,
                               Number(column.coded ? column.levels.size() : column.fill));
    if (role == kCosine || role == kSine) {
      const double period = column.periods[level];
      value = Format("{}~({} * fmod~({}, {}))", role == kSine ? "sin" : "cos",
                     Number(2 * std::numbers::pi / period), value, Number(period));
    }
    return Format("  x[{}] = {};\n", k,
                  role == kLevel ? Format("{} == {}", cell, level)
                  : role == kEmptyFlag
                      ? Format("isnan({}) != 0", cell)
                      : Format("{} / {}", value, Number(model_.encoder().scales()[k])));
  }

  std::string Encoding() const {
    std::string text;
    const InputMap& map = model_.encoder();
    for (Index k = 0; k < map.own_width(); ++k) text += EncodedInput(k);
    for (Index m = 0; m < map.mixes().rows(); ++m)
      text += Format("  for (x[{0}] = 0, k = 0; k < {1}; ++k) x[{0}] += mixes[{2}][k] * x[k];\n",
                     map.own_width() + m, map.own_width(), m);
    return text;
  }

  std::string Evaluation() const {
    const Weights& weights = network_.weights();
    const Outputs& outputs = model_.outputs();
    const bool normalize = network_.units().normalize;
    const auto sloped = [](bool present, std::string_view indent, std::string_view slope) {
      return present ? Format("{}for (k = 0; k < $_ENCODED; ++k) y += {} * x[k];\n", indent, slope)
                     : "";
    };
    std::string text = Format(
        "{}{}  for (o = 0; o < $_OUTPUTS; ++o) outputs[o] = 0;\n"
        "  for (j = 0; j < $_UNITS; ++j) {{\n"
        "    const @_real s = r2[j], g = {};\n"
        "    total += g;\n"
        "    for (o = 0; o < $_OUTPUTS; ++o) {{\n"
        "      @_real y = weights[j][o];\n{}"
        "      outputs[o] += g * y;\n"
        "    }}\n  }}\n"
        "  for (o = 0; o < $_OUTPUTS; ++o) {{\n"
        "    @_real y = outputs[o]{};\n{}"
        "    outputs[o] = y;\n  }}\n  (void)nearest, (void)total;\n",
        kDistances, normalize ? kNearest : "", Formula(),
        sloped(!weights.slopes.empty(), "      ", "slopes[j][o * $_ENCODED + k]"),
        normalize ? " / total" : "", sloped(!weights.linear.empty(), "    ", "linear[o][k]"));
    if (spiked()) text += kSpikes;
    for (Index o = 0; o < network_.outputs(); ++o) {
      const std::string sum = Format("outputs[{}] + {}", o, Number(weights.intercept[o]));
      text += Format("  outputs[{}] = {};\n", o,
                     outputs.classifies() ? sum
                                          : Format("{} + {} * ({})", Number(outputs.shift[o]),
                                                   Number(outputs.scale[o]), sum));
      if (outputs.link == Link::kLog) text += Format("  outputs[{0}] = exp~(outputs[{0}]);\n", o);
      if (!outputs.floors.empty() && outputs.NeverNegative(o))
        text +=
            Format("  outputs[{0}] = fmax~(outputs[{0}], {1});\n", o, Number(outputs.floors[o]));
    }
    return outputs.classifies()
               ? Format("{}{}{}", text, outputs.link == Link::kSoftmax ? kSoftmax : kClip, kShares)
               : text;
  }

  const Model& model_;
  const Network& network_;
  bool float32_;
};

}  // namespace

std::string ToCHeader(const Model& model, std::string_view name, bool float32) {
  if (const double error = float32 ? Float32Error(model) : 0; !(error <= 1e-3)) {
    Fail(
        "in float32 this model could be off by {:.2g} standard deviations, since it has large "
        "weights that cancel or columns with large "
        "offsets; export in float64, or refit with fewer units, a larger alpha or the offsets "
        "removed",
        error);
  }
  std::string prefix = Slug(name);
  if (prefix.empty() || prefix[0] <= '9') prefix.insert(0, prefix.empty() ? "model" : "model_");
  std::string capitals = prefix;
  for (char& c : capitals) c = c >= 'a' ? static_cast<char>(c - 'a' + 'A') : c;
  // The user's text holds none of the three marks, since they are escaped or left out of it.
  std::string text;
  for (const char c : HeaderWriter(model, float32).Text()) {
    text += c == '@'   ? prefix
            : c == '$' ? capitals
            : c == '~' ? std::string(float32 ? "f" : "")
                       : std::string(1, c);
  }
  return text;
}

}  // namespace rbfnet
