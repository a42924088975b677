// A block of a large file may hold only cells such as 03/04/2026 or 1.234, which another part of
// the file settles.
#pragma once

#include <map>
#include <set>

#include "table/format_clues.h"

namespace rbfnet {

/// Takes a block and whether it is the file's last, and returns whether to go on.
using BlockVisitor = std::function<bool(Table& block, bool last)>;

class FormatSettler {
 public:
  /// `scan` shows the file's blocks from its start. It is called only if a block leaves doubt.
  FormatSettler(const Context& context, std::function<void(const BlockVisitor&)> scan)
      : context_(context), scan_(std::move(scan)) {}

  /// Gives each column the format that it has in the whole file.
  void Settle(Table& block);

 private:
  void AddClues(const Table& block);
  void RequireOneDecimalMark(const Table& block, const Column& column);

  const Context& context_;
  std::function<void(const BlockVisitor&)> scan_;
  std::map<std::string, FormatClues> clues_;
  std::optional<Spelling> file_spelling_;  // Set once the clues are those of the whole file.
  std::set<std::string> read_with_points_;
};

}  // namespace rbfnet
