// The Fortran routines in use, from an OpenBLAS that is loaded when one is first needed.
#pragma once

#include <string>

namespace rbfnet::linalg {

/// Those that run in float32 too.
template <class T>
struct BasicRoutines {
  using C = const char*;
  using I = const int*;
  using D = const T*;
  using Out = T*;

  void (*gemm)(C, C, I, I, I, D, D, I, D, I, D, Out, I);
  void (*syrk)(C, C, I, I, D, D, I, D, Out, I);
  void (*trsm)(C, C, C, C, I, I, D, D, I, Out, I);
  void (*trsv)(C, C, C, I, D, I, Out, I);
  void (*potrf)(C, I, Out, I, int*);
};

struct Routines : BasicRoutines<double> {
  BasicRoutines<float> single;

  void (*dpotri)(C, I, Out, I, int*);
  void (*dtpqrt)(I, I, I, I, Out, I, Out, I, Out, I, Out, int*);
  void (*dgetrf)(I, I, Out, I, int*, int*);
  void (*dgetrs)(C, I, I, D, I, I, Out, I, int*);
  void (*dgeqp3)(I, I, Out, I, int*, Out, Out, I, int*);
  void (*dsyevd)(C, C, I, Out, I, Out, Out, I, int*, I, int*);
  void (*dgesdd)(C, I, I, Out, I, Out, Out, I, Out, I, Out, I, int*, int*);
};

/// Leave to call a routine, as in `Blas()->dgetrf(...)`. Rounding changes with OpenBLAS's number of
/// threads, so it is one for as long as any call lasts, and is then put back.
class Blas {
 public:
  /// @throws std::bad_alloc if there is no room for OpenBLAS's buffer, for which it would wait
  /// forever.
  Blas();
  Blas(const Blas&) = delete;
  Blas& operator=(const Blas&) = delete;
  ~Blas();

  const Routines* operator->() const { return routines_; }

  template <class T>
  const BasicRoutines<T>& In() const {
    if constexpr (std::is_same_v<T, float>) {
      return routines_->single;
    } else {
      return *routines_;
    }
  }

 private:
  Routines* routines_;
};

/// Before the first call, names a library to load in place of the system's. Its symbols start with
/// `prefix`.
void UseBlas(std::string path, std::string prefix);

/// The library and its kernel, for bug reports.
std::string BlasName();

}  // namespace rbfnet::linalg
