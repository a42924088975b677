#include "rbfnet/core/rows.h"

#include "core/numeric.h"

namespace rbfnet {

Sample Sample::Take(std::span<const Index> rows) const {
  return {TakeRows(inputs, rows), TakeRows(targets, rows), rbfnet::Take(weights, rows)};
}

void Sample::Append(const Sample& more) {
  inputs.Append(more.inputs);
  targets.Append(more.targets);
  weights.insert(weights.end(), more.weights.begin(), more.weights.end());
}

Sample Sample::Head(Index count) const { return SampleRows(*this).Head(count); }

Sample SampleRows::Read(Index first, Index count) const {
  return sample_->Take(Iota(count, first));
}

}  // namespace rbfnet
