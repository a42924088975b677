#include "rbfnet/table/csv.h"

#include <set>

#include "core/fail.h"
#include "core/file.h"
#include "core/numeric.h"
#include "table/csv_body.h"
#include "table/csv_layout.h"
#include "table/interpret.h"
#include "table/numbers.h"
#include "table/text.h"

namespace rbfnet {
namespace {

Spelling SpellingOf(const CsvLayout& layout, const CsvOptions& options) {
  Spelling spelling{options.decimal, options.date_order};
  spelling.doubt_points = layout.delimiter == ';';
  for (const auto& record : layout.sample) {
    const auto has = [&](char mark) {
      return std::ranges::any_of(record, [&](const auto& cell) {
        return cell.find(mark) != std::string::npos && DecimalMarkOf(cell) == mark;
      });
    };
    spelling.saw_decimal_point = spelling.saw_decimal_point || has('.');
    spelling.saw_decimal_comma = spelling.saw_decimal_comma || has(',');
  }
  return spelling;
}

// Whether 1.234 can be read as it stands, before the rest of its column is seen.
bool TrustsPoints(const Spelling& spelling) {
  if (spelling.decimal) return *spelling.decimal == '.';
  return !spelling.saw_decimal_comma && (spelling.saw_decimal_point || !spelling.doubt_points);
}

std::vector<bool> TextFields(const CsvLayout& layout, const CsvOptions& options,
                             bool trust_points) {
  std::set<std::string> verbatim;
  for (const std::string& name : options.verbatim) verbatim.insert(NameKey(name));
  std::vector<bool> text(layout.names.size());
  for (std::size_t k = 0; k < text.size(); ++k) {
    text[k] = verbatim.contains(NameKey(layout.names[k])) ||
              std::ranges::any_of(layout.sample, [&](const auto& record) {
                return k < record.size() && !PlainCell(record[k], trust_points);
              });
  }
  return text;
}

// Drops empty and index columns, and gives the rest distinct names.
void TidyColumns(const Context& context, Table& table) {
  std::vector<Column> kept;
  std::set<std::string> names;
  for (Index k = 0; k < std::ssize(table.columns); ++k) {
    Column& column = table.columns[k];
    if (column.name.empty() || column.name.starts_with("Unnamed: ")) {
      Index row = 0;
      while (row < table.rows && std::isnan(column[row])) ++row;
      if (row == table.rows) continue;
      if (kept.empty()) {
        context.Note(
            fmt::format("{}: left out the unnamed first column, as a row index", table.source));
        continue;
      }
      Fail("{}: column {} has values but no name in the header; name it or remove it",
           table.Where(row, column), k + 1);
    }
    if (!names.insert(column.name).second) {
      const std::string repeated = column.name;
      for (int n = 1; !names.insert(column.name = fmt::format("{}.{}", repeated, n)).second;) ++n;
      context.Note(fmt::format("{}: a second column {} is called {}", table.source,
                               Quoted(repeated), Quoted(column.name)));
    }
    kept.push_back(std::move(column));
  }
  table.columns = std::move(kept);
}

}  // namespace

Table ParseCsv(const Context& context, std::string bytes, const std::string& source,
               const CsvOptions& options) {
  const std::string text = DecodeText(std::move(bytes), options.encoding, source);
  const CsvLayout layout = FindLayout(text, source, options);
  const Spelling spelling = SpellingOf(layout, options);
  const bool trust_points = TrustsPoints(spelling);
  Table table =
      ReadBody(context, layout, source, TextFields(layout, options, trust_points), trust_points);
  for (const std::string& note : layout.notes) context.Note(fmt::format("{}: {}", source, note));
  table.named = layout.named;
  table.spelling = spelling;
  TidyColumns(context, table);
  NoteDecimalMarks(table);
  return table;
}

Table ReadCsv(const Context& context, const std::filesystem::path& path,
              const CsvOptions& options) {
  return ParseCsv(context, ReadFile(path, context.memory() / 3),
                  path == "-" ? "standard input" : path.string(), options);
}

}  // namespace rbfnet
