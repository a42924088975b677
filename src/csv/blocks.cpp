#include "csv/blocks.h"

#include <set>

#include "core/fail.h"
#include "core/numeric.h"
#include "csv/body.h"
#include "csv/layout.h"
#include "table/interpret.h"
#include "table/numbers.h"
#include "table/text.h"

namespace rbfnet {
namespace {

// Text kept back from each block: more than any field, and rows enough to know a total by.
constexpr std::size_t kHeldBack = 2 * kMaxFieldBytes;
constexpr std::size_t kMaxRowBytes = 64 * kMaxFieldBytes;

Spelling SpellingOf(const CsvLayout& layout) {
  Spelling spelling{.doubt_points = layout.delimiter == ';'};
  for (const auto& record : layout.sample) {
    const auto has = [&](char mark) {
      return std::ranges::any_of(record, [&](const auto& cell) {
        return cell.contains(mark) && DecimalMarkOf(cell) == mark;
      });
    };
    spelling.saw_decimal_point = spelling.saw_decimal_point || has('.');
    spelling.saw_decimal_comma = spelling.saw_decimal_comma || has(',');
  }
  return spelling;
}

// Whether 1.234 can be read as it stands, before the rest of its column is seen.
bool TrustsPoints(const Spelling& spelling, std::optional<char> decimal) {
  if (decimal) return *decimal == '.';
  return !spelling.saw_decimal_comma && (spelling.saw_decimal_point || !spelling.doubt_points);
}

// The fields that the first rows show to need more than reading as numbers.
std::vector<bool> TextFields(const CsvLayout& layout, const CsvOptions& options,
                             const Spelling& spelling) {
  const bool trust_points = TrustsPoints(spelling, options.decimal);
  // Where thousands are grouped by points, commas mark decimals, and so do not separate fields.
  const bool points_may_group =
      !options.decimal && !spelling.saw_decimal_point && layout.delimiter != ',';
  const std::vector<bool> may_be_binary = AreListed(layout.names, options.verbatim_if_binary);
  std::vector<bool> text = AreListed(layout.names, options.verbatim);
  for (std::size_t k = 0; k < text.size(); ++k) {
    std::set<std::string_view> values;
    for (const Fields& row : layout.sample) {
      if (k >= row.size() || text[k]) continue;
      text[k] =
          !PlainCell(row[k], trust_points) || (points_may_group && DependsOnDecimalMark(row[k]));
      if (may_be_binary[k]) values.insert(row[k]);
    }
    if (may_be_binary[k] && values.size() <= 2) text[k] = true;
  }
  return text;
}

}  // namespace

void TidyColumns(Table& table, std::vector<std::string>& notes) {
  std::vector<Column> kept;
  std::set<std::string> names;
  for (Index k = 0; k < std::ssize(table.columns); ++k) {
    Column& column = table.columns[k];
    if (column.name.empty() || column.name.starts_with("Unnamed: ")) {
      Index row = 0;
      while (row < table.rows && std::isnan(column[row])) ++row;
      if (row == table.rows) continue;
      if (kept.empty()) {
        notes.push_back(
            Format("{}: left out the unnamed first column, as a row index", table.source));
        continue;
      }
      Fail("{}: column {} has values but no name in the header; name it or remove it",
           table.Where(row, column), k + 1);
    }
    if (const std::string name = ClaimName(column.name, names); name != column.name) {
      notes.push_back(Format("{}: a second column {} is called {}", table.source,
                             Quoted(column.name), Quoted(name)));
      column.name = name;
    }
    kept.push_back(std::move(column));
  }
  table.columns = std::move(kept);
}

CsvBlocks::CsvBlocks(const Context& context, Refill refill, std::string source,
                     const CsvOptions& options, std::size_t block_bytes,
                     std::vector<bool> text_fields)
    : context_(context),
      refill_(std::move(refill)),
      source_(std::move(source)),
      options_(options),
      decoder_(options.encoding),
      block_bytes_(block_bytes),
      text_fields_(std::move(text_fields)) {
  Fill(block_bytes_ + kHeldBack);
  if (text_.starts_with("\uFEFF")) text_.erase(0, 3);
  layout_ = FindLayout(text_, source_, options);
  start_ = layout_.body.data() - text_.data();
  spelling_ = SpellingOf(layout_);
  trust_points_ = TrustsPoints(spelling_, options.decimal);
  if (text_fields_.empty()) text_fields_ = TextFields(layout_, options, spelling_);
}

void CsvBlocks::Fill(std::size_t size) {
  text_.erase(0, std::exchange(start_, 0));
  while (!exhausted_ && text_.size() < size) {
    context_.Poll();
    context_.RequireMemory(3.0 * text_.size(), "holding " + source_, "split it, or take a sample");
    const std::size_t decoded = text_.size();
    exhausted_ = !refill_(text_, std::min(size - decoded + 64, kMaxRowBytes));
    if (decoder_.Decode(text_, decoded, exhausted_)) continue;
    Fail(
        "{}, line {}: this is not {} text; name its encoding, as in --encoding windows-1252 or "
        "--encoding utf-16, or save it as CSV UTF-8",
        source_, layout_.first_line + std::ranges::count(text_, '\n'), options_.encoding);
  }
}

// Whole records: all that are left, or else about a block's worth.
std::vector<std::string_view> CsvBlocks::NextParts() {
  for (std::size_t size = block_bytes_ + kHeldBack;; size *= 2) {
    if (text_.size() - start_ < size && !exhausted_) Fill(size);
    layout_.body = std::string_view(text_).substr(start_);
    if (exhausted_) DropFooters(layout_);
    std::vector<std::string_view> parts =
        SplitBody(layout_.body, layout_.delimiter, exhausted_ ? text_.size() : block_bytes_);
    if (exhausted_ || parts.back().end() != layout_.body.end() || size > kMaxRowBytes) return parts;
  }
}

void CsvBlocks::DropTotals(Table& table) {
  constexpr int kMostTotals = 2;
  const std::vector<bool> categories = AreListed(layout_.names, options_.verbatim);
  for (int n = 0; n < kMostTotals && EndsInTotals(table, blocks_read_ > 0, categories); ++n) {
    const Index line = table.NumberOf(table.rows - 1);
    if (layout_.keeps_rows) {
      layout_.notes.push_back(Format("line {} looks like a row of totals, but is kept", line));
      return;
    }
    layout_.notes.push_back(Format("left out line {}, as a row of totals", line));
    --table.rows;
  }
}

Table CsvBlocks::Next() {
  const std::vector<std::string_view> parts = NextParts();
  Table table = ReadBody(context_, parts, layout_, source_, text_fields_, trust_points_);
  done_ = exhausted_;
  if (!done_) start_ = parts.back().end() - text_.data();
  if (!done_ && start_ == text_.size())
    Fail<TooLarge>("{}, line {}: a row is longer than {} bytes", source_, layout_.first_line,
                   kMaxRowBytes);

  table.named = layout_.named;
  table.spelling = spelling_;
  for (Column& column : table.columns)
    column.format = {options_.decimal, options_.date_order, options_.last_year};
  NoteDecimalMarks(table);
  spelling_ = table.spelling;
  if (done_) DropTotals(table);
  ++blocks_read_;
  for (const std::string& note : std::exchange(layout_.notes, {})) {
    if (std::string full = Format("{}: {}", source_, note); !std::ranges::contains(notes_, full))
      notes_.push_back(std::move(full));
  }
  TidyColumns(table, notes_);
  return table;
}

}  // namespace rbfnet
