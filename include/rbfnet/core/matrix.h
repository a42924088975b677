// Row-major matrices, and views that borrow them.
#pragma once

#include <algorithm>
#include <cassert>
#include <cstddef>
#include <cstdint>
#include <new>
#include <span>
#include <type_traits>
#include <vector>

namespace rbfnet {

using Index = std::ptrdiff_t;
using Vector = std::vector<double>;

/// A cache line, and the widest SIMD vector in use.
inline constexpr Index kAlignment = 64;

/// A window on rows that lie `stride` elements apart. It owns nothing.
template <class T>
class View {
 public:
  View() = default;
  View(T* data, Index rows, Index cols, Index stride)
      : data_(data), rows_(rows), cols_(cols), stride_(stride) {}
  View(T* data, Index rows, Index cols) : View(data, rows, cols, cols) {}
  template <class Mutable>
    requires std::is_same_v<const Mutable, T>
  View(View<Mutable> other) : View(other.data(), other.rows(), other.cols(), other.stride()) {}

  T* data() const { return data_; }
  Index rows() const { return rows_; }
  Index cols() const { return cols_; }
  Index stride() const { return stride_; }
  bool empty() const { return rows_ == 0 || cols_ == 0; }

  T& operator()(Index row, Index col) const {
    assert(row >= 0 && row < rows_ && col >= 0 && col < cols_);
    return data_[row * stride_ + col];
  }
  std::span<T> Row(Index row) const { return std::span<T>(data_ + row * stride_, cols_); }
  View Rows(Index first, Index count) const {
    return {data_ + first * stride_, count, cols_, stride_};
  }
  View Cols(Index first, Index count) const { return {data_ + first, rows_, count, stride_}; }

 private:
  T* data_ = nullptr;
  Index rows_ = 0;
  Index cols_ = 0;
  Index stride_ = 0;
};

/// Asks for large pages under a large block: touching small ones first costs more than filling
/// them.
void AdviseLargePages(void* data, std::size_t bytes);

template <class T>
struct AlignedAllocator {
  using value_type = T;
  AlignedAllocator() = default;
  template <class U>
  AlignedAllocator(AlignedAllocator<U> /*other*/) {}
  T* allocate(std::size_t count) {
    void* const data = ::operator new(count * sizeof(T), std::align_val_t{kAlignment});
    AdviseLargePages(data, count * sizeof(T));
    return static_cast<T*>(data);
  }
  void deallocate(T* data, std::size_t /*count*/) {
    ::operator delete(data, std::align_val_t{kAlignment});
  }
  /// Leaves an element unset, unless a value is given.
  void construct(T* /*element*/) {}
  bool operator==(const AlignedAllocator&) const = default;
};

/// A contiguous matrix that owns its elements.
template <class T>
class BasicMatrix {
 public:
  BasicMatrix() = default;
  BasicMatrix(Index rows, Index cols, T value = 0)
      : rows_(rows), cols_(cols), values_(rows * cols, value) {}
  explicit BasicMatrix(View<const T> source)
      : rows_(source.rows()), cols_(source.cols()), values_(rows_ * cols_) {
    for (Index i = 0; i < rows_; ++i) std::ranges::copy(source.Row(i), Row(i).begin());
  }

  T* data() { return values_.data(); }
  const T* data() const { return values_.data(); }
  Index rows() const { return rows_; }
  Index cols() const { return cols_; }
  bool empty() const { return values_.empty(); }
  std::span<T> flat() { return values_; }
  std::span<const T> flat() const { return values_; }
  View<T> view() { return {data(), rows_, cols_}; }
  View<const T> view() const { return {data(), rows_, cols_}; }
  operator View<T>() { return view(); }
  operator View<const T>() const { return view(); }

  T& operator()(Index row, Index col) { return view()(row, col); }
  const T& operator()(Index row, Index col) const { return view()(row, col); }
  std::span<T> Row(Index row) { return view().Row(row); }
  std::span<const T> Row(Index row) const { return view().Row(row); }
  View<T> Rows(Index first, Index count) { return view().Rows(first, count); }
  View<const T> Rows(Index first, Index count) const { return view().Rows(first, count); }
  View<T> Cols(Index first, Index count) { return view().Cols(first, count); }
  View<const T> Cols(Index first, Index count) const { return view().Cols(first, count); }

  /// Adds rows at the bottom. A matrix with no rows takes their width.
  void Append(View<const T> more) {
    assert(rows_ == 0 || cols_ == more.cols());
    cols_ = more.cols();
    rows_ += more.rows();
    for (Index i = 0; i < more.rows(); ++i) {
      values_.insert(values_.end(), more.Row(i).begin(), more.Row(i).end());
    }
  }

  bool operator==(const BasicMatrix&) const = default;

 private:
  Index rows_ = 0;
  Index cols_ = 0;
  std::vector<T, AlignedAllocator<T>> values_;
};

using Matrix = BasicMatrix<double>;
using MatrixView = View<const double>;
using MutableView = View<double>;

inline MatrixView AsRow(std::span<const double> values) {
  return {values.data(), 1, std::ssize(values)};
}

void Copy(MatrixView from, MutableView to);
void Fill(MutableView matrix, double value);
[[nodiscard]] Matrix Transposed(MatrixView matrix);
[[nodiscard]] Matrix TakeRows(MatrixView matrix, std::span<const Index> rows);
void TakeRows(MatrixView matrix, std::span<const Index> rows, MutableView taken);
[[nodiscard]] Matrix SideBySide(MatrixView left, MatrixView right);
[[nodiscard]] bool AllFinite(MatrixView matrix);

}  // namespace rbfnet
