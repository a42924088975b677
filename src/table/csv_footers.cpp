#include <set>

#include "core/fail.h"
#include "table/csv_layout.h"
#include "table/csv_scanner.h"
#include "table/numbers.h"
#include "table/text.h"

namespace rbfnet {

namespace {

// A row of totals, or a line of prose such as a source.
bool IsFooter(const std::vector<std::string>& fields, std::string_view above, std::size_t width) {
  const bool alone = std::all_of(fields.begin() + 1, fields.end(),
                                 [](const auto& field) { return field.empty(); });
  if (alone && fields.size() < width && width > 2 && !SpellsNumber(fields[0])) return true;
  static const std::set<std::string> totals = {"total", "totals", "total:", "grandtotal", "sum"};
  return std::ranges::any_of(fields, [&](const std::string& field) {
    return totals.contains(NameKey(field)) && !above.contains(field);
  });
}

}  // namespace

void DropFooters(CsvLayout& layout) {
  constexpr std::size_t kMostFooters = 3;
  for (std::size_t dropped = 0; dropped < kMostFooters;) {
    const std::size_t end = layout.body.find_last_not_of(std::string(" \t\r\n") + layout.delimiter);
    const std::size_t start = layout.body.find_last_of("\r\n", end);
    if (end == std::string_view::npos || start == std::string_view::npos) return;
    const std::string_view above = layout.body.substr(0, start + 1);
    const std::string_view line = layout.body.substr(start + 1);
    // An odd number of quotes means that the line ends a field which began above it.
    if (std::ranges::count(line, '"') % 2 == 1 ||
        !IsFooter(CsvScanner(line, layout.delimiter).Record(), above, layout.names.size()))
      return;
    layout.notes.push_back(Format("left out the closing line {}, as a total or a note",
                                  Quoted(line.substr(0, end - start))));
    layout.body = above;
    ++dropped;
  }
}

}  // namespace rbfnet
