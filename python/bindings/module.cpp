#include "cli/main.h"
#include "cli/terminal.h"
#include "core/machine.h"
#include "io/kinds.h"
#include "python/bindings/bindings.h"
#include "rbfnet/core/error.h"

namespace rbfnet::python {
namespace {

void Translate(const std::exception_ptr& thrown, void* /*payload*/) {
  try {
    std::rethrow_exception(thrown);
  } catch (const FileError& error) {
    // OSError picks its subclass, such as FileNotFoundError, from the number.
    PyErr_SetObject(PyExc_OSError, nb::make_tuple(error.code(), error.what()).ptr());
  } catch (const IllPosed& error) {
    PyErr_SetString(nb::module_::import_("numpy.linalg").attr("LinAlgError").ptr(), error.what());
  } catch (const Error& error) {
    PyErr_SetString(PyExc_ValueError, error.what());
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
  return io::Open(path, [](const TensorFile& file) -> std::variant<FitResult, SavedInterpolant> {
    if (file.kind == io::kInterpolantKind) return io::InterpolantFrom(file);
    return io::FitFrom(file);
  });
}

int Main(const std::vector<nb::bytes>& words, const nb::callable& onnx, const nb::callable& plot) {
  std::vector<std::string> arguments;
  arguments.reserve(words.size());
  for (const nb::bytes& word : words) arguments.emplace_back(ViewOf(word));
  return cli::Main(std::move(arguments),
                   {[&](const Model& model) { return Extension(onnx, model); },
                    [&](const Model& model, const Matrix& raw, const Matrix& targets,
                        const std::string& format) {
                      return Extension(plot, model, ToArray(raw), ToArray(targets), format);
                    }});
}

}  // namespace

Array ToArray(Matrix matrix) {
  auto* const owned = new Matrix(std::move(matrix));
  const nb::capsule owner(owned,
                          [](void* pointer) noexcept { delete static_cast<Matrix*>(pointer); });
  return {owned->data(),
          {static_cast<std::size_t>(owned->rows()), static_cast<std::size_t>(owned->cols())},
          owner};
}

void RunReleased(int threads, bool verbose, const std::function<void(const Context&)>& work) {
  std::vector<std::string> notes;
  ContextOptions options{.threads = threads,
                         .note = [&](std::string_view note) { notes.emplace_back(note); }};
  // A short call never waits for the GIL.
  options.poll = [first_poll = Now() + 0.05] {
    if (Now() < first_poll) return;
    const nb::gil_scoped_acquire gil;
    if (PyErr_CheckSignals() != 0) throw nb::python_error();
  };
  if (verbose) options.progress = cli::ShowProgress;
  {
    const nb::gil_scoped_release release;
    work(Context(std::move(options)));
    if (verbose) cli::ClearProgress();
  }
  for (const std::string& note : notes) {
    if (PyErr_WarnEx(PyExc_UserWarning, note.c_str(), 2) != 0) throw nb::python_error();
  }
}

}  // namespace rbfnet::python

NB_MODULE(_core, module) {
  using namespace rbfnet::python;
  nb::register_exception_translator(Translate);
  nb::set_leak_warnings(
      false);  // Other libraries keep users' globals alive past the interpreter's end.
  module.attr("VERSION") = RBFNET_VERSION;
  module.def("import_blas", ImportBlas, "Must precede any call that solves.");
  module.def("main", Main, nb::arg("arguments"), nb::arg("onnx"), nb::arg("plot"));
  BindTable(module);
  BindModel(module);
  BindFit(module);
  BindInterpolant(module);
  module.def("load", LoadAny, nb::arg("path"), nb::call_guard<nb::gil_scoped_release>());
}
