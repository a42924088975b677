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

std::variant<FitResult, SavedInterpolant> LoadAny(const std::filesystem::path& path) {
  const auto restore = [](const TensorFile& file) -> std::variant<FitResult, SavedInterpolant> {
    if (file.kind == io::kInterpolantKind) return io::InterpolantFrom(file);
    return io::FitFrom(file);
  };
  return Released(1, false, [&](const Context& /*context*/) { return io::Open(path, restore); });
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
  BindCommand(module);
  BindTable(module);
  BindModel(module);
  BindFit(module);
  BindInterpolant(module);
  BindMeshes(module);
  module.def("load", LoadAny, nb::arg("path"));
}
