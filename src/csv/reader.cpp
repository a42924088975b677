#include <set>

#include "core/input_file.h"
#include "core/suffixes.h"
#include "csv/blocks.h"
#include "rbfnet/table/csv.h"
#include "table/format_settler.h"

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
  void Scan(bool read_ahead, const BlockVisitor& visit) {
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

  void SettleFormats(Table& block) { settler_.Settle(block); }

 private:
  const Context& context_;
  Rereadable input_;
  std::string source_;
  CsvOptions options_;
  std::vector<bool> text_fields_;
  std::set<std::string> noted_;
  FormatSettler settler_{context_, std::bind_front(&Reader::Scan, this, false)};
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
