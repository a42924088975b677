#include <charconv>
#include <utility>

#include "core/numeric.h"
#include "core/output_file.h"
#include "core/suffixes.h"
#include "rbfnet/table/csv.h"
#include "table/numbers.h"
#include "table/text.h"

namespace rbfnet {
namespace {

std::string TextCell(std::string_view text) {
  std::string cell(text);
  const std::string_view start = Trim(text);
  if (start.find_first_of("=+-@\r\n") == 0 && !SpellsNumber(start)) cell.insert(0, "'");
  // Semicolons and tabs are quoted too, since some spreadsheets split at them.
  if (cell.find_first_of(",;\t\"\r\n") == std::string::npos) return cell;
  for (std::size_t at = 0; (at = cell.find('"', at)) != std::string::npos; at += 2)
    cell.insert(at, "\"");
  return '"' + cell + '"';
}

void AppendRow(const Table& table, Index row, char delimiter, std::string& text) {
  // An empty line would be no row at all to most readers.
  if (table.columns.size() == 1 && std::isnan(table.columns[0][row])) text += "\"\"";
  for (const Column& column : table.columns) {
    const double value = column[row];
    if (std::array<char, 32> digits; !std::isnan(value)) {
      text += column.has_levels()
                  ? std::string_view(column.levels[static_cast<Index>(value)])
                  : std::string_view(digits.data(),
                                     std::to_chars(digits.begin(), digits.end(), value).ptr);
    }
    text += &column == &table.columns.back() ? '\n' : delimiter;
  }
}

}  // namespace

CsvWriter::CsvWriter(const std::filesystem::path& path)
    : delimiter_(DelimiterForName(path)), file_(std::make_shared<OutputFile>(path)) {}

void CsvWriter::Write(const Context& context, const Table& table) {
  constexpr Index kPartsAtOnce = 32;
  Table escaped = table;
  std::string header;
  for (Column& column : escaped.columns) {
    header += TextCell(column.name) + (&column == &escaped.columns.back() ? '\n' : delimiter_);
    for (std::string& level : column.levels) level = TextCell(level);
  }
  if (!std::exchange(has_header_, true)) file_->Write(header);
  const Index part_rows = CeilDiv(8192, std::ssize(table.columns) + 1);
  for (Index start = 0; start < table.rows; start += kPartsAtOnce * part_rows) {
    context.Progress("writing", static_cast<double>(start) / table.rows);
    std::vector<std::string> parts(std::min(kPartsAtOnce, CeilDiv(table.rows - start, part_rows)));
    context.ParallelFor(std::ssize(parts), [&](Index part) {
      const Index first = start + part * part_rows;
      std::string text;
      for (Index row = first; row < std::min(first + part_rows, table.rows); ++row)
        AppendRow(escaped, row, delimiter_, text);
      parts[part] = std::move(text);
    });
    for (const std::string& part : parts) file_->Write(part);
  }
}

void CsvWriter::Commit() { file_->Commit(); }

void WriteCsv(const Context& context, const Table& table, const std::filesystem::path& path) {
  CsvWriter writer(path);
  writer.Write(context, table);
  writer.Commit();
}

}  // namespace rbfnet
