// Borrows SciPy's BLAS and LAPACK. rbfnet/_threads.py holds them to one thread.
#include "linalg/routines.h"
#include "python/bindings/bindings.h"

namespace rbfnet {
namespace {

linalg::Routines routines;

template <class Function>
void Import(const char* module, const char* name, Function& function) {
  const auto capsule =
      nb::cast<nb::capsule>(nb::module_::import_(module).attr("__pyx_capi__")[name]);
  function = reinterpret_cast<Function>(capsule.data());
}

}  // namespace

const linalg::Routines& linalg::Blas() { return routines; }

std::string linalg::BlasName() {
  const nb::gil_scoped_acquire gil;
  return nb::cast<std::string>(nb::module_::import_("rbfnet._threads").attr("blas_name")());
}

void python::ImportBlas() {
  const char* const blas = "scipy.linalg.cython_blas";
  const char* const lapack = "scipy.linalg.cython_lapack";
  Import(blas, "dgemm", routines.dgemm);
  Import(blas, "dsyrk", routines.dsyrk);
  Import(blas, "dtrsm", routines.dtrsm);
  Import(blas, "dtrsv", routines.dtrsv);
  Import(lapack, "dpotrf", routines.dpotrf);
  Import(lapack, "dpotri", routines.dpotri);
  Import(lapack, "dtpqrt", routines.dtpqrt);
  Import(lapack, "dgetrf", routines.dgetrf);
  Import(lapack, "dgetrs", routines.dgetrs);
  Import(lapack, "dgeqp3", routines.dgeqp3);
  Import(lapack, "dsyevd", routines.dsyevd);
  Import(lapack, "dgesdd", routines.dgesdd);
}

}  // namespace rbfnet
