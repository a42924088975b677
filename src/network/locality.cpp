#include "network/locality.h"

#include "basis/facts.h"
#include "network/hidden_layer.h"

namespace rbfnet {
namespace {

constexpr Index kBlockRows = 128;

}  // namespace

std::optional<Cells> CellsOf(const Units& units) {
  const double cutoff = FactsOf(units.basis).cutoff;
  if (cutoff == 0 || units.gated()) return {};
  return Cells::Build(units.centers, units.widths, {cutoff, units.normalize});
}

void MapBlocks(const Context& context, const Network& network, const BlockReader& read,
               const BlockWork& work, MutableView result) {
  if (network.cells() == nullptr) {
    context.ParallelRanges(result.rows(), network.cost(), [&](Index start, Index size) {
      ForEachPiece(size, kBlockRows, [&](Index first, Index count) {
        work(read(Iota(count, start + first)), result.Rows(start + first, count));
      });
    });
    return;
  }

  const auto groups = network.cells()->Group(
      context, result.rows(), [&](Index first, Index count) { return read(Iota(count, first)); });
  std::vector<std::span<const Index>> blocks;
  for (const std::span<const Index> group : groups) {
    ForEachPiece(std::ssize(group), 4 * kBlockRows,
                 [&](Index first, Index count) { blocks.push_back(group.subspan(first, count)); });
  }
  // A few blocks to a task, so that a handful of rows starts no thread.
  const Index tasks = std::min(std::ssize(blocks), CeilDiv(result.rows(), 2 * kBlockRows));
  context.ParallelFor(tasks, [&](Index task) {
    for (Index n = std::ssize(blocks) * task / tasks; n < std::ssize(blocks) * (task + 1) / tasks;
         ++n) {
      Matrix part(std::ssize(blocks[n]), result.cols());
      work(read(blocks[n]), part);
      for (Index i = 0; i < part.rows(); ++i)
        std::ranges::copy(part.Row(i), result.Row(blocks[n][i]).begin());
    }
  });
}

}  // namespace rbfnet
