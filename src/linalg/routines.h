// The Fortran routines in use. The native library links them from OpenBLAS;
// the Python module borrows SciPy's, so that its wheel ships no BLAS.
#pragma once

#include <string>

namespace rbfnet::linalg {

struct Routines {
  using C = const char*;
  using I = const int*;
  using D = const double*;
  using Out = double*;

  void (*dgemm)(C, C, I, I, I, D, D, I, D, I, D, Out, I);
  void (*dsyrk)(C, C, I, I, D, D, I, D, Out, I);
  void (*dtrsm)(C, C, C, C, I, I, D, D, I, Out, I);
  void (*dtrsv)(C, C, C, I, D, I, Out, I);
  void (*dpotrf)(C, I, Out, I, int*);
  void (*dpotri)(C, I, Out, I, int*);
  void (*dtpqrt)(I, I, I, I, Out, I, Out, I, Out, I, Out, int*);
  void (*dgetrf)(I, I, Out, I, int*, int*);
  void (*dgetrs)(C, I, I, D, I, I, Out, I, int*);
  void (*dgeqp3)(I, I, Out, I, int*, Out, Out, I, int*);
  void (*dsyevd)(C, C, I, Out, I, Out, Out, I, int*, I, int*);
  void (*dgesdd)(C, I, I, Out, I, Out, Out, I, Out, I, Out, I, int*, int*);
};

/// They run on one thread, since their rounding changes with the count.
const Routines& Blas();

/// The library and its kernel, for bug reports.
std::string BlasName();

}  // namespace rbfnet::linalg
