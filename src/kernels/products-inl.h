// Register-blocked products and distances. Included once for each target.

// A block of results stays in registers: 16 of 32, or 8 of 16.
inline constexpr int kBlockRows = 4;
inline constexpr int kBlockVectors = HWY_TARGET == HWY_AVX3 || HWY_ARCH_ARM_A64 ? 4 : 2;

template <class T>
using Tag = hn::ScalableTag<T>;
template <class T>
using Vec = hn::Vec<Tag<T>>;
template <class T>
inline constexpr Index kWidth = hn::MaxLanes(Tag<T>());

template <class T>
HWY_INLINE Vec<T> Splat(T value) {
  return hn::Set(Tag<T>(), value);
}
template <class T>
HWY_INLINE Vec<T> Load(const T* from) {
  return hn::LoadU(Tag<T>(), from);
}
template <class T>
HWY_INLINE void Store(Vec<T> vector, T* to) {
  hn::StoreU(vector, Tag<T>(), to);
}
template <class T>
HWY_INLINE T Total(Vec<T> vector) {
  return hn::GetLane(hn::SumOfLanes(Tag<T>(), vector));
}

// The terms of a sum over k, for row i of the result and a vector b of row k.
template <class T>
struct ProductTerm {
  const T* a;
  Index row_stride;
  Index depth_stride;
  HWY_INLINE Vec<T> operator()(Index i, Index k, Vec<T> b, Vec<T> sum) const {
    return hn::MulAdd(Splat(a[i * row_stride + k * depth_stride]), b, sum);
  }
};

template <class T>
struct ScaledGapTerm {
  View<const T> scales;
  View<const T> offsets;
  HWY_INLINE Vec<T> operator()(Index i, Index k, Vec<T> b, Vec<T> sum) const {
    const Vec<T> gap = hn::MulSub(Splat(scales(i, k)), b, Splat(offsets(i, k)));
    return hn::MulAdd(gap, gap, sum);
  }
};

template <class T>
struct GapTerm {
  View<const T> centers;
  HWY_INLINE Vec<T> operator()(Index i, Index k, Vec<T> b, Vec<T> sum) const {
    const Vec<T> gap = b - Splat(centers(i, k));
    return hn::MulAdd(gap, gap, sum);
  }
};

template <int kRows, int kVectors, class T, class Term>
HWY_INLINE void SumBlock(Term term, View<const T> b, View<T> c, Index row, Index col, Mode mode) {
  T* const corner = &c(row, col);
  const Index stride = c.stride();
  Vec<T> sums[kRows][kVectors];
  RBFNET_UNROLL
  for (int i = 0; i < kRows; ++i) {
    RBFNET_UNROLL
    for (int v = 0; v < kVectors; ++v) {
      sums[i][v] = mode == Mode::kAdd ? Load(corner + i * stride + v * kWidth<T>) : Splat<T>(0);
    }
  }
  const T* line = b.data() + col;
  for (Index k = 0; k < b.rows(); ++k, line += b.stride()) {
    RBFNET_UNROLL
    for (int i = 0; i < kRows; ++i) {
      RBFNET_UNROLL
      for (int v = 0; v < kVectors; ++v) {
        sums[i][v] = term(row + i, k, Load(line + v * kWidth<T>), sums[i][v]);
      }
    }
  }
  RBFNET_UNROLL
  for (int i = 0; i < kRows; ++i) {
    RBFNET_UNROLL
    for (int v = 0; v < kVectors; ++v) {
      Store(sums[i][v], corner + i * stride + v * kWidth<T>);
    }
  }
}

// Covers c with the widest blocks that fit, then narrower ones.
template <int kVectors = kBlockVectors, class T, class Term>
void SumTerms(Term term, View<const T> b, View<T> c, Mode mode, Index col = 0) {
  for (; col + kVectors * kWidth<T> <= c.cols(); col += kVectors * kWidth<T>) {
    Index row = 0;
    for (; row + kBlockRows <= c.rows(); row += kBlockRows) {
      SumBlock<kBlockRows, kVectors>(term, b, c, row, col, mode);
    }
    for (; row < c.rows(); ++row) SumBlock<1, kVectors>(term, b, c, row, col, mode);
  }
  if constexpr (kVectors > 1) SumTerms<kVectors / 2>(term, b, c, mode, col);
}

template <class T>
void Multiply(View<const T> a, View<const T> b, View<T> c, Mode mode) {
  SumTerms(ProductTerm<T>{a.data(), a.stride(), 1}, b, c, mode);
}

template <class T>
void MultiplyTransposed(View<const T> a, View<const T> b, View<T> c, Mode mode) {
  SumTerms(ProductTerm<T>{a.data(), 1, a.stride()}, b, c, mode);
}

template <class T>
void Distances(View<const T> scales, View<const T> offsets, View<const T> points, View<T> squares) {
  SumTerms(ScaledGapTerm<T>{scales, offsets}, points, squares, Mode::kAssign);
}

template <class T>
void Gaps(View<const T> centers, View<const T> points, View<T> squares) {
  SumTerms(GapTerm<T>{centers}, points, squares, Mode::kAssign);
}

template <int kRows, int kCols, class T>
HWY_INLINE void DotBlock(View<const T> a, View<const T> b, View<T> c, Index row, Index col) {
  Vec<T> sums[kRows * kCols];
  RBFNET_UNROLL
  for (auto& sum : sums) sum = Splat<T>(0);
  for (Index k = 0; k < a.cols(); k += kWidth<T>) {
    RBFNET_UNROLL
    for (int n = 0; n < kRows * kCols; ++n) {
      sums[n] = hn::MulAdd(Load(&a(row + n / kCols, k)), Load(&b(col + n % kCols, k)), sums[n]);
    }
  }
  RBFNET_UNROLL
  for (int n = 0; n < kRows * kCols; ++n) {
    c(row + n / kCols, col + n % kCols) = Total<T>(sums[n]);
  }
}

template <class T, int kCols = kBlockVectors>
void DotRowsFrom(View<const T> a, View<const T> b, View<T> c, Index col) {
  for (; col + kCols <= c.cols(); col += kCols) {
    Index row = 0;
    for (; row + kBlockRows <= c.rows(); row += kBlockRows)
      DotBlock<kBlockRows, kCols>(a, b, c, row, col);
    for (; row < c.rows(); ++row) DotBlock<1, kCols>(a, b, c, row, col);
  }
  if constexpr (kCols > 1) DotRowsFrom<T, 1>(a, b, c, col);
}

template <class T>
void DotRows(View<const T> a, View<const T> b, View<T> c) {
  DotRowsFrom(a, b, c, 0);
}

// Differences, not dot products: tight clusters far apart stay distinct in float32.
template <class T>
void Nearest(View<const T> centers, View<const T> points, int* index, T* first, T* second) {
  constexpr Index kPoints = 4 * kLanes<T>;
  constexpr Index kCenters = 32;
  HWY_ALIGN T squares[kCenters * kPoints];
  HWY_ALIGN T winners[kPoints];
  HWY_ALIGN T unwanted[kPoints];
  for (Index col = 0; col < points.cols(); col += kPoints) {
    const Index width = std::min(kPoints, points.cols() - col);
    T* const best = first + col;
    T* const next = second != nullptr ? second + col : unwanted;
    std::fill_n(best, width, std::numeric_limits<T>::infinity());
    std::fill_n(next, width, std::numeric_limits<T>::infinity());
    std::fill_n(winners, width, T{0});
    for (Index row = 0; row < centers.rows(); row += kCenters) {
      const View<T> tile(squares, std::min(kCenters, centers.rows() - row), width);
      SumTerms(GapTerm<T>{centers.Rows(row, tile.rows())}, points.Cols(col, width), tile,
               Mode::kAssign);
      for (Index i = 0; i < width; i += kWidth<T>) {
        Vec<T> least = Load(best + i);
        Vec<T> runner_up = Load(next + i);
        Vec<T> winner = Load(winners + i);
        Vec<T> position = Splat(static_cast<T>(row));
        for (Index j = 0; j < tile.rows(); ++j, position += Splat<T>(1)) {
          const Vec<T> square = Load(&tile(j, i));
          if (second != nullptr) runner_up = hn::Min(runner_up, hn::Max(least, square));
          winner = hn::IfThenElse(square < least, position, winner);
          least = hn::Min(least, square);
        }
        Store(least, best + i);
        Store(runner_up, next + i);
        Store(winner, winners + i);
      }
    }
    for (Index i = 0; i < width; ++i) index[col + i] = static_cast<int>(winners[i]);
  }
}
