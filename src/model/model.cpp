#include "rbfnet/model/model.h"

#include "core/fail.h"
#include "network/hidden_layer.h"
#include "table/interpret.h"
#include "table/text.h"

namespace rbfnet {
namespace {

void ClipAndNormalize(std::span<double> values) {
  const Index likeliest = ArgMax(values);
  for (double& value : values) value = std::clamp(value, 0.0, 1e300);
  const double total = Sum(values);
  if (total > 0) {
    for (double& value : values) value /= total;
  } else {
    // No output speaks for its class. The least negative still wins, by a hair.
    const double hair = values.size() > 1 ? 1e-12 : 0;
    std::ranges::fill(values, (1 - hair) / values.size());
    values[likeliest] += hair;
  }
}

}  // namespace

void Outputs::Apply(MutableView values) const {
  for (Index i = 0; i < values.rows(); ++i) {
    const std::span<double> row = values.Row(i);
    if (link == Link::kSoftmax) {
      Softmax(row);
    } else if (link == Link::kClipped) {
      ClipAndNormalize(row);
    } else {
      for (Index o = 0; o < values.cols(); ++o) row[o] = shift[o] + scale[o] * row[o];
    }
  }
}

Model::Model(Encoder encoder, Network network, Outputs outputs, Summary summary)
    : encoder_(std::move(encoder)), network_(std::move(network)), outputs_(std::move(outputs)), summary_(std::move(summary)) {
  const auto per_output = [&](const auto& list) { return std::ssize(list) == network_.outputs(); };
  const bool named = outputs_.classifies() ? per_output(outputs_.labels) && !outputs_.labels.empty() && outputs_.names.size() == 1
                                           : per_output(outputs_.names) && outputs_.labels.empty();
  if (encoder_.width() != network_.inputs() || !per_output(outputs_.shift) || !per_output(outputs_.scale) || !named) {
    Fail("a model's columns, network and outputs do not fit together");
  }
}

Network Model::InUserUnits() const { return network_.Rescaled(encoder_.shifts(), encoder_.scales(), outputs_.shift, outputs_.scale); }

Matrix Model::MapRows(const Context& context, const Table& table, Index width,
                      const std::function<void(MatrixView, MutableView)>& work) const {
  constexpr Index kBlockRows = 128;
  const Table aligned = encoder_.Align(context, table);
  context.RequireMemory(8.0 * table.rows * width, "the result", "pass fewer rows at a time");
  Matrix result(table.rows, width);
  context.ParallelRanges(table.rows, network_.cost(), [&](Index start, Index size) {
    ForEachPiece(size, kBlockRows, [&](Index first, Index count) {
      work(encoder_.Encode(GatherRows(aligned, Iota(count, start + first))), result.Rows(start + first, count));
    });
  });
  return result;
}

Matrix Model::Decide(const Table& table, const Context& context) const {
  return MapRows(context, table, network_.outputs(), [&](MatrixView inputs, MutableView result) { network_.Predict(inputs, result); });
}

Matrix Model::Predict(const Table& table, const Context& context) const {
  return MapRows(context, table, network_.outputs(), [&](MatrixView inputs, MutableView result) {
    network_.Predict(inputs, result);
    outputs_.Apply(result);
  });
}

Matrix Model::Predict(MatrixView rows, const Context& context) const { return Predict(Table::Borrow(rows), context); }

void Model::PredictRow(std::span<const double> raw, std::span<double> answer) const {
  const std::vector<ColumnEncoding>& columns = encoder_.columns();
  if (raw.size() != columns.size()) Fail("the row has {} columns, but the model takes {}", raw.size(), columns.size());
  for (std::size_t k = 0; k < raw.size(); ++k) {
    if (std::isinf(raw[k])) FailInfinite("row 0, column " + Quoted(columns[k].name));
  }
  const Scratch<512> inputs(1, encoder_.width());
  const MutableView result(answer.data(), 1, std::ssize(answer));
  encoder_.Encode(AsRow(raw), *inputs);
  network_.Predict(*inputs, result);
  outputs_.Apply(result);
}

Matrix Model::Activations(const Table& table, const Context& context) const {
  return MapRows(context, table, network_.units().count(), [&](MatrixView inputs, MutableView result) {
    network_.hidden().Activations(inputs, result);
  });
}

}  // namespace rbfnet
