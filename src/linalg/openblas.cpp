#include <type_traits>

#include "linalg/routines.h"

using rbfnet::linalg::Routines;

// NOLINTBEGIN(readability-identifier-naming): OpenBLAS chose these names.
extern "C" {
std::remove_pointer_t<decltype(Routines::dgemm)> dgemm_;
std::remove_pointer_t<decltype(Routines::dsyrk)> dsyrk_;
std::remove_pointer_t<decltype(Routines::dtrsm)> dtrsm_;
std::remove_pointer_t<decltype(Routines::dtrsv)> dtrsv_;
std::remove_pointer_t<decltype(Routines::dpotrf)> dpotrf_;
std::remove_pointer_t<decltype(Routines::dpotri)> dpotri_;
std::remove_pointer_t<decltype(Routines::dtpqrt)> dtpqrt_;
std::remove_pointer_t<decltype(Routines::dgetrf)> dgetrf_;
std::remove_pointer_t<decltype(Routines::dgetrs)> dgetrs_;
std::remove_pointer_t<decltype(Routines::dgeqp3)> dgeqp3_;
std::remove_pointer_t<decltype(Routines::dsyevd)> dsyevd_;
std::remove_pointer_t<decltype(Routines::dgesdd)> dgesdd_;
void openblas_set_num_threads(int);
char* openblas_get_corename();
}
// NOLINTEND(readability-identifier-naming)

namespace rbfnet::linalg {

const Routines& Blas() {
  static const Routines routines = [] {
    openblas_set_num_threads(1);
    return Routines{dgemm_,  dsyrk_,  dtrsm_,  dtrsv_,  dpotrf_, dpotri_,
                    dtpqrt_, dgetrf_, dgetrs_, dgeqp3_, dsyevd_, dgesdd_};
  }();
  return routines;
}

std::string BlasName() { return std::string("OpenBLAS, kernel ") + openblas_get_corename(); }

}  // namespace rbfnet::linalg
