#include "cli/table_file.h"

#include "core/fail.h"
#include "core/input_file.h"
#include "core/numeric.h"
#include "core/suffixes.h"
#include "csv/blocks.h"
#include "table/format_settler.h"
#include "table/interpret.h"

namespace rbfnet::cli {
namespace {

// A cell takes 8 bytes as Arrow decodes it, as many in a table, and as many again in the work.
constexpr double kBytesPerCell = 24;

class ParquetFile {
 public:
  ParquetFile(const Extensions& extensions, const Context& context, std::string path,
              CsvOptions options, double block_cells)
      : extensions_(extensions),
        context_(context),
        path_(std::move(path)),
        options_(std::move(options)),
        block_cells_(static_cast<Index>(block_cells)) {}

  // The table, if it is all one block.
  std::optional<Table> Whole() {
    std::optional<Table> whole;
    Scan([&](Table& block, bool last) {
      if (last) whole = std::move(block);
      return false;
    });
    return whole;
  }

  void ForEachBlock(const std::function<void(const Table&)>& visit) {
    Scan([&](Table& block, bool /*last*/) {
      settler_.Settle(block);
      visit(block);
      return true;
    });
  }

 private:
  void Scan(const BlockVisitor& visit) {
    Spelling spelling;
    double done = 0;
    extensions_.read_parquet(path_, options_, block_cells_, [&](ParquetBlock block) {
      Table& table = block.table;
      table.source = path_;
      table.lines = std::make_shared<const std::vector<Index>>(std::move(block.rows));
      for (Column& column : table.columns)
        column.format = {options_.decimal, options_.date_order, options_.last_year};
      table.spelling = spelling;
      NoteDecimalMarks(table);
      spelling = table.spelling;
      TidyColumns(table, block.notes);
      for (const std::string& note : block.notes) {
        if (noted_.insert(note).second) context_.Note(note);
      }
      const Context::Part part(context_, std::exchange(done, block.done), block.done);
      return visit(table, block.done == 1);
    });
  }

  const Extensions& extensions_;
  const Context& context_;
  std::string path_;
  CsvOptions options_;
  Index block_cells_;
  std::set<std::string> noted_;
  FormatSettler settler_{context_, std::bind_front(&ParquetFile::Scan, this)};
};

// A sheet is read as the text that it would be saved as, so that its titles, units and totals are
// found as they are in any other file.
Table ReadSheet(const Arguments& arguments, const Context& context, const std::string& key,
                CsvOptions options) {
  auto [source, text, note] = arguments.extensions.read_sheet(
      arguments.Text(key), key == "table" ? arguments.TextOr("--sheet", "") : "", options);
  if (!note.empty()) context.Note(note);
  options.delimiter = ',';
  options.encoding = "UTF-8";
  return ParseCsv(context, std::move(text), source, options);
}

// The bare program has no extensions, so there the library refuses the other formats by name.
TableFormat FormatToRead(const Arguments& arguments, const std::string& key) {
  const TableFormat format = TableFormatOf(arguments.Text(key));
  if (key == "table" && arguments.Has("--sheet") && format != TableFormat::kWorkbook)
    Fail<InvalidOption>("--sheet needs a workbook, such as .xlsx; got {}", arguments.Text(key));
  if (!arguments.extensions.read_parquet) return TableFormat::kText;
  // A missing file gets the message that any other would.
  if (format != TableFormat::kText) InputFile(arguments.Text(key), arguments.Text(key));
  return format;
}

bool WritesParquet(const Arguments& arguments, const std::string& path) {
  return TableFormatOf(path) == TableFormat::kParquet && arguments.extensions.write_parquet;
}

}  // namespace

TableFile OpenTable(const Arguments& arguments, const Context& context, const std::string& key,
                    const CsvOptions& options) {
  const TableFormat format = FormatToRead(arguments, key);
  if (format == TableFormat::kText) {
    const CsvFile file(context, arguments.Text(key), options);
    return {file, file.whole()};
  }
  std::optional<Table> whole;
  if (format == TableFormat::kParquet) {
    const auto file =
        std::make_shared<ParquetFile>(arguments.extensions, context, arguments.Text(key), options,
                                      std::min(context.memory() / 10 / kBytesPerCell, 1e6));
    whole = file->Whole();
    if (!whole) return {std::bind_front(&ParquetFile::ForEachBlock, file), {}};
  } else {
    whole = ReadSheet(arguments, context, key, options);
  }
  return {[table = *whole](const auto& visit) { visit(table); }, whole};
}

Table ReadTable(const Arguments& arguments, const Context& context, const std::string& key,
                const CsvOptions& options) {
  const TableFormat format = FormatToRead(arguments, key);
  if (format == TableFormat::kText) return ReadCsv(context, arguments.Text(key), options);
  if (format == TableFormat::kWorkbook) return ReadSheet(arguments, context, key, options);
  std::optional<Table> whole = ParquetFile(arguments.extensions, context, arguments.Text(key),
                                           options, context.memory() / kBytesPerCell)
                                   .Whole();
  if (!whole)
    Fail<TooLarge>("holding {} needs more memory than is allowed; split it, or take a sample",
                   arguments.Text(key));
  return std::move(*whole);
}

TableWriter::TableWriter(const Arguments& arguments, const std::string& path)
    : extensions_(arguments.extensions) {
  CheckName(arguments, path);
  if (WritesParquet(arguments, path)) {
    parquet_ = std::make_unique<OutputFile>(path);
  } else {
    text_ = std::make_unique<CsvWriter>(path);
  }
}

void TableWriter::CheckName(const Arguments& arguments, const std::string& path) {
  if (WritesParquet(arguments, path)) {
    arguments.extensions.write_parquet(nullptr);
  } else {
    DelimiterForName(path);
  }
}

void TableWriter::Write(const Context& context, const Table& table) {
  if (text_) text_->Write(context, table);
  if (parquet_) parquet_->Write(extensions_.write_parquet(&table));
}

void TableWriter::Commit() {
  if (text_) text_->Commit();
  if (!parquet_) return;
  parquet_->Write(extensions_.write_parquet(nullptr));
  parquet_->Commit();
}

void WriteTable(const Arguments& arguments, const Context& context, const Table& table,
                const std::string& path) {
  TableWriter writer(arguments, path);
  writer.Write(context, table);
  writer.Commit();
}

}  // namespace rbfnet::cli
