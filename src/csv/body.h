// Parses the rows below a header, in parallel.
#pragma once

#include "csv/layout.h"

namespace rbfnet {

/// The value of a cell that needs no interpreting: a bare number, or NaN for a missing one.
std::optional<double> PlainCell(std::string_view cell, bool trust_points);

/// Parts of whole records from the start of `body`, until they hold the `wanted` bytes.
std::vector<std::string_view> SplitBody(std::string_view body, char delimiter, std::size_t wanted);

/// One column for each name of the layout, whose first line moves past the parts. A column holds
/// numbers unless it is marked in `text`, as it becomes if one of its cells is not plain.
Table ReadBody(const Context& context, std::span<const std::string_view> parts, CsvLayout& layout,
               const std::string& source, std::vector<bool>& text, bool trust_points);

}  // namespace rbfnet
