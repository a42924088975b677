// Delimited text, as people and spreadsheets save it.
#pragma once

#include <filesystem>

#include "rbfnet/core/context.h"
#include "rbfnet/table/table.h"

namespace rbfnet {

inline constexpr Index kMaxFieldBytes = 1 << 20;

struct CsvOptions {
  /// Found among comma, semicolon, tab, bar and runs of spaces if unset.
  std::optional<char> delimiter = {};
  std::string encoding = "UTF-8";

  /// Without a header the columns are x0, x1 and so on.
  bool header = true;
  bool numbers_mean_no_header = false;  ///< If not, a first row of numbers is an error.
  std::optional<char> decimal = {};
  std::optional<DateOrder> date_order = {};
  std::optional<int> last_year = {};  ///< The latest that a year of two digits can mean.

  /// Names that the header should hold. They tell it from titles above it.
  std::vector<std::string> expected = {};

  /// Columns to keep as they are spelled, even if they look like numbers.
  std::vector<std::string> verbatim = {};

  /// The same, if the first rows show at most two values, as the labels of two classes do.
  std::vector<std::string> verbatim_if_binary = {};

  /// To answer row for row, name the columns that must hold numbers or dates. A line is then left
  /// out only if it cannot be read as a row; totals and rows of empty cells stay.
  std::optional<std::vector<std::string>> keep_rows_numeric_in = {};
};

/// Reads a file, gzip or not; "-" is standard input. Columns of plain numbers
/// are parsed; the rest are text, for the encoder to interpret.
/// @throws InvalidData with the line of a fault, FileError, TooLarge.
[[nodiscard]] Table ReadCsv(const Context& context, const std::filesystem::path& path,
                            const CsvOptions& options = {});

/// The same for bytes in memory; `source` names them in messages.
[[nodiscard]] Table ParseCsv(const Context& context, std::string bytes, const std::string& source,
                             const CsvOptions& options = {});

/// A file of any size as Blocks, each a small part of the context's memory.
/// Standard input is first copied to TMPDIR. The context is borrowed.
class CsvFile {
 public:
  CsvFile(const Context& context, const std::filesystem::path& path, CsvOptions options = {});

  /// The table, if it is all one block.
  const std::optional<Table>& whole() const { return whole_; }

  void operator()(const std::function<void(const Table&)>& visit) const;

 private:
  class Reader;

  std::shared_ptr<Reader> reader_;
  std::optional<Table> whole_;
};

class OutputFile;

/// Writes a header and rows, with numbers in digits that read back exactly; "-"
/// is standard output, and a name in .tsv gets tabs. Text that a spreadsheet would run as a formula
/// gains a leading apostrophe. Any file at `path` stays as it was until Commit.
class CsvWriter {
 public:
  /// @throws InvalidOption for the name of another format, such as .xlsx.
  explicit CsvWriter(const std::filesystem::path& path);

  /// Every table must have the columns of the first.
  void Write(const Context& context, const Table& table);
  void Commit();

 private:
  char delimiter_;
  std::shared_ptr<OutputFile> file_;
  bool has_header_ = false;
};
void WriteCsv(const Context& context, const Table& table, const std::filesystem::path& path);

}  // namespace rbfnet
