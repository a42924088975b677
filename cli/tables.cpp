#include "cli/tables.h"

#include <sstream>

#include "model/names.h"
#include "rbfnet/rbfnet.h"
#include "table/gather.h"
#include "table/interpret.h"
#include "table/text.h"

namespace rbfnet::cli {
namespace {

std::optional<char> Character(const Arguments& arguments, const std::string& key,
                              std::string_view allowed) {
  if (!arguments.Has(key)) return {};
  static const std::map<std::string, std::string> words = {{"tab", "\t"},  {"\\t", "\t"},
                                                           {"space", " "}, {"comma", ","},
                                                           {"point", "."}, {"semicolon", ";"}};
  const std::string text =
      words.contains(arguments.Text(key)) ? words.at(arguments.Text(key)) : arguments.Text(key);
  if (text.size() != 1 || !allowed.contains(text[0])) {
    Fail<InvalidOption>("{} must be one of the characters {}; got {}", key, Quoted(allowed),
                        Quoted(text));
  }
  return text[0];
}

}  // namespace

Model LoadPredictor(const Arguments& arguments) {
  Model model = Load(arguments.Text("model"));
  if (model.outputs().names.empty())
    Fail("{} is a hidden layer alone, and predicts nothing", arguments.Text("model"));
  return model;
}

std::vector<Option> WithReadingOptions(std::vector<Option> options) {
  const std::string group = "How the file is spelled (needed only when a message asks)";
  using enum Option::Use;
  options.insert(
      options.end(),
      {{"--sheet", "Of a workbook, by name or from 1 (default: the one with the columns)", kValue,
        group},
       {"--delimiter", "One of , ; | : ^ ~ tab space", kValue, group},
       {"--decimal", "The decimal mark: . or ,", kValue, group},
       {"--date-order", "How to read 03/04/26: dmy, mdy or ymd", kValue, group},
       {"--last-year", "The latest year that two digits can mean", kValue, group},
       {"--encoding", "Such as windows-1252 or utf-16 (default: UTF-8)", kValue, group},
       {"--no-header", "The first row is data; columns are x0, x1, ...", kFlag, group}});
  return options;
}

CsvOptions ReadingOptions(const Arguments& arguments) {
  CsvOptions options{.delimiter = Character(arguments, "--delimiter", ",;|:^~\t "),
                     .encoding = arguments.TextOr("--encoding", "UTF-8"),
                     .header = !arguments.Has("--no-header"),
                     .decimal = Character(arguments, "--decimal", ".,")};
  if (arguments.Has("--date-order"))
    options.date_order = kDateOrderNames.Parse("--date-order", arguments.Text("--date-order"));
  if (const auto year = arguments.Number("--last-year", 1100, 9999))
    options.last_year = static_cast<int>(*year);
  return options;
}

CsvOptions ReadingOptions(const Arguments& arguments, const Model& model) {
  CsvOptions options = ReadingOptions(arguments);
  options.verbatim = NamesIn(arguments, "--keep");
  options.verbatim.append_range(arguments.All("--groups"));
  for (const ColumnEncoding& column : model.encoder().columns()) {
    options.expected.push_back(column.name);
    if (column.kind == ColumnKind::kCategory) options.verbatim.push_back(column.name);
  }
  if (model.outputs().classifies()) options.verbatim.push_back(model.outputs().names[0]);
  return options;
}

Table ReadTableFor(const Model& model, const Arguments& arguments, const Context& context) {
  return ReadTable(arguments, context, "table", ReadingOptions(arguments, model));
}

void MapTable(const Model& model, const Arguments& arguments, const Context& context,
              const std::string& output, Index width,
              const std::function<Table(const Table& inputs)>& work) {
  CsvOptions reading = ReadingOptions(arguments, model);
  std::vector<std::string>& numeric = reading.keep_rows_numeric_in.emplace();
  for (const ColumnEncoding& column : model.encoder().columns()) {
    if (column.numeric()) numeric.push_back(column.name);
  }
  TableWriter writer(arguments, output);
  UnseenLevels unseen;
  OpenTable(arguments, context, "table", reading).blocks([&](const Table& block) {
    const Table kept = KeptColumns(block, arguments);
    ForEachSlice(context, model.encoder().Align(block, unseen), width, [&](const Table& inputs) {
      Table result = work(inputs);
      AddColumns(result, CopyRows(kept, inputs.first_row, inputs.rows));
      writer.Write(context, result);
    });
  });
  writer.Commit();
  unseen.Report(context);
}

std::vector<std::string> NamesIn(const Arguments& arguments, const std::string& key,
                                 const Table* table) {
  std::vector<std::string> names;
  for (const std::string& value : arguments.All(key)) {
    const bool whole = table != nullptr && table->Find(value);
    if (whole || table == nullptr) names.push_back(value);
    std::istringstream list(whole ? "" : value);
    for (std::string name; std::getline(list, name, ',');) names.push_back(name);
  }
  return names;
}

Option WeightOption() { return {"--weight", "The column that holds each row's weight"}; }
Option GroupsOption() {
  return {"--groups",
          "A column, such as a patient, whose rows are held out together; it is no input"};
}

Vector WeightsOf(const Table& table, const Arguments& arguments) {
  if (!arguments.Has("--weight")) return {};
  const Column column =
      AsFullNumbers(table, table.columns[table.Require(arguments.Text("--weight"))], "weight");
  Vector weights(table.rows);
  for (Index i = 0; i < table.rows; ++i) weights[i] = column[i];
  return weights;
}

void AddColumns(Table& table, Matrix values, const std::vector<std::string>& names) {
  const auto owner = std::make_shared<const Matrix>(std::move(values));
  Table borrowed = Table::Borrow(*owner);
  for (std::size_t k = 0; k < names.size(); ++k) {
    borrowed.columns[k].name = names[k];
    borrowed.columns[k].owner = owner;
    table.columns.push_back(std::move(borrowed.columns[k]));
  }
}

Table KeptColumns(const Table& source, const Arguments& arguments) {
  return source.Select(NamesIn(arguments, "--keep", &source));
}

void AddColumns(Table& table, Table more) {
  for (Column& column : more.columns) {
    while (std::ranges::count(table.columns, column.name, &Column::name) > 0)
      column.name += "_input";
    table.columns.push_back(std::move(column));
  }
}

}  // namespace rbfnet::cli
