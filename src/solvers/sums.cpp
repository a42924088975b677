#include "solvers/sums.h"

#include <map>
#include <mutex>

#include "linalg/dense.h"
#include "network/locality.h"
#include "solvers/accumulator.h"

namespace rbfnet {
namespace {

using Form = Sums::Form;

constexpr Index kSlabRows = 10 * Accumulator::kBlockRows;
constexpr Index kFewestSlabRows = 1000;

// Up to this size each thread sums its own slabs of rows; past it they share one matrix.
constexpr Index kMaxPrivateSize = 1536;

// Enough that each cell has many rows to sum before its matrix is scattered.
constexpr Index kGroupedValues = 2'000'000;

void SumSlabs(const Context& context, const Pass& pass, const RowSource& source, Index outputs,
              Sums& total) {
  const Design design(pass.units, pass.terms);
  const bool shared = pass.direction.empty() && 1 + design.size() + outputs > kMaxPrivateSize;
  // A second slab pays for its matrix once it has a few rows for each feature.
  const Index half = std::max({CeilDiv(source.rows(), 2), 3 * design.size(), kFewestSlabRows});
  const Index slab_rows = shared ? source.rows() : std::min(half, kSlabRows);
  const Index slabs = CeilDiv(source.rows(), slab_rows);

  std::mutex mutex;
  std::map<Index, Sums> waiting;
  Index next = 0;
  context.ParallelFor(slabs, [&](Index slab) {
    const Index start = slab * slab_rows;
    const Index rows = std::min(slab_rows, source.rows() - start);
    Accumulator accumulator(context, pass, design, rows, outputs, slabs == 1);
    ForEachPiece(rows, Accumulator::kBlockRows, [&](Index first, Index count) {
      context.Progress("solving", static_cast<double>(start + first) / source.rows());
      accumulator.Add(source.Read(start + first, count));
    });
    const std::scoped_lock lock(mutex);
    waiting.emplace(slab, std::move(accumulator).Finish());
    for (; waiting.contains(next); ++next) total.Merge(std::move(waiting.extract(next).mapped()));
  });
}

// The Gram matrix of one cell's rows, on its own units.
Matrix SumCell(const Context& context, const Pass& pass, std::span<const Index> units,
               const Sample& all, std::span<const Index> rows) {
  const Design design(pass.units.Take(units), pass.terms);
  Accumulator accumulator(context, pass, design, std::ssize(rows), all.targets.cols(),
                          design.size() > kMaxPrivateSize);
  ForEachPiece(std::ssize(rows), Accumulator::kBlockRows, [&](Index first, Index count) {
    context.Poll();
    accumulator.Add(all.Take(rows.subspan(first, count)));
  });
  return std::move(accumulator).Finish().matrix;
}

void Scatter(MatrixView part, std::vector<Index> features, Index outputs, MutableView gram) {
  for (Index& feature : features) ++feature;
  features.insert(features.begin(), 0);
  for (Index o = 0; o < outputs; ++o) features.push_back(gram.rows() - outputs + o);
  for (Index i = 0; i < part.rows(); ++i) {
    const std::span<double> row = gram.Row(features[i]);
    for (Index j = 0; j <= i; ++j) row[features[j]] += part(i, j);
  }
}

void SumCells(const Context& context, const Pass& pass, const Cells& cells, const RowSource& source,
              Index outputs, Sums& total) {
  constexpr Index kValuesAtOnce = 2'000'000;
  const Design design(pass.units, pass.terms);
  if (total.rows == 0)
    total.matrix = Matrix(1 + design.size() + outputs, 1 + design.size() + outputs);
  total.rows += source.rows();
  ForEachPiece(
      source.rows(), kGroupedValues / (pass.units.inputs() + outputs),
      [&](Index start, Index count) {
        const Sample block = source.Read(start, count);
        const auto groups = cells.Group(context, block.inputs);
        for (Index cell = 0; cell < cells.count();) {
          context.Progress("solving", (start + static_cast<double>(count) * cell / cells.count()) /
                                          source.rows());
          std::vector<Index> batch;
          for (Index values = 0; cell < cells.count() && values < kValuesAtOnce; ++cell) {
            if (groups[cell].empty()) continue;
            batch.push_back(cell);
            values += Square(
                Design::SizeOf(std::ssize(cells.UnitsOf(cell)), pass.units.inputs(), pass.terms));
          }
          std::vector<Matrix> parts(batch.size());
          context.ParallelFor(std::ssize(batch), [&](Index n) {
            parts[n] = SumCell(context, pass, cells.UnitsOf(batch[n]), block, groups[batch[n]]);
          });
          for (std::size_t n = 0; n < batch.size(); ++n)
            Scatter(parts[n], design.FeaturesOf(cells.UnitsOf(batch[n])), outputs, total.matrix);
        }
      });
}

}  // namespace

void Sums::Merge(Sums other) {
  if (other.rows == 0) return;
  if (rows == 0) {
    form = other.form;
    matrix = std::move(other.matrix);
  } else if (form == Form::kFactor) {
    linalg::AddToFactor(other.matrix, matrix);
  } else {
    AddScaled(1, other.matrix.flat(), matrix.flat());
  }
  rows += other.rows;
}

void Sums::Reweigh(double factor) {
  Scale(matrix.flat(), form == Form::kFactor ? std::sqrt(factor) : factor);
}

double Population::MeanWeight() const {
  const Vector weights = sample.Head(kHeldOutRows).weights;
  return Sum(weights) / weights.size();
}

void Accumulate(const Context& context, const Pass& pass, const RowSource& source, Sums& total) {
  if (source.rows() == 0) return;
  const Index outputs = source.Head(1).targets.cols();
  const bool local = pass.form == Form::kGram && source.rows() >= pass.units.count();
  const std::optional<Cells> cells = local ? CellsOf(pass.units) : std::nullopt;
  if (cells) {
    SumCells(context, pass, *cells, source, outputs, total);
  } else {
    SumSlabs(context, pass, source, outputs, total);
  }
}

}  // namespace rbfnet
