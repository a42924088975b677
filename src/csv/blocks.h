// One pass over delimited text, a block of rows at a time.
#pragma once

#include <utility>

#include "csv/decoder.h"
#include "csv/layout.h"

namespace rbfnet {

/// Drops empty and index columns, and gives the rest distinct names.
void TidyColumns(Table& table, std::vector<std::string>& notes);

class CsvBlocks {
 public:
  /// Appends up to a count of bytes, and returns whether there may be more.
  using Refill = std::function<bool(std::string& bytes, std::size_t count)>;

  /// Borrows the options. `text_fields`, if not empty, are those that an earlier pass found.
  CsvBlocks(const Context& context, Refill refill, std::string source, const CsvOptions& options,
            std::size_t block_bytes, std::vector<bool> text_fields = {});

  bool done() const { return done_; }
  Table Next();

  /// Which fields have held something other than plain numbers.
  const std::vector<bool>& text_fields() const { return text_fields_; }

  /// On what was left out or renamed since the last call.
  std::vector<std::string> TakeNotes() { return std::exchange(notes_, {}); }

 private:
  void Fill(std::size_t size);
  std::vector<std::string_view> NextParts();
  void DropTotals(Table& table);

  const Context& context_;
  Refill refill_;
  std::string source_;
  const CsvOptions& options_;
  Decoder decoder_;
  std::size_t block_bytes_;
  std::vector<bool> text_fields_;

  std::string text_;
  std::size_t start_ = 0;  // Of the rows not yet parsed, which are at the layout's first line.
  bool exhausted_ = false;
  bool done_ = false;
  Index blocks_read_ = 0;
  CsvLayout layout_;
  Spelling spelling_;
  bool trust_points_ = true;
  std::vector<std::string> notes_;
};

}  // namespace rbfnet
