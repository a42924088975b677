// Running C++ without the GIL, up to and past the interpreter's end.
//
// A daemon thread may still be at work when Python exits. Python ends such a thread as it asks for
// the GIL, by an unwinding that C++ would answer with abort(). And once Python is done, the
// process frees the memory that the work is using. So the thread is stopped, and left asleep.
#include <cxxabi.h>
#include <pthread.h>
#include <unistd.h>

#include <atomic>

#include "cli/terminal.h"
#include "core/machine.h"
#include "python/bindings/bindings.h"

namespace rbfnet::python {
namespace {

constexpr double kLongestWaitAtExit = 5;  // Seconds. One call of LAPACK cannot be interrupted.

std::atomic<bool> exiting = false;
std::atomic<int> calls_at_work = 0;

struct Exiting {};

void SleepIfEnded(const auto& call_python) {
  try {
    call_python();
  } catch (const abi::__forced_unwind&) {
    for (;;) pause();
  }
}

// The state that a call gave up with the GIL; null while this thread holds it.
thread_local PyThreadState* released = nullptr;

void Release() {
  ++calls_at_work;
  released = PyEval_SaveThread();
}

void Reacquire() {
  --calls_at_work;
  SleepIfEnded([] { PyEval_RestoreThread(std::exchange(released, nullptr)); });
}

// Does one thing now, and its opposite at the end of the scope.
template <auto kNow, auto kLater>
struct Meanwhile {
  Meanwhile() { kNow(); }
  Meanwhile(const Meanwhile&) = delete;
  Meanwhile& operator=(const Meanwhile&) = delete;
  ~Meanwhile() { kLater(); }
};
using WithoutGil = Meanwhile<Release, Reacquire>;
using WithGil = Meanwhile<Reacquire, Release>;

// Only the main thread hears Ctrl-C, and a short call never waits for the GIL to ask.
void Poll(double start) {
  if (exiting) throw Exiting{};
  if (Now() < start + 0.05 || gettid() != getpid()) return;
  const WithGil gil;
  if (PyErr_CheckSignals() != 0) throw nb::python_error();
}

}  // namespace

void RunReleased(int threads, bool verbose, const std::function<void(const Context&)>& work) {
  std::vector<std::string> notes;
  ContextOptions options{.threads = threads,
                         .poll = [start = Now()] { Poll(start); },
                         .note = [&](std::string_view note) { notes.emplace_back(note); }};
  if (verbose) options.progress = cli::ShowProgress;
  {
    const WithoutGil no_gil;
    work(Context(std::move(options)));
    if (verbose) cli::ClearProgress();
  }
  for (const std::string& note : notes) {
    int status = 0;
    SleepIfEnded([&] { status = PyErr_WarnEx(PyExc_UserWarning, note.c_str(), 2); });
    if (status != 0) throw nb::python_error();
  }
}

std::string CallFromReleased(const nb::callable& function, std::string_view argument) {
  const WithGil gil;
  const nb::bytes bytes = ToBytes(argument);
  nb::object answer;
  SleepIfEnded([&] {
    answer = nb::steal(PyObject_CallFunctionObjArgs(function.ptr(), bytes.ptr(), nullptr));
  });
  if (!answer.is_valid()) throw nb::python_error();
  return std::string(ViewOf(nb::cast<nb::bytes>(answer)));
}

void StopCallsAtExit() {
  pthread_atfork(nullptr, nullptr, [] { calls_at_work = 0; });
  Py_AtExit([] {
    exiting = true;
    for (const double end = Now() + kLongestWaitAtExit; calls_at_work > 0 && Now() < end;)
      usleep(1000);
  });
}

}  // namespace rbfnet::python
