// Parses the rows below a header, in parallel.
#pragma once

#include "table/csv_layout.h"

namespace rbfnet {

/// The value of a cell that needs no interpreting: a bare number, or NaN for a missing one.
std::optional<double> PlainCell(std::string_view cell, bool trust_points);

/// One column for each name of the layout. It holds numbers unless it is marked
/// in `text` or one of its cells is not plain.
Table ReadBody(const Context& context, const CsvLayout& layout, const std::string& source,
               std::vector<bool> text, bool trust_points);

}  // namespace rbfnet
