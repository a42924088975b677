#include "cli/main.h"
#include "core/machine.h"
#include "linalg/routines.h"
#include "python/bindings/bindings.h"
#include "rbfnet/core/error.h"
#include "storage/kinds.h"

namespace rbfnet::python {
namespace {

// A message may quote a file's name, which need not be UTF-8.
nb::object MessageOf(const std::exception& error) {
  return nb::steal(PyUnicode_DecodeUTF8(error.what(), std::ssize(std::string_view(error.what())),
                                        "backslashreplace"));
}

void Translate(const std::exception_ptr& thrown, void* /*payload*/) {
  try {
    std::rethrow_exception(thrown);
  } catch (const FileError& error) {
    // OSError picks its subclass, such as FileNotFoundError, from the number.
    PyErr_SetObject(PyExc_OSError, nb::make_tuple(error.code(), MessageOf(error)).ptr());
  } catch (const IllPosed& error) {
    PyErr_SetObject(nb::module_::import_("numpy.linalg").attr("LinAlgError").ptr(),
                    MessageOf(error).ptr());
  } catch (const Error& error) {
    PyErr_SetObject(PyExc_ValueError, MessageOf(error).ptr());
  }
}

// Calls a Python function that returns bytes. Its failure reads like any other, without a
// traceback.
template <class... Args>
std::string Extension(const nb::callable& function, Args... args) {
  try {
    return std::string(ViewOf(nb::cast<nb::bytes>(function(std::move(args)...))));
  } catch (const nb::python_error& error) {
    throw Error(nb::str(error.value()).c_str());
  }
}

std::variant<FitResult, SavedInterpolant> LoadAny(const std::filesystem::path& path) {
  const auto restore = [](const TensorFile& file) -> std::variant<FitResult, SavedInterpolant> {
    if (file.kind == io::kInterpolantKind) return io::InterpolantFrom(file);
    return io::FitFrom(file);
  };
  return Released(1, false, [&](const Context& /*context*/) { return io::Open(path, restore); });
}

int Main(const std::vector<nb::bytes>& words, const nb::callable& onnx, const nb::callable& plot,
         const nb::callable& raster) {
  std::vector<std::string> arguments;
  arguments.reserve(words.size());
  for (const nb::bytes& word : words) arguments.emplace_back(ViewOf(word));
  return cli::Main(
      std::move(arguments),
      {[&](const Model& model) { return Extension(onnx, model); },
       [&](const Model& model, const Matrix& raw, const Matrix& targets,
           const std::string& format) {
         return Extension(plot, model, ToArray(raw), ToArray(targets), format);
       },
       [&](const std::string& format, const std::string& crs, const cli::Raster* cells) {
         return Extension(raster, format, crs, nb::cast(cells, nb::rv_policy::reference));
       }});
}

}  // namespace

}  // namespace rbfnet::python

NB_MODULE(_core, module) {
  using namespace rbfnet::python;
  nb::register_exception_translator(Translate);
  nb::set_leak_warnings(
      false);  // Other libraries keep users' globals alive past the interpreter's end.
  module.attr("VERSION") = RBFNET_VERSION;
  StopCallsAtExit();
  module.def(
      "use_blas",
      [](const std::filesystem::path& path) { rbfnet::linalg::UseBlas(path, "scipy_"); },
      nb::arg("path"));
  module.def("allowed_threads", rbfnet::AllowedThreads);
  module.def("allowed_memory", [] { return rbfnet::Context().memory(); });
  module.def("main", Main, nb::arg("arguments"), nb::arg("onnx"), nb::arg("plot"),
             nb::arg("raster"));
  BindTable(module);
  BindModel(module);
  BindFit(module);
  BindInterpolant(module);
  BindMeshes(module);
  module.def("load", LoadAny, nb::arg("path"));
}
