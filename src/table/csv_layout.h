// Finds the delimiter and the header of a file from its first records.
#pragma once

#include "rbfnet/table/csv.h"

namespace rbfnet {

struct CsvLayout {
  char delimiter = ',';
  std::vector<std::string> names;  ///< One for each field; empty where the header has none.
  std::string_view body;           ///< The text below the header.
  Index first_line = 1;            ///< Of the body.
  bool named = true;
  std::vector<std::string> notes;                ///< On rows that were left out of it.
  std::vector<std::vector<std::string>> sample;  ///< Its first records that are not empty.
};

CsvLayout FindLayout(std::string_view text, const std::string& source, const CsvOptions& options);

/// Cuts totals and notes from the end of the body, which must be the end of the file.
void DropFooters(CsvLayout& layout);

}  // namespace rbfnet
