#include <cmath>
#include <map>
#include <ranges>
#include <set>

#include "core/fail.h"
#include "core/input_file.h"
#include "core/suffixes.h"
#include "csv/blocks.h"
#include "rbfnet/table/csv.h"
#include "table/format_clues.h"
#include "table/text.h"

namespace rbfnet {
namespace {

constexpr std::size_t kWhole = std::size_t{1} << 60U;

std::string SourceName(const std::filesystem::path& path) {
  return path == "-" ? "standard input" : path.string();
}

// A block's cells take up to four times its text, and work on them as much again.
std::size_t BlockBytes(const Context& context) {
  return static_cast<std::size_t>(std::clamp(context.memory() / 50, 65536.0, 8e6));
}

Table ReadWhole(const Context& context, CsvBlocks::Refill refill, const std::string& source,
                const CsvOptions& options) {
  CsvBlocks blocks(context, std::move(refill), source, options, kWhole);
  Table table = blocks.Next();
  for (const std::string& note : blocks.TakeNotes()) context.Note(note);
  return table;
}

}  // namespace

Table ParseCsv(const Context& context, std::string bytes, const std::string& source,
               const CsvOptions& options) {
  const auto refill = [&](std::string& text, std::size_t /*count*/) {
    text = std::move(bytes);
    return false;
  };
  return ReadWhole(context, refill, source, options);
}

Table ReadCsv(const Context& context, const std::filesystem::path& path,
              const CsvOptions& options) {
  RequireTextName(path);
  InputFile file(path, SourceName(path));
  context.RequireMemory(3 * file.size(), "holding " + SourceName(path),
                        "split it, or take a sample");
  const auto refill = [&](std::string& text, std::size_t count) {
    if (text.empty()) file.Reserve(text);
    return file.Append(text, count);
  };
  return ReadWhole(context, refill, SourceName(path), options);
}

class CsvFile::Reader {
 public:
  Reader(const Context& context, const std::filesystem::path& path, CsvOptions options)
      : context_(context),
        input_(context, path),
        source_(SourceName(path)),
        options_(std::move(options)) {}

  // Calls visit(block, last) for as long as it returns true. If asked, the next block is read
  // meanwhile, so that neither job's serial steps leave threads idle.
  void Scan(bool read_ahead, const std::function<bool(Table&, bool)>& visit) {
    InputFile file(input_.path(), source_);
    CsvBlocks blocks(context_, std::bind_front(&InputFile::Append, &file), source_, options_,
                     BlockBytes(context_), text_fields_);
    double done = 0;
    for (Table block = blocks.Next();;) {
      text_fields_ = blocks.text_fields();
      for (const std::string& note : blocks.TakeNotes()) {
        if (noted_.insert(note).second) context_.Note(note);
      }
      const Context::Part part(context_, std::exchange(done, file.done()), file.done());
      const bool last = blocks.done();
      bool going = true;
      Table next;
      context_.ParallelFor(read_ahead && !last ? 2 : 1, [&](Index task) {
        if (task == 0) going = visit(block, last);
        if (task == 1) next = blocks.Next();
      });
      if (last || !going) return;
      block = read_ahead ? std::move(next) : blocks.Next();
    }
  }

  // A block may hold only cells such as 03/04/2026 or 1.234, which another part of the file
  // settles.
  void SettleFormats(Table& block) {
    const auto in_doubt = [&] {
      return std::ranges::any_of(block.columns, [&](const Column& column) {
        return clues_[column.name].LeaveDoubt(column.format);
      });
    };
    if (!file_spelling_) AddClues(block);
    if (!file_spelling_ && in_doubt()) {
      Scan(false, [&](const Table& other, bool last) {
        context_.Progress("reading formats", 1);
        AddClues(other);
        if (last) file_spelling_ = other.spelling;
        return in_doubt();
      });
    }
    block.spelling = file_spelling_.value_or(block.spelling);
    for (Column& column : block.columns) {
      column.format = column.format.Or(clues_[column.name].Format());
      RequireOneDecimalMark(block, column);
    }
  }

 private:
  void AddClues(const Table& block) {
    for (const Column& column : block.columns) clues_[column.name].Add(column);
  }

  // Rows that were read with decimal points have been used, and cannot be taken back.
  void RequireOneDecimalMark(const Table& block, const Column& column) {
    if (column.kind == ColumnKind::kNumber && !read_with_points_.contains(column.name)) {
      const auto is_fraction = [&](Index row) {
        return std::abs(column[row] - std::rint(column[row])) > 0;
      };
      if (std::ranges::any_of(std::views::iota(Index{0}, block.rows), is_fraction))
        read_with_points_.insert(column.name);
    }
    if (column.format.decimal != ',' || !read_with_points_.contains(column.name)) return;
    Fail(
        "{}: column {} has both decimal points and cells that only a decimal comma explains; pass "
        "--decimal , if points group its thousands, or else correct those cells",
        source_, Quoted(column.name));
  }

  const Context& context_;
  Rereadable input_;
  std::string source_;
  CsvOptions options_;
  std::vector<bool> text_fields_;
  std::set<std::string> noted_;
  std::map<std::string, FormatClues> clues_;
  std::optional<Spelling> file_spelling_;  // Set once the clues are those of the whole file.
  std::set<std::string> read_with_points_;
};

CsvFile::CsvFile(const Context& context, const std::filesystem::path& path, CsvOptions options)
    : reader_(std::make_shared<Reader>(context, path, std::move(options))) {
  RequireTextName(path);
  reader_->Scan(false, [&](Table& block, bool last) {
    if (last) whole_ = std::move(block);
    return false;
  });
}

void CsvFile::operator()(const std::function<void(const Table&)>& visit) const {
  if (whole_) {
    visit(*whole_);
    return;
  }
  reader_->Scan(true, [&](Table& block, bool /*last*/) {
    reader_->SettleFormats(block);
    visit(block);
    return true;
  });
}

}  // namespace rbfnet
