// Finds the delimiter and the header of a file from its first records.
#pragma once

#include "csv/asides.h"
#include "rbfnet/table/csv.h"

namespace rbfnet {

struct CsvLayout {
  char delimiter = ',';
  std::vector<std::string> names;  ///< One for each field; empty where the header has none.
  std::string_view body;           ///< The text below the header.
  Index first_line = 1;            ///< Of the body.
  bool named = true;
  bool keeps_rows = false;  ///< Whether every line that can be read as a row is one.
  RowShape shape = {};
  std::vector<std::string> notes = {};  ///< On lines that were left out of the body.
  std::vector<Fields> sample = {};      ///< Its first rows that are not empty.
};

CsvLayout FindLayout(std::string_view text, const std::string& source, const CsvOptions& options);

/// Cuts notes, and totals that are no rows, from the end of the body. It must end the file.
void DropFooters(CsvLayout& layout);

/// For each of the `names`, whether it is among the `listed`, in any case and spacing.
std::vector<bool> AreListed(std::span<const std::string> names,
                            std::span<const std::string> listed);

}  // namespace rbfnet
