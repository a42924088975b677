#include "table/csv_body.h"

#include <map>

#include "core/fail.h"
#include "core/numeric.h"
#include "table/csv_scanner.h"
#include "table/levels.h"
#include "table/numbers.h"
#include "table/text.h"

namespace rbfnet {
namespace {

constexpr std::size_t kChunkBytes = 1 << 20;

// Whole records, about kChunkBytes of them. Only a quote can hide a line's end.
std::vector<std::string_view> SplitBody(std::string_view body, char delimiter) {
  std::vector<std::string_view> parts;
  while (!body.empty()) {
    std::string_view part =
        body.substr(0, std::min(body.find('\n', kChunkBytes), body.size() - 1) + 1);
    if (part.find('"') != std::string_view::npos) {
      CsvScanner scanner(body, delimiter);
      while (scanner.position() < part.data() + part.size() || !scanner.record_ended())
        scanner.Field();
      part = {body.data(), scanner.position()};
    }
    parts.push_back(part);
    body.remove_prefix(part.size());
  }
  return parts;
}

struct Chunk {
  Vector cells;              // Row by row; text as a position in `levels`.
  std::vector<Index> lines;  // Of each row, from the chunk's start.
  Index line_count = 0;
  std::map<Index, LevelIndex> levels;
  std::vector<bool> not_plain;  // Fields that have to be read again, as text.
  std::string fault;            // At the last of `lines`.
};

class ChunkParser {
 public:
  ChunkParser(std::string_view part, const CsvLayout& layout, const std::vector<bool>& text,
              bool trust_points)
      : scanner_(part, layout.delimiter),
        names_(layout.names),
        text_(text),
        trust_points_(trust_points) {
    chunk_.not_plain.resize(names_.size());
    chunk_.cells.reserve(part.size() / 4);
    while (required_ > 0 && names_[required_ - 1].empty()) --required_;
  }

  Chunk Parse() && {
    while (!scanner_.done() && chunk_.fault.empty()) ParseRecord();
    chunk_.line_count = scanner_.lines_passed();
    return std::move(chunk_);
  }

 private:
  double Cell(Index k, bool& blank) {
    double value = kNaN;
    const bool wanted = k < std::ssize(names_);
    if (wanted && trust_points_ && !text_[k] && scanner_.Number(value)) {
      blank = false;
      return value;
    }
    const std::string_view field = scanner_.Field();
    if (field.empty()) return kNaN;
    blank = false;
    if (scanner_.quote_unclosed()) {
      chunk_.fault = "a quote is opened and never closed; close or remove it";
    } else if (std::ssize(field) > kMaxFieldBytes) {
      chunk_.fault =
          fmt::format("a field is longer than {} bytes; look for a stray quote", kMaxFieldBytes);
    } else if (!wanted) {
      chunk_.fault = fmt::format(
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
  bool SkipRepeatedHeader() {
    const std::string& name = names_[0];
    if (name.empty() || *scanner_.position() != name[0] || CsvScanner(scanner_).Field() != name)
      return false;
    if (names_.size() < 2 || CsvScanner(scanner_).Record() != names_) return false;
    scanner_.Record();
    return true;
  }

  void ParseRecord() {
    if (SkipRepeatedHeader()) return;
    const std::size_t start = chunk_.cells.size();
    chunk_.lines.push_back(scanner_.lines_passed());
    bool blank = true;
    Index fields = 0;
    do {
      const double value = Cell(fields, blank);
      if (fields++ < std::ssize(names_)) chunk_.cells.push_back(value);
    } while (!scanner_.record_ended());
    chunk_.cells.resize(start + (blank ? 0 : names_.size()), kNaN);
    if (blank) {
      chunk_.lines.pop_back();
    } else if (fields < required_ && chunk_.fault.empty()) {
      chunk_.fault =
          fmt::format("there are {} fields where the header has {}; complete the row or remove it",
                      fields, required_);
    }
  }

  CsvScanner scanner_;
  const std::vector<std::string>& names_;
  const std::vector<bool>& text_;
  bool trust_points_;
  Index required_ = std::ssize(names_);
  Chunk chunk_;
};

// Renumbers each chunk's levels of field k by one index, and returns its levels.
std::vector<std::string> MergeLevels(std::vector<Chunk>& chunks, Index k, Index width) {
  LevelIndex index;
  for (Chunk& chunk : chunks) {
    if (!chunk.levels.contains(k)) continue;
    Vector codes;
    for (const std::string& level : chunk.levels.at(k).levels())
      codes.push_back(index.CodeOf(level));
    for (Index i = k; i < std::ssize(chunk.cells); i += width) {
      if (chunk.cells[i] >= 0) chunk.cells[i] = codes[static_cast<Index>(chunk.cells[i])];
    }
  }
  return index.levels();
}

Table Join(const Context& context, std::vector<Chunk>& chunks, const CsvLayout& layout,
           const std::vector<bool>& text) {
  const Index width = std::ssize(layout.names);
  std::vector<Index> lines;
  std::vector<Index> first_rows;
  Index line = layout.first_line;
  for (const Chunk& chunk : chunks) {
    first_rows.push_back(std::ssize(lines));
    for (const Index offset : chunk.lines) lines.push_back(line + offset);
    line += chunk.line_count;
  }
  Table table{.rows = std::ssize(lines)};
  table.lines = std::make_shared<const std::vector<Index>>(std::move(lines));
  // Left uninitialised, so that the threads below share the cost of touching it first.
  const std::shared_ptr<double[]> cells(new double[(table.rows + 1) * width]);
  for (Index k = 0; k < width; ++k) {
    table.columns.push_back({.name = layout.names[k],
                             .kind = text[k] ? ColumnKind::kText : ColumnKind::kNumber,
                             .levels = MergeLevels(chunks, k, width),
                             .cells = &cells[k],
                             .stride = width,
                             .owner = cells});
  }
  context.ParallelFor(std::ssize(chunks), [&](Index i) {
    std::ranges::copy(chunks[i].cells, &cells[first_rows[i] * width]);
    chunks[i] = {};
  });
  return table;
}

}  // namespace

std::optional<double> PlainCell(std::string_view cell, bool trust_points) {
  double value = 0;
  const auto [stop, error] = std::from_chars(cell.begin(), cell.end(), value);
  if (error == std::errc() && stop == cell.end() &&
      (trust_points || cell.find('.') == std::string_view::npos))
    return value;
  if (SpellsMissing(cell)) return kNaN;
  return {};
}

Table ReadBody(const Context& context, const CsvLayout& layout, const std::string& source,
               std::vector<bool> text, bool trust_points) {
  const std::vector<std::string_view> parts = SplitBody(layout.body, layout.delimiter);
  std::vector<Chunk> chunks(parts.size());
  for (std::vector<bool> tried; tried != text;) {
    tried = text;
    context.ParallelFor(std::ssize(parts), [&](Index i) {
      chunks[i] = ChunkParser(parts[i], layout, tried, trust_points).Parse();
    });
    Index line = layout.first_line;
    for (const Chunk& chunk : chunks) {
      if (!chunk.fault.empty())
        Fail("{}, line {}: {}", source, line + chunk.lines.back(), chunk.fault);
      line += chunk.line_count;
      for (std::size_t k = 0; k < text.size(); ++k) text[k] = text[k] || chunk.not_plain[k];
    }
  }
  Table table = Join(context, chunks, layout, text);
  table.source = source;
  return table;
}

}  // namespace rbfnet
