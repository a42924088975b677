#include <ranges>

#include "core/fail.h"
#include "core/numeric.h"
#include "fuzzy/shapley.h"
#include "rbfnet/fuzzy/explain.h"
#include "rbfnet/network/clause.h"

namespace rbfnet {
namespace {

constexpr Index kExplainedRows = 32;  // Enough to pay for the background's memberships.

// For a model that kept no rows: each cluster's mean, with its commonest level of each category.
Background TypicalRows(const InputMap& map, Matrix rows) {
  for (Index k = 0; k < std::ssize(map.columns()); ++k) {
    const ColumnEncoding& column = map.columns()[k];
    for (Index i = 0; i < rows.rows(); ++i) {
      const std::span<double> inputs = rows.Row(i).subspan(map.FirstInput(k), column.width());
      const Index flag = column.has_value() ? 1 : 0;
      if (column.numeric() && column.flags_empty) inputs[flag] = std::round(inputs[flag]);
      if (column.numeric() || inputs.empty()) continue;
      const Index commonest = ArgMax(inputs);
      std::ranges::fill(inputs, 0.0);
      inputs[commonest] = 1;
      if (column.coded)
        inputs.back() =
            (commonest < column.indicators() ? commonest : std::ssize(column.levels)) / kCodeScale;
    }
  }
  map.Remix(rows);
  Vector weights(rows.rows(), 1.0 / rows.rows());
  return {std::move(rows), std::move(weights)};
}

// Shapley values add up over the terms of a sum. So the terms that are products take the exact
// formula, and only the rest, if there is any, is explained by trying coalitions.
class Explainer {
 public:
  Explainer(const Model& model, const Background& background, const Context& context)
      : model_(model), background_(background), context_(context) {
    const Units& units = network_.units();
    const bool tilted = std::ranges::any_of(units.gates | std::views::join,
                                            [&](const Gate& gate) { return IsTilted(map_, gate); });
    if (!map_.mixes().empty() || !model.outputs().floors.empty()) {
      rest_ = network_;
    } else if (tilted || units.basis != Basis::kGaussian || units.normalize ||
               !network_.weights().slopes.empty()) {
      rest_ = Network(units, network_.weights());
      products_ = Iota(network_.spikes().count(), units.count());
    } else {
      products_ = Iota(network_.unit_count());
    }
    Matrix values = network_.Predict(context, background.inputs);
    Floor(values);
    for (Index b = 0; b < values.rows(); ++b) {
      AddScaled(background.weights[b], values.Row(b), baseline_);
      AddScaled(background.weights[b], background.inputs.Row(b), mean_inputs_);
    }
  }

  Matrix Explain(const Table& table) const {
    const Index width = (std::ssize(map_.columns()) + 1) * network_.outputs();
    const Table aligned = map_.Align(context_, table);
    context_.RequireMemory(8.0 * table.rows * width, "the result", "pass fewer rows at a time");
    Matrix shares(table.rows, width);
    context_.ParallelFor(CeilDiv(table.rows, kExplainedRows), [&](Index block) {
      const Index first = block * kExplainedRows;
      const Index count = std::min(kExplainedRows, table.rows - first);
      Split(map_.Encode(GatherRows(aligned, Iota(count, first))), shares.Rows(first, count));
    });
    return shares;
  }

 private:
  void Floor(MutableView values) const {
    if (!model_.outputs().floors.empty()) model_.outputs().ToScaledAnswers(values);
  }

  void AddLinearShares(MatrixView inputs, MutableView shares) const {
    const Matrix& linear = network_.weights().linear;
    for (Index i = 0; i < inputs.rows(); ++i) {
      for (Index k = 0; k < linear.cols(); ++k) {
        for (Index o = 0; o < linear.rows(); ++o)
          shares(i, map_.inputs()[k].column * linear.rows() + o) +=
              linear(o, k) * (inputs(i, k) - mean_inputs_[k]);
      }
    }
  }

  void Split(MatrixView inputs, MutableView result) const {
    const Index outputs = network_.outputs();
    const MutableView shares = result.Cols(0, result.cols() - outputs);
    AddProductShares(context_, map_, network_, products_, background_, inputs, shares);
    if (rest_) {
      const auto predict = [&, &rest = *rest_](MatrixView points, MutableView values) {
        rest.Predict(points, values);
        Floor(values);
      };
      AddCoalitionShares(context_, map_, predict, background_, inputs, shares);
    } else {
      AddLinearShares(inputs, shares);
    }
    const Outputs& user = model_.outputs();
    for (Index i = 0; i < result.rows(); ++i) {
      for (Index n = 0; n < shares.cols(); ++n) shares(i, n) *= user.scale[n % outputs];
      for (Index o = 0; o < outputs; ++o)
        result(i, shares.cols() + o) = user.shift[o] + user.scale[o] * baseline_[o];
    }
  }

  const Model& model_;
  const Background& background_;
  const Context& context_;
  const InputMap& map_ = model_.encoder();
  const Network& network_ = model_.network();
  std::vector<Index> products_;
  std::optional<Network> rest_;
  Vector baseline_ = Vector(network_.outputs());
  Vector mean_inputs_ = Vector(network_.inputs());
};

}  // namespace

Matrix ExplainByInput(const Model& model, const Table& table, const Context& context) {
  const Profile& profile = model.profile();
  const Background background =
      profile.background.weights.empty()
          ? TypicalRows(model.encoder(), profile.coverage.landmarks.centers)
          : profile.background;
  return Explainer(model, background, context).Explain(table);
}

Matrix ExplainByInput(const Model& model, const Table& table, const Table& background,
                      const Context& context) {
  if (background.rows == 0) Fail("the background has no rows");
  const InputMap& map = model.encoder();
  const Background encoded{map.Encode(GatherRows(map.Align(context, background))),
                           Vector(background.rows, 1.0 / background.rows)};
  return Explainer(model, encoded, context).Explain(table);
}

}  // namespace rbfnet
