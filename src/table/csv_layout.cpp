#include "table/csv_layout.h"

#include <map>
#include <set>

#include "core/fail.h"
#include "table/csv_scanner.h"
#include "table/numbers.h"
#include "table/text.h"

namespace rbfnet {
namespace {

constexpr Index kSampleRecords = 100;
constexpr std::size_t kSampleBytes = 8 * kMaxFieldBytes;

struct Record {
  std::vector<std::string> fields;
  const char* next = nullptr;
  Index next_line = 0;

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

// The header is the record with most of the expected names. Failing that, it is
// the first that is about as full as the rows, which titles and notes are not.
Reading Read(std::string_view text, char delimiter, const std::set<std::string>& expected) {
  Reading reading{delimiter, FirstRecords(text, delimiter)};
  std::map<Index, Index> widths;
  Index fullest = 0;
  for (const Record& record : reading.records) ++widths[std::ssize(record.fields)];
  for (const auto& [width, count] : widths) {
    if (reading.width == 0 || count >= widths[reading.width]) reading.width = width;
  }
  for (const Record& record : reading.records)
    fullest = std::max(fullest, std::min(record.filled(), reading.width));

  std::pair<Index, bool> best(-1, false);
  for (Index i = 0; i < std::ssize(reading.records); ++i) {
    const Record& record = reading.records[i];
    std::set<std::string> found;
    for (const std::string& field : record.fields) {
      if (std::string key = NameKey(field); expected.contains(key)) found.insert(std::move(key));
    }
    const bool full = record.filled() >= std::max(std::min<Index>(fullest, 2), fullest - 1) &&
                      !record.fields[0].starts_with('#');
    if (const std::pair merit(std::ssize(found), full); merit > best) {
      best = merit;
      reading.header = i;
    }
  }
  reading.expected_found = best.first;
  for (Index i = reading.header; i < std::ssize(reading.records); ++i) {
    if (std::ssize(reading.records[i].fields) == reading.width) ++reading.agreeing;
  }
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

// Such as "mm, mm, g" between the header and the numbers.
bool HoldsUnits(const Record& record, const Record& next) {
  Index words_over_numbers = 0;
  for (std::size_t k = 0; k < std::min(record.fields.size(), next.fields.size()); ++k) {
    if (!SpellsMissing(record.fields[k]) && SpellsNumber(next.fields[k])) ++words_over_numbers;
  }
  return record.numbers() == 0 && words_over_numbers >= 2;
}

}  // namespace

CsvLayout FindLayout(std::string_view text, const std::string& source, const CsvOptions& options) {
  Reading reading = BestReading(text, options);
  if (reading.records.empty()) Fail("{} is empty; it needs a header and at least one row", source);
  const Record& header = reading.records[reading.header];
  if (std::max(reading.width, std::ssize(header.fields)) > kMaxColumns) {
    Fail<TooLarge>("{} has more than {} columns; check its delimiter, or keep fewer columns",
                   source, kMaxColumns);
  }
  CsvLayout layout{reading.delimiter, header.fields, text, 1, options.header, {}, {}};
  if (options.numbers_mean_no_header && header.numbers() == header.filled()) layout.named = false;

  // Without a header, the body starts at the first record of the usual width that holds a number.
  Index first = reading.header + 1;
  if (layout.named) {
    if (reading.expected_found == 0 && 2 * header.numbers() >= header.filled()) {
      Fail(
          "{}, line {}: this looks like data, not column names; add a header, or pass --no-header "
          "to call the columns x0, x1 and so on",
          source, header.next_line - 1);
    }
    if (first + 1 < std::ssize(reading.records) &&
        HoldsUnits(reading.records[first], reading.records[first + 1])) {
      layout.notes.push_back(
          Format("left out line {}, as a row of units", reading.records[first++].next_line - 1));
    }
  } else {
    const auto is_data = [&](const Record& r) {
      return std::ssize(r.fields) == reading.width && r.numbers() > 0;
    };
    const auto found = std::ranges::find_if(reading.records, is_data);
    first = found == reading.records.end() ? 0 : found - reading.records.begin();
    layout.names.clear();
    for (Index k = 0; k < reading.width; ++k) layout.names.push_back(Format("x{}", k));
  }
  if (first > 0) {
    layout.body = text.substr(reading.records[first - 1].next - text.data());
    layout.first_line = reading.records[first - 1].next_line;
  }
  for (Index i = first; i < std::ssize(reading.records); ++i)
    layout.sample.push_back(std::move(reading.records[i].fields));

  // NumPy writes "# " before the header.
  if (layout.names[0].starts_with("# ") &&
      std::ranges::count(options.expected, layout.names[0]) == 0 &&
      !layout.names[0].starts_with("# of"))
    layout.names[0].erase(0, 2);
  if (layout.names[0] == "#" && reading.delimiter == ' ' && layout.names.size() > 1)
    layout.names.erase(layout.names.begin());
  return layout;
}

}  // namespace rbfnet
