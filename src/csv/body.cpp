#include "csv/body.h"

#include <map>
#include <set>

#include "core/fail.h"
#include "core/numeric.h"
#include "csv/scanner.h"
#include "table/levels.h"
#include "table/numbers.h"
#include "table/text.h"

namespace rbfnet {
namespace {

constexpr std::size_t kChunkBytes = 1 << 19;

struct Chunk {
  MutableView
      cells;  // Its part of the table, with room for every line; text as a position in `levels`.
  std::vector<Index> lines;  // Of each row, from the chunk's start.
  Index line_count = 0;
  std::map<Index, LevelIndex> levels;
  std::vector<bool> not_plain;  // Fields that have to be read again, as text.
  std::set<std::string_view> notes;
  std::string fault;  // At the last of `lines`.
};

class ChunkParser {
 public:
  ChunkParser(std::string_view part, const CsvLayout& layout, const std::vector<bool>& text,
              bool trust_points, MutableView cells)
      : scanner_(part, layout.delimiter),
        layout_(layout),
        names_(layout.names),
        text_(text),
        trust_points_(trust_points) {
    chunk_.not_plain.resize(names_.size());
    chunk_.cells = cells;
    chunk_.lines.reserve(cells.rows());
    for (const bool is_text : text) bare_.push_back(trust_points && !is_text ? 1 : 0);
    while (required_ > 0 && names_[required_ - 1].empty()) --required_;
  }

  Chunk Parse() && {
    while (!scanner_.done() && chunk_.fault.empty()) ParseRecord();
    chunk_.line_count = scanner_.lines_passed();
    return std::move(chunk_);
  }

 private:
  [[gnu::noinline]] double SlowCell(Index k, bool& blank) {
    const bool wanted = k < std::ssize(names_);
    const std::string_view field = scanner_.Field();
    if (field.empty()) return kNaN;
    blank = false;
    if (scanner_.quote_unclosed()) {
      chunk_.fault = "a quote is opened and never closed; close or remove it";
    } else if (std::ssize(field) > kMaxFieldBytes) {
      chunk_.fault =
          Format("a field is longer than {} bytes; look for a stray quote", kMaxFieldBytes);
    } else if (!wanted) {
      chunk_.fault = Format(
          "there are more fields than the header's {}; quote any cell that holds the delimiter",
          names_.size());
    } else if (text_[k]) {
      return chunk_.levels[k].CodeOf(field);
    } else if (const auto plain = PlainCell(field, trust_points_)) {
      return *plain;
    } else {
      chunk_.not_plain[k] = true;
    }
    return kNaN;
  }

  // Joined files repeat their header.
  [[gnu::noinline]] bool SkipRepeatedHeader() {
    if (CsvScanner(scanner_).Field() != names_[0]) return false;
    if (names_.size() < 2 || CsvScanner(scanner_).Record() != names_) return false;
    scanner_.Record();
    return true;
  }

  // A comment is prose, so a quote in it opens nothing.
  [[gnu::noinline]] bool SkipComment() {
    CsvScanner rest = scanner_;
    if (!layout_.shape.IsComment(CsvScanner(rest.Line(), layout_.delimiter).Record())) return false;
    chunk_.notes.insert("left out the lines that start with #, as comments");
    scanner_ = rest;
    return true;
  }

  // A blank line is a row only where a row has one field.
  [[gnu::noinline]] void KeepOrDropEmptyRow(Index fields) {
    if (layout_.keeps_rows && (fields > 1 || names_.size() == 1)) {
      chunk_.notes.insert("rows of empty cells are kept, so that the output has a row for each");
    } else {
      chunk_.lines.pop_back();
    }
  }

  [[gnu::flatten]] void ParseRecord() {
    if (names_[0].starts_with(*scanner_.position()) && SkipRepeatedHeader()) return;
    if (*scanner_.position() == '#' && SkipComment()) return;
    const std::span<double> row = chunk_.cells.Row(std::ssize(chunk_.lines));
    chunk_.lines.push_back(scanner_.lines_passed());
    bool blank = true;
    Index fields = 0;
    const Index width = std::ssize(names_);
    do {
      double value = 0;
      if (fields < width && bare_[fields] != 0 && scanner_.Number(value)) {
        blank = false;
      } else {
        value = SlowCell(fields, blank);
      }
      if (fields < width) row[fields] = value;
      ++fields;
    } while (!scanner_.record_ended());
    for (Index k = fields; k < width; ++k) row[k] = kNaN;
    if (blank) {
      KeepOrDropEmptyRow(fields);
    } else if (fields < required_ && chunk_.fault.empty()) {
      chunk_.fault =
          Format("there are {} fields where the header has {}; complete the row or remove it",
                 fields, required_);
    }
  }

  CsvScanner scanner_;
  const CsvLayout& layout_;
  const std::vector<std::string>& names_;
  const std::vector<bool>& text_;
  bool trust_points_;
  std::vector<char> bare_;  // Whether each field may take the fast path.
  Index required_ = std::ssize(names_);
  Chunk chunk_;
};

// Renumbers each chunk's levels of field k by one index, and returns its levels.
std::vector<std::string> MergeLevels(std::vector<Chunk>& chunks, Index k) {
  LevelIndex index;
  for (Chunk& chunk : chunks) {
    if (!chunk.levels.contains(k)) continue;
    Vector codes;
    for (const std::string& level : chunk.levels.at(k).levels())
      codes.push_back(index.CodeOf(level));
    for (Index i = 0; i < std::ssize(chunk.lines); ++i) {
      if (double& cell = chunk.cells(i, k); cell >= 0) cell = codes[static_cast<Index>(cell)];
    }
  }
  return index.levels();
}

// Closes the gaps that empty lines left between the chunks.
Table Join(std::vector<Chunk>& chunks, CsvLayout& layout, const std::vector<bool>& text,
           const std::shared_ptr<double[]>& cells) {
  const Index width = std::ssize(layout.names);
  Table table;
  for (Index k = 0; k < width; ++k) {
    table.columns.push_back({.name = layout.names[k],
                             .kind = text[k] ? ColumnKind::kText : ColumnKind::kNumber,
                             .levels = MergeLevels(chunks, k),
                             .cells = &cells[k],
                             .stride = width,
                             .owner = cells});
  }
  for (const Chunk& chunk : chunks) table.rows += std::ssize(chunk.lines);
  std::vector<Index> lines;
  lines.reserve(table.rows);
  AdviseLargePages(lines.data(), table.rows * sizeof(Index));
  Index line = layout.first_line;
  for (const Chunk& chunk : chunks) {
    double* const place = &cells[std::ssize(lines) * width];
    if (place != chunk.cells.data())
      std::copy_n(chunk.cells.data(), std::ssize(chunk.lines) * width, place);
    for (const Index offset : chunk.lines) lines.push_back(line + offset);
    layout.notes.insert(layout.notes.end(), chunk.notes.begin(), chunk.notes.end());
    line += chunk.line_count;
  }
  layout.first_line = line;
  table.lines = std::make_shared<const std::vector<Index>>(std::move(lines));
  return table;
}

// Counts in bytes, a few lines at a time, which the compiler can do in vectors.
Index CountLines(std::string_view part) {
  Index lines = 1;
  for (std::size_t first = 1; first < part.size(); first += 240) {
    const std::size_t end = std::min(first + 240, part.size());
    unsigned char found = 0;
    for (std::size_t i = first; i < end; ++i) {
      found += static_cast<unsigned char>(part[i - 1] == '\n') +
               (static_cast<unsigned char>(part[i - 1] == '\r') &
                static_cast<unsigned char>(part[i] != '\n'));
    }
    lines += found;
  }
  return lines;
}

}  // namespace

// Only a quote can hide a line's end.
std::vector<std::string_view> SplitBody(std::string_view body, char delimiter, std::size_t wanted) {
  std::vector<std::string_view> parts;
  for (std::size_t taken = 0; taken < wanted && !body.empty(); taken += parts.back().size()) {
    std::size_t end =
        std::min(body.find_first_of("\r\n", std::min(kChunkBytes, wanted)), body.size() - 1) + 1;
    if (body.substr(end - 1).starts_with("\r\n")) ++end;
    if (body.substr(0, end).contains('"')) {
      CsvScanner scanner(body, delimiter);
      while (scanner.position() < body.data() + end || !scanner.record_ended()) scanner.Field();
      end = scanner.position() - body.data();
    }
    parts.push_back(body.substr(0, end));
    body.remove_prefix(end);
  }
  return parts;
}

std::optional<double> PlainCell(std::string_view cell, bool trust_points) {
  double value = 0;
  const auto [stop, error] = std::from_chars(cell.begin(), cell.end(), value);
  if (error == std::errc() && stop == cell.end() && !IsLongInteger(cell, value) &&
      (trust_points || !cell.contains('.')))
    return value;
  if (SpellsMissing(cell)) return kNaN;
  return {};
}

Table ReadBody(const Context& context, std::span<const std::string_view> parts, CsvLayout& layout,
               const std::string& source, std::vector<bool>& text, bool trust_points) {
  const Index width = std::ssize(layout.names);
  std::vector<Index> starts(parts.size() + 1);
  context.ParallelFor(std::ssize(parts), [&](Index i) { starts[i + 1] = CountLines(parts[i]); });
  std::partial_sum(starts.begin(), starts.end(), starts.begin());
  context.RequireMemory(8.0 * starts.back() * width, "holding " + source,
                        "split it, or take a sample");
  // Left uninitialised, so that the threads share the cost of touching it first.
  const std::shared_ptr<double[]> cells(new double[(starts.back() + 1) * width]);
  AdviseLargePages(cells.get(), starts.back() * width * sizeof(double));
  const MutableView room(cells.get(), starts.back(), width);

  std::vector<Chunk> chunks(parts.size());
  for (std::vector<bool> tried; tried != text;) {
    tried = text;
    context.ParallelFor(std::ssize(parts), [&](Index i) {
      chunks[i] = ChunkParser(parts[i], layout, tried, trust_points,
                              room.Rows(starts[i], starts[i + 1] - starts[i]))
                      .Parse();
    });
    Index line = layout.first_line;
    for (const Chunk& chunk : chunks) {
      if (!chunk.fault.empty())
        Fail("{}, line {}: {}", source, line + chunk.lines.back(), chunk.fault);
      line += chunk.line_count;
      for (std::size_t k = 0; k < text.size(); ++k) text[k] = text[k] || chunk.not_plain[k];
    }
  }
  Table table = Join(chunks, layout, text, cells);
  table.source = source;
  return table;
}

}  // namespace rbfnet
