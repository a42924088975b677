#include "core/fail.h"
#include "core/numeric.h"
#include "export/c_text.h"
#include "export/float32_error.h"
#include "export/identifiers.h"
#include "rbfnet/fuzzy/rules.h"
#include "rbfnet/io/export.h"

namespace rbfnet {
namespace {

constexpr std::string_view kPreamble = R"(/* A radial basis function network, written by rbfnet.
 *
 * Each function takes one number for each column below: a category as its code, a date as days
 * since 1970, and an empty cell as NAN. None allocates, or keeps any state.
 *
 *   @_predict   writes each target, or each class's probability.
 *   @_covered   returns 0 for a row that is far from the training data, and else 1.
 *   @_interval  for a regression, writes bounds that hold each target with probability
 *               `level`, such as 0.9.
 *
 * To include this file in several sources, define $_LINKAGE as static inline first. */
#ifndef $_RBFNET_H
#define $_RBFNET_H

#include <float.h>
#include <math.h>

#ifndef $_LINKAGE
#define $_LINKAGE
#endif

)";

constexpr std::string_view kNarrowDouble = R"(#if DBL_MANT_DIG < 53
#error "double is too narrow here; export with --float32"
#endif

)";

constexpr std::string_view kSoftmax = R"(  @_real total = outputs[0];
  for (int o = 1; o < $_OUTPUTS; ++o) {
    if (outputs[o] > total) total = outputs[o];
  }
  for (int o = 0; o < $_OUTPUTS; ++o) outputs[o] = exp~(outputs[o] - total);
)";

constexpr std::string_view kClip = R"(  @_real total;
  for (int o = 0; o < $_OUTPUTS; ++o) outputs[o] = outputs[o] > 0 ? outputs[o] : 0;
)";

constexpr std::string_view kShares = R"(  total = 0;
  for (int o = 0; o < $_OUTPUTS; ++o) total += outputs[o];
  for (int o = 0; o < $_OUTPUTS; ++o) outputs[o] = total > 0 ? outputs[o] / total : (@_real)1 / $_OUTPUTS;
)";

std::string StringList(const std::vector<std::string>& texts) {
  std::string list;
  for (const std::string& text : texts) list += (list.empty() ? "" : ", ") + StringLiteral(text);
  return "{" + list + "}";
}

std::string Definitions(CText c, const Model& model) {
  const Outputs& outputs = model.outputs();
  const Network& network = model.network();
  const InputMap& map = model.encoder();
  std::string text = Format(
      "typedef {} @_real;\n\n#define $_INPUTS {}\n#define $_OUTPUTS {}\n#define $_OUTPUT_NAMES {}\n"
      "#define $_ENCODED {}\n#define $_UNITS {}\n",
      c.float32 ? "float" : "double", map.columns().size(), network.outputs(),
      StringList(outputs.classifies() ? outputs.labels : outputs.names), network.inputs(),
      network.units().count());
  if (network.spikes().count() > 0)
    text += Format("#define $_SPIKES {}\n", network.spikes().count());
  for (Index k = 0; k < std::ssize(map.columns()); ++k) {
    const ColumnEncoding& column = map.columns()[k];
    const std::string name = ColumnMacro(map, k);
    text +=
        Format("\n#define {0} {1}\n#define {0}_NAME {2}\n", name, k, StringLiteral(column.name));
    if (column.numeric())
      text += Format("#define {0}_MIN ({1})\n#define {0}_MAX ({2})\n", name, c.Number(column.low),
                     c.Number(column.high));
    if (!column.levels.empty())
      text += Format("#define {}_LEVELS {}\n", name, StringList(column.levels));
    for (Index n = 0; n < std::ssize(column.levels); ++n)
      text += Format("#define {} {}\n", LevelMacro(map, k, n), n);
  }
  return text + "\n";
}

// All of a network but its gated units.
Network WithoutGates(const Network& network) {
  if (!network.units().gated()) return network;
  Weights weights = network.weights();
  weights.constants = Matrix(1, network.outputs());
  return {{Matrix(1, network.inputs()), Geometry::Uniform(1, network.inputs(), kInfinity)},
          std::move(weights),
          network.spikes()};
}

std::string PredictFunction(CText c, const Model& model) {
  const Outputs& outputs = model.outputs();
  const Network& network = model.network();
  const bool gated = network.units().gated();
  const bool only_rules =
      gated && network.weights().linear.empty() && network.spikes().count() == 0;
  std::string text = (gated ? RulesFunction(c, model) : "") +
                     (only_rules ? "" : NetworkFunction(c, "network", WithoutGates(network))) +
                     "$_LINKAGE void @_predict(const @_real *inputs, @_real *outputs) {\n";
  if (only_rules) {
    const Vector start = RulesOf(model)[0].constants;
    for (Index o = 0; o < network.outputs(); ++o)
      text += Format("  outputs[{}] = {};\n", o, c.Number(start[o]));
  } else {
    text += "  @_real x[$_ENCODED];\n  @_encode(inputs, x);\n  @_network(x, outputs);\n";
    for (Index o = 0; o < network.outputs() && !outputs.classifies(); ++o)
      text += Format("  outputs[{0}] = {1} + {2} * outputs[{0}];\n", o, c.Number(outputs.shift[o]),
                     c.Number(outputs.scale[o]));
  }
  if (gated) text += "  @_add_rules(inputs, outputs);\n";
  if (outputs.classifies())
    return Format("{}{}{}}}\n\n", text, outputs.link == Link::kSoftmax ? kSoftmax : kClip, kShares);
  for (Index o = 0; o < network.outputs(); ++o) {
    if (outputs.link == Link::kLog) text += Format("  outputs[{0}] = exp~(outputs[{0}]);\n", o);
    if (!outputs.floors.empty() && outputs.NeverNegative(o))
      text +=
          Format("  outputs[{0}] = fmax~(outputs[{0}], {1});\n", o, c.Number(outputs.floors[o]));
  }
  return text + "}\n\n";
}

std::string Template(CText c, const Model& model) {
  return Format("{}{}{}{}{}{}#endif\n", kPreamble, c.float32 ? "" : kNarrowDouble,
                Definitions(c, model), EncodeFunction(c, model.encoder()),
                PredictFunction(c, model), TrustFunctions(c, model));
}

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
  std::string text;
  for (const char c : Template({float32}, model)) {
    text += c == '@'   ? prefix
            : c == '$' ? capitals
            : c == '~' ? std::string(float32 ? "f" : "")
                       : std::string(1, c);
  }
  return text;
}

}  // namespace rbfnet
