#include "rbfnet/core/rows.h"

#include "core/numeric.h"

namespace rbfnet {

Sample Sample::Take(std::span<const Index> rows) const {
  return {TakeRows(inputs, rows), TakeRows(targets, rows), rbfnet::Take(weights, rows),
          groups.empty() ? groups : rbfnet::Take(groups, rows), in_time};
}

void Sample::Append(const Sample& more) {
  groups.append_range(more.groups);
  in_time = more.in_time;
  inputs.Append(more.inputs);
  targets.Append(more.targets);
  weights.insert(weights.end(), more.weights.begin(), more.weights.end());
  if (groups.size() != weights.size()) groups.clear();
}

Sample Sample::Head(Index count) const { return SampleRows(*this).Head(count); }

Sample Sample::After(Index count) const { return Take(Iota(rows() - count, count)); }

Sample SampleRows::Read(Index first, Index count) const {
  return sample_->Take(Iota(count, first));
}

}  // namespace rbfnet
