// Tables in files. The library reads and writes delimited text; Parquet and workbooks go through
// the extensions.
#pragma once

#include "cli/command.h"
#include "core/output_file.h"
#include "rbfnet/table/csv.h"

namespace rbfnet::cli {

struct TableFile {
  Blocks blocks;
  std::optional<Table> whole;  ///< If it is all one block.
};

/// Opens the file that the argument `key` names, to be read in bounded memory.
TableFile OpenTable(const Arguments& arguments, const Context& context, const std::string& key,
                    const CsvOptions& options);

/// Reads all of that file.
Table ReadTable(const Arguments& arguments, const Context& context, const std::string& key,
                const CsvOptions& options);

/// As CsvWriter, but a name in .parquet gets that format.
class TableWriter {
 public:
  TableWriter(const Arguments& arguments, const std::string& path);

  /// Refuses a name that cannot be written, without making a file.
  static void CheckName(const Arguments& arguments, const std::string& path);

  void Write(const Context& context, const Table& table);
  void Commit();

 private:
  const Extensions& extensions_;
  std::unique_ptr<CsvWriter> text_;
  std::unique_ptr<OutputFile> parquet_;
};

void WriteTable(const Arguments& arguments, const Context& context, const Table& table,
                const std::string& path);

}  // namespace rbfnet::cli
