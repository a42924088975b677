#include "basis/facts.h"
#include "export/c_text.h"

namespace rbfnet {
namespace {

constexpr std::string_view kDistances = R"(  for (j = 0; j < n_units; ++j) r2[j] = 0;
  for (k = 0; k < n_inputs; ++k) {
    for (j = 0; j < n_units; ++j) {
      const @_real gap = (x[k] - centers[k][j]) * sharpness[k][j];
      r2[j] += gap * gap;
    }
  }
  for (j = 0; j < n_units; ++j) {
    if (!(r2[j] < farthest)) r2[j] = farthest;
  }
)";

// Normalized units are measured against the nearest one, or a far row would give 0 / 0.
constexpr std::string_view kNearest = R"(  for (nearest = r2[0], j = 1; j < n_units; ++j) {
    if (r2[j] < nearest) nearest = r2[j];
  }
)";

constexpr std::string_view kSpikes = R"(  for (j = 0; j < $_SPIKES; ++j) {
    const int count = (int)(sizeof spike_centers / sizeof spike_centers[0]), scale = j / count;
    @_real distance = 0, g;
    for (k = 0; k < n_inputs; ++k) {
      const @_real gap = fabs~(x[k] - spike_centers[j % count][k]);
      distance += spike_rates[scale][k] * (spike_coded[0][k] > 0 && gap > 0 ? 1 : gap);
    }
    g = spike_heights[0][scale] * exp~(-distance);
    for (o = 0; o < n_outputs; ++o) outputs[o] += g * spike_weights[j % count][o];
  }
)";

// phi, with the suffix mark after the name of each function.
std::string Formula(CText c, Basis basis) {
  std::string text;
  for (const char letter : FactsOf(basis).formula) {
    if (letter == '(' && !text.empty() && text.back() >= 'a' && text.back() <= 'z') text += '~';
    text += letter;
  }
  const std::size_t tiny = text.find("tiny");
  return tiny == std::string::npos ? text : text.replace(tiny, 4, c.Number(1e-30));
}

std::string Arrays(CText c, const Network& network) {
  const Weights& weights = network.weights();
  Matrix sharpness = Transposed(network.units().widths);
  for (double& value : sharpness.flat()) value = 1 / value;
  const auto& [shape, centers, spike_weights] = network.spikes();
  Matrix coded(centers.empty() ? 0 : 1, network.inputs());
  for (const Index k : shape.coded) coded(0, k) = 1;
  return c.Array("centers", Transposed(network.units().centers)) + c.Array("sharpness", sharpness) +
         c.Array("weights", weights.constants) + c.Array("slopes", weights.slopes) +
         c.Array("linear", weights.linear) + c.Array("intercept", AsRow(weights.intercept)) +
         c.Array("spike_centers", centers) + c.Array("spike_rates", shape.rates) +
         c.Array("spike_heights", AsRow(shape.heights)) + c.Array("spike_coded", coded) +
         c.Array("spike_weights", spike_weights);
}

}  // namespace

std::string NetworkFunction(CText c, std::string_view name, const Network& network) {
  const Weights& weights = network.weights();
  const bool normalize = network.units().normalize;
  const auto sloped = [](bool present, std::string_view indent, std::string_view slope) {
    return present ? Format("{}for (k = 0; k < n_inputs; ++k) y += {} * x[k];\n", indent, slope)
                   : "";
  };
  return Format(
      "static inline void @_{}(const @_real *x, @_real *outputs) {{\n"
      "  enum {{ n_inputs = {}, n_units = {}, n_outputs = {} }};\n{}"
      "  const @_real farthest = {};\n"
      "  @_real r2[n_units], nearest = 0, total = 0;\n  int j, k, o;\n\n"
      "{}{}  for (o = 0; o < n_outputs; ++o) outputs[o] = 0;\n"
      "  for (j = 0; j < n_units; ++j) {{\n"
      "    const @_real s = r2[j], g = {};\n"
      "    total += g;\n"
      "    for (o = 0; o < n_outputs; ++o) {{\n"
      "      @_real y = weights[j][o];\n{}"
      "      outputs[o] += g * y;\n"
      "    }}\n  }}\n"
      "  for (o = 0; o < n_outputs; ++o) {{\n"
      "    @_real y = intercept[0][o] + outputs[o]{};\n{}"
      "    outputs[o] = y;\n  }}\n{}  (void)nearest, (void)total;\n}}\n\n",
      name, network.inputs(), network.units().count(), network.outputs(), Arrays(c, network),
      c.float32 ? "1e14f" : "1e100", kDistances, normalize ? kNearest : "",
      Formula(c, network.units().basis),
      sloped(!weights.slopes.empty(), "      ", "slopes[j][o * n_inputs + k]"),
      normalize ? " / total" : "", sloped(!weights.linear.empty(), "    ", "linear[o][k]"),
      network.spikes().count() > 0 ? kSpikes : "");
}

}  // namespace rbfnet
