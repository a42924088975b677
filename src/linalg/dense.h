// Dense products and factorisations of row-major matrices. Symmetric and
// triangular matrices live in their lower triangle.
#pragma once

#include "rbfnet/core/context.h"
#include "rbfnet/core/matrix.h"

namespace rbfnet::linalg {

/// A parameter that takes no part in deducing T, so that whatever converts to it will do. The
/// functions that have one work in double unless they are told to use float.
template <class T>
using Given = std::type_identity_t<T>;

/// A matrix or its transpose, as the operand of a product.
template <class T>
struct BasicOperand {
  BasicOperand(View<const T> view, bool transpose = false) : matrix(view), transposed(transpose) {}
  BasicOperand(View<T> view) : matrix(view) {}
  BasicOperand(const BasicMatrix<T>& owner) : matrix(owner) {}
  Index rows() const { return transposed ? matrix.cols() : matrix.rows(); }
  Index cols() const { return transposed ? matrix.rows() : matrix.cols(); }

  View<const T> matrix;
  bool transposed = false;
};
using Operand = BasicOperand<double>;

template <class T = double>
BasicOperand<T> Transpose(Given<View<const T>> matrix) {
  return {matrix, true};
}

/// c += factor a b
template <class T = double>
void AddProduct(Given<BasicOperand<T>> a, Given<BasicOperand<T>> b, Given<View<T>> c,
                Given<T> factor = 1);
[[nodiscard]] Matrix Product(Operand a, Operand b);
[[nodiscard]] Matrix Product(const Context& context, Operand a, Operand b);

/// gram += factor a a'
template <class T = double>
void AddGram(Given<BasicOperand<T>> a, Given<View<T>> gram, Given<T> factor = 1);
template <class T = double>
void AddGram(const Context& context, Given<View<const T>> a, Given<View<T>> gram,
             Given<T> factor = 1);

/// Copies the lower triangle to the upper.
void Symmetrize(MutableView matrix);

/// Replaces A with L, where A = L L'. False if A is not positive definite.
template <class T = double>
[[nodiscard]] bool Cholesky(const Context& context, Given<View<T>> matrix);

/// Replaces each row r of `rows` with the solution x of L x = r, or of L' x = r.
template <class T = double>
void SolveLower(Given<View<const T>> lower, Given<View<T>> rows, bool transposed = false);

template <class T = double>
void SolveLower(const Context& context, Given<View<const T>> lower, Given<View<T>> rows);

/// The same for L L' x = r.
template <class T = double>
void SolveCholesky(Given<View<const T>> lower, Given<View<T>> rows);

/// The transpose of L^-1. It is upper triangular, and its Gram matrix is (L L')^-1.
[[nodiscard]] Matrix InverseTranspose(const Context& context, MatrixView lower);

/// The whole of (L L')^-1.
[[nodiscard]] Matrix InverseFromCholesky(Matrix lower);

/// Updates L so that L L' gains a a', by Householder reflections, which do not
/// square the condition number. Destroys `a`.
void AddToFactor(MutableView a, MutableView lower);

/// Gaussian elimination, for a symmetric matrix that need not be definite.
class Lu {
 public:
  explicit Lu(Matrix matrix);

  /// Replaces each row with its solution, which is not finite if the matrix is singular.
  void Solve(MutableView rows) const;

 private:
  Matrix factors_;
  std::vector<int> pivots_;
};

/// Rows of a matrix from which all of its rows follow: matrix = mixing * those rows, nearly.
struct RowSkeleton {
  std::vector<Index> rows;
  Matrix mixing;
};

/// By pivoted QR. There are fewer than `count` rows if fewer give the rest to rounding.
[[nodiscard]] RowSkeleton ChooseRows(Matrix matrix, Index count);

/// A = vectors' diag(values) vectors, with one vector in each row.
struct Spectrum {
  Vector values;
  Matrix vectors;
};

[[nodiscard]] Spectrum SymmetricSpectrum(Matrix matrix);

/// A = left' diag(values) right for a square A, with one vector in each row.
struct Svd {
  Matrix left;
  Vector values;
  Matrix right;
};

[[nodiscard]] Svd SingularValues(Matrix matrix);

}  // namespace rbfnet::linalg
