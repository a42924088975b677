// The basis functions and their slopes. Included once for each target.

// 2^x for x up to a little over zero, within two units in the last place. Half
// the work of a general exponential. Results whose square would be denormal
// are flushed to zero, since denormals slow every product that follows.
template <class T>
HWY_INLINE Vec<T> Decay2(Vec<T> x) {
  constexpr bool kDouble = sizeof(T) == 8;
  // Adding this rounds to an integer and leaves it in the low bits.
  const Vec<T> rounder = Splat<T>(kDouble ? 0x1.8p52 : 0x1.8p23);
  const Vec<T> whole = x + rounder;
  const Vec<T> fraction = x - (whole - rounder);
  // Interpolants of 2^f at the Chebyshev nodes of [-1/2, 1/2], highest power first.
  // NOLINTBEGIN(modernize-use-std-numbers): one of them is only nearly ln 2.
  constexpr double kFull[] = {
      4.4558179083360645e-10, 7.074194297288521e-09,  1.0178057087733941e-07,
      1.3215432535912375e-06, 1.5252733841556773e-05, 0.00015403530463724353,
      0.001333355814640647,   0.009618129107587256,   0.055504108664821625,
      0.24022650695910158,    0.6931471805599453,     1.0};
  constexpr double kSingle[] = {
      0.000154614447, 0.00134004282, 0.00961805668, 0.0555032723, 0.240226509, 0.693147207, 1};
  // NOLINTEND(modernize-use-std-numbers)
  const double* const terms = kDouble ? kFull : kSingle;
  constexpr int kTerms = kDouble ? std::size(kFull) : std::size(kSingle);
  Vec<T> power = Splat(static_cast<T>(terms[0]));
  RBFNET_UNROLL
  for (int n = 1; n < kTerms; ++n) {
    power = hn::MulAdd(power, fraction, Splat(static_cast<T>(terms[n])));
  }
  const hn::RebindToUnsigned<Tag<T>> bits;
  const auto exponent = hn::ShiftLeft<std::numeric_limits<T>::digits - 1>(hn::BitCast(bits, whole));
  return hn::IfThenElseZero(x > Splat<T>(kDouble ? -500 : -50),
                            hn::BitCast(Tag<T>(), hn::BitCast(bits, power) + exponent));
}

// log(x) / 2 for a positive, normal x, within two units in the last place. With x = 2^n m and m
// near one, it is n log(2) / 2 + atanh((m - 1) / (m + 1)).
template <class T>
HWY_INLINE Vec<T> HalfLog(Vec<T> x) {
  constexpr int kFraction = std::numeric_limits<T>::digits - 1;
  const auto bits = [](Vec<T> v)
                        HWY_ATTR { return hn::BitCast(hn::RebindToUnsigned<Tag<T>>(), v); };
  const auto one = bits(Splat<T>(1));
  const auto exponent =
      hn::ShiftRight<kFraction>(bits(x) + one - bits(Splat<T>(std::numbers::sqrt2 / 2)));
  const Vec<T> m = hn::BitCast(Tag<T>(), bits(x) + one - hn::ShiftLeft<kFraction>(exponent));
  const Vec<T> holder =
      Splat(1 / std::numeric_limits<T>::epsilon());  // Its low bits count in ones.
  const Vec<T> n = hn::BitCast(Tag<T>(), bits(holder) + exponent) -
                   (holder + Splat<T>(std::numeric_limits<T>::max_exponent - 1));
  const Vec<T> s = (m - Splat<T>(1)) / (m + Splat<T>(1));
  const Vec<T> z = s * s;
  // The Chebyshev interpolant of (atanh(s) / s - 1) / z, highest power first.
  constexpr double kTerms[] = {0.07308288210822118, 0.07665855673336504, 0.09091444716878758,
                               0.11111105565280363, 0.14285714313000714, 0.19999999999949725,
                               0.3333333333333335};
  Vec<T> series = Splat(static_cast<T>(kTerms[0]));
  RBFNET_UNROLL
  for (int k = 1; k < 7; ++k) series = hn::MulAdd(series, z, Splat(static_cast<T>(kTerms[k])));
  return hn::MulAdd(n, Splat<T>(std::numbers::ln2 / 2), hn::MulAdd(s * z, series, s));
}

// The root of a positive, finite x, within a unit in the last place. AVX-512 estimates 14 bits of
// its inverse y, and the series of (1 - e)^(-1/2) in e = 1 - x y^2 gives the rest in half the time
// of its square root.
template <class T>
HWY_INLINE Vec<T> PositiveRoot(Vec<T> x) {
#if HWY_TARGET == HWY_AVX3
  if constexpr (sizeof(T) == 8) {
    const Vec<T> inverse{_mm512_maskz_rsqrt14_pd(0xFF, x.raw)};
    const Vec<T> rough = x * inverse;
    const Vec<T> e = hn::NegMulAdd(rough, inverse, Splat(1.0));
    const Vec<T> series = hn::MulAdd(hn::MulAdd(e, Splat(5.0 / 16), Splat(3.0 / 8)), e, Splat(0.5));
    return hn::MulAdd(rough * e, series, rough);
  }
#endif
  return hn::Sqrt(x);
}

// The same for any x >= 0.
template <class T>
HWY_INLINE Vec<T> Root(Vec<T> x) {
  if constexpr (HWY_TARGET == HWY_AVX3 && sizeof(T) == 8) {
    return hn::IfThenElseZero(x > Splat(1e-300), PositiveRoot<T>(hn::Min(x, Splat(1e300))));
  } else {
    return hn::Sqrt(x);
  }
}

template <class T>
struct Derivatives {
  Vec<T> value;
  Vec<T> slope;  // By r^2. At the cusp of a basis that has one, it is zero.
  Vec<T> bend;   // The slope's own. It may be infinite at the centre.
};

// Whether a squared distance is more than rounding.
template <class T>
HWY_INLINE auto Apart(Vec<T> square) {
  return square > Splat<T>(Square(16 * std::numeric_limits<T>::epsilon()));
}

// The compiler drops whatever a caller does not use.
template <Basis kBasis, class T>
HWY_INLINE Derivatives<T> Phi(Vec<T> square, Vec<T> shift) {
  using enum Basis;
  constexpr T kLog2e = std::numbers::log2e;
  const Vec<T> one = Splat<T>(1);
  const Vec<T> minus_half = Splat<T>(-0.5);
  const Vec<T> quarter = Splat<T>(0.25);
  if constexpr (kBasis == kGaussian) {
    const Vec<T> value = Decay2<T>((square - shift) * Splat<T>(-kLog2e / 2));
    return {value, minus_half * value, quarter * value};
  }
  const Vec<T> r2 = hn::Max(square, Splat<T>(0));
  const Vec<T> r = Root<T>(r2);
  const auto apart = Apart<T>(r2);
  if constexpr (kBasis == kMatern12 || kBasis == kMatern32 || kBasis == kMatern52) {
    const Vec<T> rate = Splat<T>(std::sqrt(kBasis == kMatern12 ? 1 : kBasis == kMatern32 ? 3 : 5));
    const Vec<T> t = hn::Min(rate * r, Splat<T>(1e18));
    const Vec<T> decay = Decay2<T>((r - Root<T>(shift)) * rate * Splat(-kLog2e));
    if (kBasis == kMatern12)
      return {decay, hn::IfThenElseZero(apart, minus_half * decay / r),
              quarter * decay * (one + r) / (r2 * r)};
    if (kBasis == kMatern32)
      return {(one + t) * decay, Splat<T>(-1.5) * decay, Splat<T>(2.25) * decay / t};
    return {(one + t + t * t * Splat<T>(1.0 / 3)) * decay, Splat<T>(-5.0 / 6) * (one + t) * decay,
            Splat<T>(25.0 / 12) * decay};
  } else if constexpr (kBasis == kInverseMultiquadric) {
    const Vec<T> value = one / Root<T>(one + r2);
    const Vec<T> cube = value * value * value;
    return {value, minus_half * cube, Splat<T>(0.75) * cube * value * value};
  } else if constexpr (kBasis == kInverseQuadratic) {
    const Vec<T> value = one / (one + r2);
    return {value, hn::Neg(value * value), (value + value) * value * value};
  } else if constexpr (kBasis == kWendland) {
    const Vec<T> rest = one - hn::Min(r, one);
    const Vec<T> cube = rest * rest * rest;
    return {cube * rest * hn::NegMulAdd(Splat<T>(4), rest, Splat<T>(5)), Splat<T>(-10) * cube,
            Splat<T>(15) * rest * rest / r};
  } else if constexpr (kBasis == kMultiquadric) {
    const Vec<T> root = Root<T>(one + r2);
    return {hn::Neg(root), minus_half / root, quarter / (root * root * root)};
  } else if constexpr (kBasis == kLinear) {
    return {hn::Neg(r), hn::IfThenElseZero(apart, minus_half / r), quarter / (r2 * r)};
  } else if constexpr (kBasis == kThinPlateSpline) {
    const Vec<T> log = hn::IfThenElseZero(apart, HalfLog<T>(r2));
    return {r2 * log, log - minus_half, Splat<T>(0.5) / r2};
  } else if constexpr (kBasis == kCubic) {
    return {r2 * r, Splat<T>(1.5) * r, Splat<T>(0.75) / r};
  } else {
    return {hn::Neg(r2 * r2 * r), Splat<T>(-2.5) * r2 * r, Splat<T>(-3.75) * r};
  }
}

// `shifts` advances by `step` for each column: by 1, or by 0 for one vector of equal shifts.
template <Basis kBasis, class T>
void ActivateAs(View<T> values, View<T> slopes, const T* shifts, Index step) {
  for (Index j = 0; j < values.rows(); ++j) {
    T* HWY_RESTRICT const row = &values(j, 0);
    if (slopes.empty()) {
      for (Index i = 0; i < values.cols(); i += kWidth<T>) {
        Store(Phi<kBasis, T>(Load(row + i), Load(shifts + i * step)).value, row + i);
      }
      continue;
    }
    for (Index i = 0; i < values.cols(); i += kWidth<T>) {
      const Derivatives<T> phi = Phi<kBasis, T>(Load(row + i), Load(shifts + i * step));
      Store(phi.value, row + i);
      Store(phi.slope, &slopes(j, i));
    }
  }
}

// The function that `of(basis as a constant)` names, for a basis that is known only at run time.
template <class Of>
auto ForBasis(Basis basis, Of /*of*/) {
  static constexpr auto kAll = []<std::size_t... kBases>(std::index_sequence<kBases...>) {
    return std::array{Of()(std::integral_constant<Basis, static_cast<Basis>(kBases)>())...};
  }(std::make_index_sequence<kBasisNames.names.size()>());
  return kAll[static_cast<std::size_t>(basis)];
}

template <class T>
auto Activator(Basis basis) {
  return ForBasis(basis, [](auto known) { return &ActivateAs<known(), T>; });
}

template <class T>
void Activate(Basis basis, View<T> values, View<T> slopes, const T* shifts) {
  static constexpr T kNoShift[kWidth<T>] = {};
  Activator<T>(basis)(values, slopes, shifts != nullptr ? shifts : kNoShift, shifts != nullptr);
}
