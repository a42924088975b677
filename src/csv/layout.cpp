#include "csv/layout.h"

#include <map>
#include <ranges>
#include <set>

#include "core/fail.h"
#include "csv/scanner.h"
#include "table/numbers.h"
#include "table/text.h"

namespace rbfnet {
namespace {

constexpr Index kSampleRecords = 100;
constexpr std::size_t kSampleBytes = 8 * kMaxFieldBytes;

struct Record {
  Fields fields;
  const char* next = nullptr;
  Index next_line = 0;

  Index line() const { return next_line - 1; }
  Index filled() const { return std::ssize(fields) - std::ranges::count(fields, ""); }
  Index numbers() const {
    return std::ranges::count_if(fields, [](const auto& field) { return SpellsNumber(field); });
  }
};

// One way to read the top of the file.
struct Reading {
  char delimiter = ',';
  std::vector<Record> records = {};
  Index header = 0;
  Index expected_found = 0;
  Index width = 0;     // The commonest number of fields.
  Index agreeing = 0;  // Records from the header on that have it.
  RowShape shape = {};

  auto Merit() const {
    const bool splits = width > 1 && 2 * agreeing > std::ssize(records) - header;
    return std::tuple(expected_found, splits, splits && delimiter != ' ', splits ? agreeing : 0);
  }
};

std::vector<Record> FirstRecords(std::string_view text, char delimiter) {
  std::vector<Record> records;
  CsvScanner scanner(text.substr(0, kSampleBytes), delimiter);
  while (!scanner.done() && std::ssize(records) < kSampleRecords) {
    Record record{scanner.Record(), scanner.position(), scanner.lines_passed() + 1};
    if (record.filled() > 0) records.push_back(std::move(record));
  }
  return records;
}

RowShape ShapeOf(std::span<const Record> records, Index width) {
  std::vector<Fields> rows;
  for (const Record& record : records) {
    if (std::ssize(record.fields) == width) rows.push_back(record.fields);
  }
  return RowShape::Of(rows, width);
}

Index CountExpected(const Record& record, const std::set<std::string>& expected) {
  std::set<std::string> found;
  for (const std::string& field : record.fields) {
    if (std::string key = NameKey(field); expected.contains(key)) found.insert(std::move(key));
  }
  return std::ssize(found);
}

// The header is the record with most of the expected names. Among equals, it is the first that is
// about as full as the rows, which titles are not; lies above them; and is just as wide.
void FindHeader(Reading& reading, const std::set<std::string>& expected) {
  const bool spaced = reading.delimiter == ' ';
  const auto is_row = [&](const Record& record) {
    return reading.shape.Fits(record.fields) && reading.shape.Values(record.fields) > 0;
  };
  const Index first_row = std::ranges::find_if(reading.records, is_row) - reading.records.begin();
  const bool has_rows = first_row < std::ssize(reading.records);
  Index fullest = 0;
  for (const Record& record : reading.records)
    fullest = std::max(fullest, std::min(record.filled(), reading.width));

  std::tuple best(Index{-1}, false, false, false);
  for (const auto& [i, record] : std::views::enumerate(reading.records)) {
    const Index found = CountExpected(record, expected);
    const bool lone_hash = record.fields[0] == "#";
    const bool comment = record.fields[0].starts_with('#') && (spaced || !lone_hash);
    const bool as_wide = std::ssize(record.fields) - (spaced && lone_hash ? 1 : 0) == reading.width;
    const bool full = record.filled() >= std::max(std::min<Index>(fullest, 2), fullest - 1) &&
                      (as_wide || !spaced) && (!comment || found > 0);
    const std::tuple merit(found, full, i < first_row,
                           i < first_row && has_rows && as_wide && !comment);
    if (merit > best) std::tie(best, reading.header) = std::pair(merit, i);
  }
  reading.expected_found = std::get<0>(best);
}

Reading Read(std::string_view text, char delimiter, const std::set<std::string>& expected) {
  Reading reading{delimiter, FirstRecords(text, delimiter)};
  std::map<Index, Index> widths;
  for (const Record& record : reading.records) ++widths[std::ssize(record.fields)];
  for (const auto& [width, count] : widths) {
    if (reading.width == 0 || count >= widths[reading.width]) reading.width = width;
  }
  reading.shape = ShapeOf(reading.records, reading.width);
  FindHeader(reading, expected);
  for (const Record& record : reading.records | std::views::drop(reading.header))
    reading.agreeing += std::ssize(record.fields) == reading.width ? 1 : 0;
  return reading;
}

Reading BestReading(std::string_view text, const CsvOptions& options) {
  std::set<std::string> expected;
  for (const std::string& name : options.expected) {
    if (options.header) expected.insert(NameKey(name));
  }
  // Commas come after the others, since a file of decimal commas splits at them evenly too.
  Reading best = Read(text, options.delimiter.value_or(','), expected);
  for (const char delimiter : options.delimiter ? std::string() : "|;\t ") {
    if (!text.substr(0, kSampleBytes).contains(delimiter)) continue;
    Reading other = Read(text, delimiter, expected);
    const bool wins_ties = delimiter != ' ' && std::get<1>(other.Merit());
    if (wins_ties ? other.Merit() >= best.Merit() : other.Merit() > best.Merit())
      best = std::move(other);
  }
  return best;
}

// NumPy writes "# " before the header.
Fields NamesIn(Fields header, char delimiter, const CsvOptions& options) {
  if (header[0].starts_with("# ") && !std::ranges::contains(options.expected, header[0]) &&
      !header[0].starts_with("# of"))
    header[0].erase(0, 2);
  if (header[0] == "#" && delimiter == ' ' && header.size() > 1) header.erase(header.begin());
  return header;
}

// A word is at home in a column that is taken as text, whatever the other rows hold there.
RowShape ShapeFor(const Reading& reading, const Fields& names, const CsvOptions& options) {
  RowShape shape = reading.shape;
  shape.numeric.resize(names.size());
  if (options.keep_rows_numeric_in) {
    std::vector<bool> needed = AreListed(names, *options.keep_rows_numeric_in);
    // A model without names matches none.
    if (reading.expected_found > 0 || std::ranges::contains(needed, true)) return {needed};
  }
  for (auto&& [numeric, verbatim] :
       std::views::zip(shape.numeric, AreListed(names, options.verbatim)))
    numeric = numeric && !verbatim;
  return shape;
}

// The position of the body's first record.
Index SkipAsides(const Reading& reading, CsvLayout& layout) {
  constexpr Index kMostUnitRows = 3;
  const std::vector<Record>& records = reading.records;
  Index first = reading.header + 1;
  if (!layout.named) {
    const auto fits = [&](const Record& record) {
      return layout.shape.Fits(record.fields) && !layout.shape.IsComment(record.fields);
    };
    first = (std::ranges::find_if(records, fits) - records.begin()) % std::ssize(records);
  }
  for (const Record& title : records | std::views::take(layout.named ? reading.header : first)) {
    if (title.numbers() >= 2 && 2 * title.numbers() > title.filled())
      layout.notes.push_back(Format("left out line {}, which lies above the table", title.line()));
  }
  while (layout.named && first <= reading.header + kMostUnitRows &&
         first + 1 < std::ssize(records) && layout.shape.IsUnits(records[first].fields)) {
    layout.notes.push_back(Format("left out line {}, as a row of units", records[first++].line()));
  }
  return first;
}

}  // namespace

std::vector<bool> AreListed(std::span<const std::string> names,
                            std::span<const std::string> listed) {
  std::set<std::string> keys;
  for (const std::string& name : listed) keys.insert(NameKey(name));
  std::vector<bool> found;
  for (const std::string& name : names) found.push_back(keys.contains(NameKey(name)));
  return found;
}

CsvLayout FindLayout(std::string_view text, const std::string& source, const CsvOptions& options) {
  Reading reading = BestReading(text, options);
  if (reading.records.empty()) Fail("{} is empty; it needs a header and at least one row", source);
  const Record& header = reading.records[reading.header];
  if (std::max(reading.width, std::ssize(header.fields)) > kMaxColumns) {
    Fail<TooLarge>("{} has more than {} columns; check its delimiter, or keep fewer columns",
                   source, kMaxColumns);
  }
  const bool like_data = reading.expected_found == 0 && 2 * header.numbers() >= header.filled();
  // Prose such as "Points = 60" may happen to have a word for each column.
  const bool like_title =
      reading.expected_found == 0 && reading.delimiter == ' ' && header.numbers() > 0;
  CsvLayout layout{.delimiter = reading.delimiter,
                   .names = NamesIn(header.fields, reading.delimiter, options),
                   .body = text,
                   .named = options.header,
                   .keeps_rows = options.keep_rows_numeric_in.has_value()};
  if (options.numbers_mean_no_header &&
      (like_data || like_title || header.numbers() == header.filled()))
    layout.named = false;
  if (layout.named && like_data) {
    Fail(
        "{}, line {}: this looks like data, not column names; add a header, or pass --no-header "
        "to call the columns x0, x1 and so on",
        source, header.line());
  }
  if (!layout.named) {
    layout.names.clear();
    for (Index k = 0; k < reading.width; ++k) layout.names.push_back(Format("x{}", k));
  }
  layout.shape = ShapeFor(reading, layout.names, options);

  const Index first = SkipAsides(reading, layout);
  if (first > 0) {
    layout.body = text.substr(reading.records[first - 1].next - text.data());
    layout.first_line = reading.records[first - 1].next_line;
  }
  for (Record& record : reading.records | std::views::drop(first)) {
    if (!layout.shape.IsComment(record.fields)) layout.sample.push_back(std::move(record.fields));
  }
  return layout;
}

void DropFooters(CsvLayout& layout) {
  constexpr int kMostFooters = 3;
  std::string_view& body = layout.body;
  for (int dropped = 0; dropped < kMostFooters; ++dropped) {
    const std::size_t end = body.find_last_not_of(std::string(" \t\r\n") + layout.delimiter);
    const std::size_t start = body.find_last_of("\r\n", end);
    if (end == std::string_view::npos || start == std::string_view::npos) break;
    const std::string_view line = body.substr(start + 1);
    // An odd number of quotes means that the line ends a field which began above it.
    if (std::ranges::count(line, '"') % 2 == 1 ||
        !layout.shape.IsFooter(CsvScanner(line, layout.delimiter).Record(), layout.keeps_rows))
      break;
    layout.notes.push_back(Format("left out the closing line {}, as a total or a note",
                                  Quoted(line.substr(0, end - start))));
    // Empty rows that set the footer apart go with it.
    const std::size_t above =
        body.find_last_not_of(std::string(" \t\r\n") + layout.delimiter, start);
    body = body.substr(0, above == std::string_view::npos ? 0 : body.find_first_of("\r\n", above));
  }
  body = body.substr(0, body.find_last_not_of("\r\n") + 1);
}

}  // namespace rbfnet
