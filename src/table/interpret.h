// Decides what a column of text means, and refuses to guess when it could mean two things.
#pragma once

#include "rbfnet/core/context.h"
#include "rbfnet/table/table.h"

namespace rbfnet {

/// Whether the cells spell numbers, times or categories. One stray word does
/// not make a category: reading the column then reports it.
ColumnKind InferKind(const Column& column, Index rows);

/// Records the decimal marks in the text columns, by which one column settles another.
void NoteDecimalMarks(Table& table);

/// A column of `table` as finite numbers or times, with NaN for empty cells.
/// @throws InvalidData at the first cell that is neither, or is ambiguous.
Column AsNumbers(const Table& table, const Column& column, ColumnKind kind = ColumnKind::kNumber);

/// The same, and no cell may be empty. `what` names a cell in the message.
Column AsFullNumbers(const Table& table, const Column& column, std::string_view what);

[[noreturn]] void FailInfinite(std::string_view place);

/// @throws InvalidData at the first empty cell.
void RequireFull(const Table& table, const Column& column, std::string_view what);

/// Each cell's position among the `labels`. Any other label is reported once, and is not a
/// position.
Column LabelPositions(
    const Table& table, const Column& given, std::span<const std::string> labels,
    const std::function<void(const std::string& place, const std::string& label)>& unknown);

/// Settles the kind of each input column, and notes identifiers as it ignores them.
Table InterpretInputs(const Context& context, const Table& table);

}  // namespace rbfnet
