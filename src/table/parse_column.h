// A column of text as numbers or times, all in one format.
#pragma once

#include "rbfnet/table/table.h"

namespace rbfnet {

/// The result's `format` is as much as an option, the cells or their file settled.
/// @throws InvalidData at the first cell that is not of the kind, or that could mean two things.
Column ParseColumn(const Table& table, const Column& text, ColumnKind kind);

/// The mark that the table's other columns show, if they agree.
std::optional<char> DecimalMarkOfFile(const Spelling& spelling);

}  // namespace rbfnet
