// The command line, with the jobs that rbfnet.__main__ does for it.
#include "cli/main.h"
#include "python/bindings/bindings.h"
#include "rbfnet/core/error.h"

namespace rbfnet::python {
namespace {

// A failure in Python reads like any other, without a traceback.
auto InPython(const auto& work) {
  const nb::gil_scoped_acquire gil;
  try {
    return work();
  } catch (const nb::python_error& error) {
    throw Error(nb::str(error.value()).c_str());
  }
}

std::string BytesOf(const nb::object& bytes) {
  return std::string(ViewOf(nb::cast<nb::bytes>(bytes)));
}

cli::Extensions ExtensionsOf(nb::handle jobs) {
  using Path = std::filesystem::path;
  cli::Extensions extensions;
  extensions.onnx = [=](const Model& model) {
    return InPython([&] { return BytesOf(jobs.attr("onnx")(model)); });
  };
  extensions.plot = [=](const Model& model, const Matrix& raw, const Matrix& targets,
                        const std::string& format) {
    return InPython(
        [&] { return BytesOf(jobs.attr("plot")(model, ToArray(raw), ToArray(targets), format)); });
  };
  extensions.raster = [=](const std::string& format, const std::string& crs,
                          const cli::Raster* cells) {
    return InPython([&] {
      return BytesOf(jobs.attr("raster")(format, crs, nb::cast(cells, nb::rv_policy::reference)));
    });
  };
  extensions.read_sheet = [=](const Path& path, const std::string& sheet,
                              const CsvOptions& options) {
    return InPython([&] {
      return nb::cast<std::tuple<std::string, std::string, std::string>>(
          jobs.attr("read_sheet")(path, sheet, options.expected, options.decimal == ','));
    });
  };
  extensions.read_parquet = [=](const Path& path, const CsvOptions& options, Index cells,
                                const std::function<bool(cli::ParquetBlock)>& visit) {
    InPython([&] {
      for (const nb::handle item : jobs.attr("read_parquet")(
               path, options.verbatim, options.keep_rows_numeric_in.has_value(), cells)) {
        auto [table, rows, done, notes] =
            nb::cast<std::tuple<Table, nb::ndarray<const Index, nb::ndim<1>, nb::c_contig>, double,
                                std::vector<std::string>>>(item);
        cli::ParquetBlock block{
            std::move(table), {rows.data(), rows.data() + rows.size()}, done, std::move(notes)};
        if (const nb::gil_scoped_release no_gil; !visit(std::move(block))) break;
      }
    });
  };
  extensions.write_parquet = [=](const Table* table) {
    return InPython([&] {
      return BytesOf(jobs.attr("write_parquet")(nb::cast(table, nb::rv_policy::reference)));
    });
  };
  return extensions;
}

int Main(const std::vector<nb::bytes>& words, nb::handle jobs) {
  std::vector<std::string> arguments;
  arguments.reserve(words.size());
  for (const nb::bytes& word : words) arguments.emplace_back(ViewOf(word));
  // Any thread may be the last to let go of a block's arrays, and then needs the GIL.
  const nb::gil_scoped_release no_gil;
  return cli::Main(std::move(arguments), ExtensionsOf(jobs));
}

}  // namespace

void BindCommand(nb::module_& module) {
  module.def("main", Main, nb::arg("arguments"), nb::arg("jobs"));
}

}  // namespace rbfnet::python
