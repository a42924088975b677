#include "core/numeric.h"
#include "rbfnet/fuzzy/explain.h"
#include "rbfnet/fuzzy/rules.h"

namespace rbfnet {
namespace {

// What a floor adds goes to the first rule.
void LiftToFloors(std::span<const double> floors, std::span<double> shares) {
  for (std::size_t o = 0; o < floors.size(); ++o) {
    double total = 0;
    for (std::size_t n = o; n < shares.size(); n += floors.size()) total += shares[n];
    shares[o] += std::max(floors[o] - total, 0.0);
  }
}

}  // namespace

Matrix ExplainByRule(const Model& model, const Table& table, const Context& context) {
  const std::vector<Rule> rules = PartsOf(model);
  const InputMap& encoder = model.encoder();
  const Index outputs = model.network().outputs();
  return model.MapRows(
      context, table, std::ssize(rules) * outputs, [&](MatrixView inputs, MutableView shares) {
        Matrix activations(inputs.rows(), model.network().unit_count());
        model.network().Activations(inputs, activations);
        Vector point(encoder.width());
        for (Index i = 0; i < inputs.rows(); ++i) {
          for (Index k = 0; k < encoder.width(); ++k)
            point[k] = encoder.shifts()[k] + encoder.scales()[k] * inputs(i, k);
          double* share = shares.Row(i).data();
          for (const Rule& rule : rules) {
            const double firing = rule.unit ? activations(i, *rule.unit) : 1;
            for (Index o = 0; o < outputs; ++o)
              *share++ = firing * (rule.constants[o] + Dot(rule.slopes.Row(o), point));
          }
          LiftToFloors(model.outputs().floors, shares.Row(i));
        }
      });
}

}  // namespace rbfnet
