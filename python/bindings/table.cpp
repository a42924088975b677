#include "model/names.h"
#include "python/bindings/bindings.h"
#include "table/column_index.h"
#include "table/levels.h"

namespace rbfnet::python {
namespace {

using Cells = nb::ndarray<nb::ro, nb::device::cpu>;

// Borrows each column of a one- or two-dimensional array of floats.
void Add(Table& table, const Cells& cells, const std::vector<std::string>& names,
         const std::string& kind, const std::vector<std::string>& levels, bool ordered) {
  const bool single = cells.dtype() == nb::dtype<float>();
  const bool flat = cells.ndim() == 1;
  if ((!single && cells.dtype() != nb::dtype<double>()) || (!flat && cells.ndim() != 2) ||
      std::cmp_not_equal(cells.shape(0), table.rows) ||
      (flat ? 1 : cells.shape(1)) != names.size()) {
    Fail("the cells must be floats, with {} rows and {} columns", table.rows, names.size());
  }
  const auto owner = std::make_shared<const Cells>(cells);
  const Index step = flat ? 0 : cells.stride(1) * static_cast<Index>(cells.itemsize());
  for (Index k = 0; k < std::ssize(names); ++k) {
    table.columns.push_back({names[k],
                             kColumnKindNames.Parse("kind", kind),
                             levels,
                             static_cast<const char*>(cells.data()) + k * step,
                             cells.stride(0),
                             single,
                             owner,
                             {},
                             ordered});
  }
}

// Each with its name, kind, levels and a copy of its cells.
auto ColumnsOf(const Table& table) {
  std::vector<std::tuple<std::string, std::string, std::vector<std::string>, Array>> columns;
  for (const Column& column : table.columns) {
    Matrix cells(table.rows, 1);
    for (Index i = 0; i < table.rows; ++i) cells(i, 0) = column[i];
    columns.emplace_back(column.name, kColumnKindNames[column.kind], column.levels,
                         ToArray(std::move(cells)));
  }
  return columns;
}

}  // namespace

void BindTable(nb::module_& module) {
  using namespace nb::literals;
  nb::class_<Table>(module, "Table")
      .def(
          "__init__",
          [](Table* self, Index rows, bool named) {
            new (self) Table{.rows = rows, .named = named};
          },
          "rows"_a, "named"_a)
      .def_ro("rows", &Table::rows)
      .def_ro("named", &Table::named)
      .def_prop_ro("width", [](const Table& self) { return self.columns.size(); })
      .def("columns", ColumnsOf)
      .def_rw("raw", &Table::raw)
      .def("add", Add, "cells"_a, "names"_a, "kind"_a = "number",
           "levels"_a = std::vector<std::string>(), "ordered"_a = false);
  module.def(
      "match_levels",
      [](std::vector<std::string> levels, const std::vector<std::string>& known) {
        return MatchLevels({.name = "", .levels = std::move(levels)}, known);
      },
      "levels"_a, "known"_a);
  module.def(
      "find_columns",
      [](const std::vector<std::string>& names, const std::vector<std::string>& wanted) {
        Table table;
        for (const std::string& name : names) table.columns.push_back({name});
        ColumnIndex index(table);
        std::vector<std::optional<Index>> positions;
        positions.reserve(wanted.size());
        for (const std::string& name : wanted) positions.push_back(index.Find(name));
        return positions;
      },
      "names"_a, "wanted"_a);
}

}  // namespace rbfnet::python
