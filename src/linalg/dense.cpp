// Fortran reads a row-major matrix as its transpose, hence the swapped operands
// and the "U" for our lower triangles.
#include "linalg/dense.h"

#include "core/fail.h"
#include "core/numeric.h"
#include "linalg/routines.h"

namespace rbfnet::linalg {
namespace {

constexpr Index kPanel = 256;
template <class T>
constexpr T kOne = 1;

// An integer argument by address; it lives until the end of the call.
class Int {
 public:
  explicit Int(Index value) : value_(static_cast<int>(value)) {}
  template <class T>
  explicit Int(View<T> matrix) : Int(std::max<Index>(matrix.stride(), 1)) {}
  operator const int*() const { return &value_; }

 private:
  int value_;
};

const char* Flag(bool transposed) { return transposed ? "T" : "N"; }

void RequireConvergence(int info) {
  if (info != 0) Fail("the output weights cannot be solved; check for extreme inputs or widths");
}

// Calls work(first, count) on strips of rows, from the bottom: in a triangle, the longest first.
void ForEachStrip(const Context& context, Index rows, const auto& work, Index height = kPanel) {
  const Index strips = CeilDiv(rows, height);
  context.ParallelFor(strips, [&](Index strip) {
    const Index first = (strips - 1 - strip) * height;
    work(first, std::min(height, rows - first));
  });
}

}  // namespace

template <class T>
void AddProduct(Given<BasicOperand<T>> a, Given<BasicOperand<T>> b, Given<View<T>> c,
                Given<T> factor) {
  assert(a.cols() == b.rows() && a.rows() == c.rows() && b.cols() == c.cols());
  if (c.empty() || a.cols() == 0) return;
  Blas().In<T>().gemm(Flag(b.transposed), Flag(a.transposed), Int(c.cols()), Int(c.rows()),
                      Int(a.cols()), &factor, b.matrix.data(), Int(b.matrix), a.matrix.data(),
                      Int(a.matrix), &kOne<T>, c.data(), Int(c));
}

Matrix Product(Operand a, Operand b) {
  Matrix c(a.rows(), b.cols());
  AddProduct(a, b, c);
  return c;
}

Matrix Product(const Context& context, Operand a, Operand b) {
  Matrix c(a.rows(), b.cols());
  ForEachStrip(context, c.rows(), [&](Index first, Index count) {
    const MatrixView part =
        a.transposed ? a.matrix.Cols(first, count) : a.matrix.Rows(first, count);
    AddProduct({part, a.transposed}, b, c.Rows(first, count));
  });
  return c;
}

template <class T>
void AddGram(Given<BasicOperand<T>> a, Given<View<T>> gram, Given<T> factor) {
  if (a.matrix.empty()) return;
  Blas().In<T>().syrk("U", Flag(!a.transposed), Int(a.rows()), Int(a.cols()), &factor,
                      a.matrix.data(), Int(a.matrix), &kOne<T>, gram.data(), Int(gram));
}

template <class T>
void AddGram(const Context& context, Given<View<const T>> a, Given<View<T>> gram, Given<T> factor) {
  // Each strip packs all the rows above it, which must cost little beside its own products.
  constexpr Index kHeight = kPanel * sizeof(double) / sizeof(T);
  ForEachStrip(
      context, a.rows(),
      [&](Index first, Index count) {
        const View<T> strip = gram.Rows(first, count);
        AddProduct<T>(a.Rows(first, count), Transpose<T>(a.Rows(0, first)), strip.Cols(0, first),
                      factor);
        AddGram<T>(a.Rows(first, count), strip.Cols(first, count), factor);
      },
      kHeight);
}

void Symmetrize(MutableView matrix) {
  for (Index i = 0; i < matrix.rows(); ++i) {
    for (Index j = 0; j < i; ++j) matrix(j, i) = matrix(i, j);
  }
}

template <class T>
bool Cholesky(const Context& context, Given<View<T>> matrix) {
  const Index size = matrix.rows();

  for (Index first = 0; first < size; first += kPanel) {
    const Index width = std::min(kPanel, size - first);
    const View<T> panel = matrix.Cols(first, width);
    const View<T> pivot = panel.Rows(first, width);
    int info = 0;
    Blas().In<T>().potrf("U", Int(width), pivot.data(), Int(pivot), &info);
    if (info != 0) return false;

    const Index rest = first + width;
    if (rest == size) break;
    const View<T> below = panel.Rows(rest, size - rest);
    SolveLower<T>(context, pivot, below);
    AddGram<T>(context, below, matrix.Rows(rest, size - rest).Cols(rest, size - rest), -1);
  }
  return true;
}

template <class T>
void SolveLower(Given<View<const T>> lower, Given<View<T>> rows, bool transposed) {
  if (rows.empty()) return;
  if (rows.rows() == 1) {  // dtrsm would first copy the whole triangle.
    Blas().In<T>().trsv("U", Flag(!transposed), "N", Int(rows.cols()), lower.data(), Int(lower),
                        rows.data(), Int(1));
    return;
  }
  // OpenBLAS multiplies much faster than it solves, so halving leaves most of the work to products.
  if (const Index half = 16 * (rows.cols() / 32); half >= 32 && rows.rows() >= 16) {
    const Index rest = rows.cols() - half;
    const View<T> parts[2] = {rows.Cols(0, half), rows.Cols(half, rest)};
    const View<const T> triangles[2] = {lower.Rows(0, half).Cols(0, half),
                                        lower.Rows(half, rest).Cols(half, rest)};
    const int first = transposed ? 1 : 0;
    SolveLower<T>(triangles[first], parts[first], transposed);
    AddProduct<T>(parts[first], {lower.Rows(half, rest).Cols(0, half), !transposed},
                  parts[1 - first], -1);
    SolveLower<T>(triangles[1 - first], parts[1 - first], transposed);
    return;
  }
  Blas().In<T>().trsm("L", "U", Flag(!transposed), "N", Int(rows.cols()), Int(rows.rows()),
                      &kOne<T>, lower.data(), Int(lower), rows.data(), Int(rows));
}

template <class T>
void SolveLower(const Context& context, Given<View<const T>> lower, Given<View<T>> rows) {
  ForEachStrip(context, rows.rows(),
               [&](Index first, Index count) { SolveLower<T>(lower, rows.Rows(first, count)); });
}

template <class T>
void SolveCholesky(Given<View<const T>> lower, Given<View<T>> rows) {
  SolveLower<T>(lower, rows);
  SolveLower<T>(lower, rows, true);
}

Matrix InverseTranspose(const Context& context, MatrixView lower) {
  const Index size = lower.rows();
  const Index strip = std::clamp<Index>(size / 8, 32, kPanel);
  Matrix inverse(size, size);
  context.ParallelFor(CeilDiv(size, strip), [&](Index n) {
    const Index first = n * strip;
    const Index rest = size - first;
    const MutableView rows = inverse.Rows(first, std::min(strip, rest)).Cols(first, rest);
    for (Index i = 0; i < rows.rows(); ++i) rows(i, i) = 1;
    SolveLower(lower.Rows(first, rest).Cols(first, rest), rows);
  });
  return inverse;
}

Matrix InverseFromCholesky(Matrix lower) {
  int info = 0;
  Blas()->dpotri("U", Int(lower.rows()), lower.data(), Int(lower.view()), &info);
  Symmetrize(lower);
  return lower;
}

void AddToFactor(MutableView a, MutableView lower) {
  const Index size = lower.rows();
  const Index block = std::min<Index>(32, size);
  Vector reflectors(block * size);
  Vector work(block * size);
  int info = 0;
  Blas()->dtpqrt(Int(a.cols()), Int(size), Int(0), Int(block), lower.data(), Int(lower), a.data(),
                 Int(a), reflectors.data(), Int(block), work.data(), &info);
}

Lu::Lu(Matrix matrix) : factors_(std::move(matrix)), pivots_(factors_.rows()) {
  const Int size(factors_.rows());
  int info = 0;
  Blas()->dgetrf(size, size, factors_.data(), size, pivots_.data(), &info);
}

void Lu::Solve(MutableView rows) const {
  const Int size(factors_.rows());
  int info = 0;
  Blas()->dgetrs("N", size, Int(rows.rows()), factors_.data(), size, pivots_.data(), rows.data(),
                 Int(rows), &info);
}

RowSkeleton ChooseRows(Matrix matrix, Index count) {
  std::vector<int> order(matrix.rows());
  Vector reflectors(matrix.rows());
  Vector work(70 * (matrix.rows() + 1));
  int info = 0;
  Blas()->dgeqp3(Int(matrix.cols()), Int(matrix.rows()), matrix.data(), Int(matrix.view()),
                 order.data(), reflectors.data(), work.data(), Int(std::ssize(work)), &info);
  count = std::min({count, matrix.rows(), matrix.cols()});
  while (count > 1 && std::abs(matrix(count - 1, count - 1)) < 1e-17 * std::abs(matrix(0, 0)))
    --count;
  SolveLower(matrix.Rows(0, count).Cols(0, count),
             matrix.Rows(count, matrix.rows() - count).Cols(0, count), true);

  RowSkeleton skeleton{{}, Matrix(matrix.rows(), count)};
  for (Index n = 0; n < matrix.rows(); ++n) {
    const Index row = order[n] - 1;
    if (n < count) {
      skeleton.rows.push_back(row);
      skeleton.mixing(row, n) = 1;
    } else {
      Copy(matrix.Rows(n, 1).Cols(0, count), skeleton.mixing.Rows(row, 1));
    }
  }
  return skeleton;
}

Spectrum SymmetricSpectrum(Matrix matrix) {
  const Index size = matrix.rows();
  Vector values(size);
  Vector work(1 + 70 * size + 2 * size * size);
  std::vector<int> indices(3 + 5 * size);
  int info = 0;
  Blas()->dsyevd("V", "U", Int(size), matrix.data(), Int(matrix.view()), values.data(), work.data(),
                 Int(std::ssize(work)), indices.data(), Int(std::ssize(indices)), &info);
  RequireConvergence(info);
  return {std::move(values), std::move(matrix)};
}

Svd SingularValues(Matrix matrix) {
  const Index size = matrix.rows();
  Svd result{{}, Vector(size), Matrix(size, size)};
  Matrix left(size, size);
  Vector work(4 * size * size + 70 * size);
  std::vector<int> indices(8 * size);
  int info = 0;
  Blas()->dgesdd("S", Int(size), Int(size), matrix.data(), Int(size), result.values.data(),
                 result.right.data(), Int(size), left.data(), Int(size), work.data(),
                 Int(std::ssize(work)), indices.data(), &info);
  RequireConvergence(info);
  result.left = Transposed(left);
  return result;
}

template void AddProduct<float>(BasicOperand<float>, BasicOperand<float>, View<float>, float);
template void AddGram<float>(const Context&, View<const float>, View<float>, float);
template bool Cholesky<float>(const Context&, View<float>);
template void SolveCholesky<float>(View<const float>, View<float>);
template void AddProduct<double>(BasicOperand<double>, BasicOperand<double>, View<double>, double);
template void AddGram<double>(const Context&, View<const double>, View<double>, double);
template bool Cholesky<double>(const Context&, View<double>);
template void SolveCholesky<double>(View<const double>, View<double>);
template void AddGram(Operand, MutableView, double);
template void SolveLower(MatrixView, MutableView, bool);
template void SolveLower(const Context&, MatrixView, MutableView);

}  // namespace rbfnet::linalg
