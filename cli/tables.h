// Reading and writing tables, as every subcommand does it.
#pragma once

#include "cli/command.h"
#include "cli/table_file.h"
#include "rbfnet/model/model.h"

namespace rbfnet::cli {

/// Loads the file that the "model" argument names, which must have targets.
Model LoadPredictor(const Arguments& arguments);

/// `options`, then those that say how a file is spelled.
std::vector<Option> WithReadingOptions(std::vector<Option> options);

/// How the arguments say that a file is spelled.
CsvOptions ReadingOptions(const Arguments& arguments);

/// The same, expecting a model's columns and those of --keep.
CsvOptions ReadingOptions(const Arguments& arguments, const Model& model);

/// All of the file that the "table" argument names.
Table ReadTableFor(const Model& model, const Arguments& arguments, const Context& context);

/// Streams that file to `output`. For each block, `work` takes the aligned inputs and gives
/// about `width` columns that own their cells; those of --keep follow them.
void MapTable(const Model& model, const Arguments& arguments, const Context& context,
              const std::string& output, Index width,
              const std::function<Table(const Table& inputs)>& work);

/// The column names in an option's values. A value that is not a name in
/// `table`, if there is one, is a list of them with commas between.
std::vector<std::string> NamesIn(const Arguments& arguments, const std::string& key,
                                 const Table* table = nullptr);

Option WeightOption();
Option GroupsOption();

/// Those of --weight; empty if it is not given.
Vector WeightsOf(const Table& table, const Arguments& arguments);

void AddColumns(Table& table, Matrix values, const std::vector<std::string>& names);

/// Any whose name is taken gains "_input".
void AddColumns(Table& table, Table more);

/// The columns of `source` that --keep names.
Table KeptColumns(const Table& source, const Arguments& arguments);

}  // namespace rbfnet::cli
