// Dense products and factorisations of row-major matrices. Symmetric and
// triangular matrices live in their lower triangle.
#pragma once

#include "rbfnet/core/context.h"
#include "rbfnet/core/matrix.h"

namespace rbfnet::linalg {

/// A matrix or its transpose, as the operand of a product.
struct Operand {
  Operand(MatrixView view, bool transpose = false) : matrix(view), transposed(transpose) {}
  Operand(MutableView view) : matrix(view) {}
  Operand(const Matrix& owner) : matrix(owner) {}
  Index rows() const { return transposed ? matrix.cols() : matrix.rows(); }
  Index cols() const { return transposed ? matrix.rows() : matrix.cols(); }

  MatrixView matrix;
  bool transposed = false;
};

inline Operand Transpose(MatrixView matrix) { return {matrix, true}; }

/// c += factor a b
void AddProduct(Operand a, Operand b, MutableView c, double factor = 1);
[[nodiscard]] Matrix Product(Operand a, Operand b);
[[nodiscard]] Matrix Product(const Context& context, Operand a, Operand b);

/// gram += factor a a'
void AddGram(Operand a, MutableView gram, double factor = 1);
void AddGram(const Context& context, MatrixView a, MutableView gram, double factor = 1);

/// Copies the lower triangle to the upper.
void Symmetrize(MutableView matrix);

/// Replaces A with L, where A = L L'. False if A is not positive definite.
[[nodiscard]] bool Cholesky(const Context& context, MutableView matrix);

/// Replaces each row r of `rows` with the solution x of L x = r, or of L' x = r.
void SolveLower(MatrixView lower, MutableView rows, bool transposed = false);

void SolveLower(const Context& context, MatrixView lower, MutableView rows);

/// The same for L L' x = r.
void SolveCholesky(MatrixView lower, MutableView rows);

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
