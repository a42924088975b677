#include "rows/gradients.h"

#include "core/fail.h"
#include "core/numeric.h"
#include "table/interpret.h"
#include "table/text.h"

namespace rbfnet {
namespace {

Table MatchedToInputs(const Table& given, const Table& inputs) {
  if (given.rows != inputs.rows)
    Fail("the inputs have {} rows but the gradients have {}", inputs.rows, given.rows);
  const bool by_name =
      given.named && (given.columns.size() != inputs.columns.size() ||
                      std::ranges::any_of(given.columns, [&](const Column& column) {
                        return inputs.Find(column.name).has_value();
                      }));
  if (!by_name && given.columns.size() != inputs.columns.size()) {
    Fail("there are {} inputs but {} columns of gradients; give NaN for those that are unknown",
         inputs.columns.size(), given.columns.size());
  }
  Table matched = given;
  matched.columns.assign(inputs.columns.size(), Column::Numbers("", Vector(given.rows, kNaN)));
  for (Index n = 0; n < std::ssize(given.columns); ++n) {
    const Column& column = given.columns[n];
    matched.columns[by_name ? inputs.Require(column.name) : n] = AsNumbers(given, column);
  }
  return matched;
}

}  // namespace

std::vector<Table> GradientsByInput(const Batch& batch, const Table& inputs) {
  if (!batch.gradients.empty() && batch.gradients.size() != batch.targets.columns.size()) {
    Fail("there are {} targets but gradients for {}; give them as rows by targets by inputs",
         batch.targets.columns.size(), batch.gradients.size());
  }
  std::vector<Table> tables;
  tables.reserve(batch.gradients.size());
  for (const Table& given : batch.gradients) tables.push_back(MatchedToInputs(given, inputs));
  return tables;
}

Matrix EncodeGradients(const InputMap& map, MatrixView raw, MatrixView gradients) {
  Matrix encoded(raw.rows(), map.width(), kNaN);
  for (Index k = 0; k < raw.cols(); ++k) {
    const ColumnEncoding& column = map.columns()[k];
    for (Index i = 0; i < raw.rows(); ++i) {
      if (std::isnan(gradients(i, k)) || std::isnan(raw(i, k)) || column.width() == 0) continue;
      if (!column.has_value() || !column.periods.empty()) {
        Fail("column {} is a category or a cycle, and cannot take a gradient; give NaN for it",
             Quoted(column.name));
      }
      const double slope = map.Slope(map.FirstInput(k), raw(i, k));
      if (slope != 0) encoded(i, map.FirstInput(k)) = gradients(i, k) / slope;
    }
  }
  return encoded;
}

}  // namespace rbfnet
