// Reading and writing tables, as every subcommand does it.
#pragma once

#include "cli/command.h"
#include "rbfnet/model/model.h"
#include "rbfnet/table/csv.h"

namespace rbfnet::cli {

/// Loads the file that the "model" argument names, which must have targets.
Model LoadPredictor(const Arguments& arguments);

/// `options`, then those that say how a file is spelled.
std::vector<Option> WithReadingOptions(std::vector<Option> options);

/// Reads the file that the "table" argument names.
Table ReadTable(const Arguments& arguments, const Context& context,
                std::vector<std::string> expected, std::vector<std::string> verbatim);

/// How the arguments say that a file is spelled.
CsvOptions ReadingOptions(const Arguments& arguments);

/// The same with a model's columns, and those of --keep.
Table ReadTableFor(const Model& model, const Arguments& arguments, const Context& context);

/// The column names in an option's values. A value that is not a name in
/// `table`, if there is one, is a list of them with commas between.
std::vector<std::string> NamesIn(const Arguments& arguments, const std::string& key,
                                 const Table* table = nullptr);

/// Columns that borrow `values`.
void AddColumns(Table& table, MatrixView values, const std::vector<std::string>& names);

/// Adds the columns of `source` that --keep names.
void KeepColumns(Table& table, const Table& source, const Arguments& arguments);

}  // namespace rbfnet::cli
