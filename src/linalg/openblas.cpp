#include <dlfcn.h>
#include <pthread.h>

#include <mutex>

#include "core/fail.h"
#include "core/machine.h"
#include "linalg/routines.h"

namespace rbfnet::linalg {
namespace {

// OpenBLAS maps a buffer of up to this size for each call that runs at the same time.
constexpr double kBufferBytes = 140e6;

struct Source {
  std::string path = "libopenblas.so.0";
  std::string prefix;
};

Source& ChosenSource() {
  static Source source;
  return source;
}

std::mutex calls_mutex;

class Library : public Routines {
 public:
  Library() {
    // As it loads, it starts a thread for each processor that it sees. We would use none of them.
    OnOneProcessor([&] { handle_ = dlopen(ChosenSource().path.c_str(), RTLD_LAZY | RTLD_LOCAL); });
    if (handle_ == nullptr) {
      if (!HasRoomFor(kBufferBytes)) throw std::bad_alloc();
      Fail<Error>("cannot load OpenBLAS, which Debian calls libopenblas0-pthread: {}", dlerror());
    }
    FindBasic("s", single);
    FindBasic<double>("d", *this);
    Find("dpotri_", dpotri);
    Find("dtpqrt_", dtpqrt);
    Find("dgetrf_", dgetrf);
    Find("dgetrs_", dgetrs);
    Find("dgeqp3_", dgeqp3);
    Find("dsyevd_", dsyevd);
    Find("dgesdd_", dgesdd);
    Find("openblas_get_num_threads", get_threads_);
    Find("openblas_set_num_threads", set_threads_);
    Find("openblas_get_corename", kernel_name_);
    const auto unlock = [] { calls_mutex.unlock(); };
    pthread_atfork([] { calls_mutex.lock(); }, unlock, unlock);
  }

  void Enter() {
    const std::scoped_lock lock(calls_mutex);
    if (limited_ && !HasRoomFor((calls_ + 1) * kBufferBytes)) throw std::bad_alloc();
    ++calls_;
    if (get_threads_() == 1) return;
    threads_to_restore_ = get_threads_();
    set_threads_(1);
  }

  void Leave() {
    const std::scoped_lock lock(calls_mutex);
    if (--calls_ == 0 && threads_to_restore_ > 1)
      set_threads_(std::exchange(threads_to_restore_, 1));
  }

  const char* kernel_name() const { return kernel_name_(); }

 private:
  template <class Function>
  void Find(const std::string& name, Function& function) {
    function = reinterpret_cast<Function>(dlsym(handle_, (ChosenSource().prefix + name).c_str()));
    if (function == nullptr) Fail<Error>("{} has no {}", ChosenSource().path, name);
  }

  template <class T>
  void FindBasic(const std::string& precision, BasicRoutines<T>& routines) {
    Find(precision + "gemm_", routines.gemm);
    Find(precision + "syrk_", routines.syrk);
    Find(precision + "trsm_", routines.trsm);
    Find(precision + "trsv_", routines.trsv);
    Find(precision + "potrf_", routines.potrf);
  }

  void* handle_ = nullptr;
  int (*get_threads_)() = nullptr;
  void (*set_threads_)(int) = nullptr;
  const char* (*kernel_name_)() = nullptr;
  const bool limited_ = AddressSpaceIsLimited();
  int calls_ = 0;
  int threads_to_restore_ = 1;
};

Library& Loaded() {
  static Library library;
  return library;
}

}  // namespace

Blas::Blas() : routines_(&Loaded()) { static_cast<Library*>(routines_)->Enter(); }
Blas::~Blas() { static_cast<Library*>(routines_)->Leave(); }

void UseBlas(std::string path, std::string prefix) {
  ChosenSource() = {std::move(path), std::move(prefix)};
}

std::string BlasName() { return Format("OpenBLAS, kernel {}", Loaded().kernel_name()); }

}  // namespace rbfnet::linalg
