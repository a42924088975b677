#include "rbfnet/fuzzy/explain.h"

#include "core/random.h"
#include "network/hidden_layer.h"
#include "rbfnet/fuzzy/rules.h"

namespace rbfnet {
namespace {

constexpr Index kWalks = 32;

struct Walk {
  Vector start;
  std::vector<Index> columns;
};

// A cluster's mean, with its commonest level of each category, so that it could be a row.
Vector TypicalRow(const InputMap& encoder, std::span<const double> landmark) {
  Vector row(landmark.begin(), landmark.end());
  for (Index k = 0; k < std::ssize(encoder.columns()); ++k) {
    const ColumnEncoding& column = encoder.columns()[k];
    const std::span<double> inputs = std::span(row).subspan(encoder.FirstInput(k), column.width());
    if (column.numeric() && column.flags_empty)
      inputs[column.wraps ? 0 : 1] = std::round(inputs[column.wraps ? 0 : 1]);
    if (column.numeric() || inputs.empty()) continue;
    const Index commonest = ArgMax(inputs);
    std::ranges::fill(inputs, 0.0);
    inputs[commonest] = 1;
    if (column.coded)
      inputs.back() =
          (commonest < column.indicators() ? commonest : std::ssize(column.levels)) / kCodeScale;
  }
  return row;
}

// Each order is walked both ways, which is exact for interactions of two columns.
std::vector<Walk> PlanWalks(const Model& model) {
  const Matrix& landmarks = model.profile().coverage.landmarks.centers;
  Random random(0);
  std::vector<Walk> walks;
  for (Index n = 0; n < kWalks / 2; ++n) {
    Walk walk{TypicalRow(model.encoder(), landmarks.Row(n % landmarks.rows())),
              Iota(std::ssize(model.encoder().columns()))};
    random.Shuffle(walk.columns);
    walks.push_back(walk);
    std::ranges::reverse(walk.columns);
    walks.push_back(std::move(walk));
  }
  return walks;
}

void AddWalk(const Model& model, const Walk& walk, MatrixView inputs, MutableView shares) {
  const InputMap& encoder = model.encoder();
  const Outputs& outputs = model.outputs();
  const Index width = model.network().outputs();
  Matrix points;
  for (Index i = 0; i < inputs.rows(); ++i) points.Append(AsRow(walk.start));
  Matrix before(inputs.rows(), width);
  Matrix after = before;
  const auto credit = [&](Index slot, bool with_shift) {
    encoder.Remix(points);
    model.network().Predict(points, after);
    if (!outputs.floors.empty()) outputs.ToScaledAnswers(after);
    for (Index i = 0; i < inputs.rows(); ++i) {
      for (Index o = 0; o < width; ++o) {
        shares(i, slot * width + o) += (outputs.scale[o] * (after(i, o) - before(i, o)) +
                                        (with_shift ? outputs.shift[o] : 0)) /
                                       kWalks;
      }
    }
    std::swap(before, after);
  };
  credit(std::ssize(walk.columns), true);
  for (const Index column : walk.columns) {
    const Index first = encoder.FirstInput(column);
    const Index count = encoder.columns()[column].width();
    Copy(inputs.Cols(first, count), points.Cols(first, count));
    credit(column, false);
  }
}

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

Matrix ExplainByInput(const Model& model, const Table& table, const Context& context) {
  const std::vector<Walk> walks = PlanWalks(model);
  const Index slots = std::ssize(model.encoder().columns()) + 1;
  return model.MapRows(context, table, slots * model.network().outputs(),
                       [&](MatrixView inputs, MutableView shares) {
                         for (const Walk& walk : walks) {
                           context.Poll();
                           AddWalk(model, walk, inputs, shares);
                         }
                       });
}

}  // namespace rbfnet
