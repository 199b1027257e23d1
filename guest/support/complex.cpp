// <complex.h>, which is also what std::complex calls, and the routines behind `*` and `/` on complex numbers.
// Branch cuts are C's. Only the two operators and the plainest cases follow Annex G for infinities and NaNs.
namespace {

#define WRAP(NAME)                                                                                                     \
  float NAME(float x) { return __builtin_##NAME##f(x); }                                                               \
  double NAME(double x) { return __builtin_##NAME(x); }
#define WRAP_BINARY(NAME)                                                                                              \
  float NAME(float x, float y) { return __builtin_##NAME##f(x, y); }                                                   \
  double NAME(double x, double y) { return __builtin_##NAME(x, y); }
// clang-format off
WRAP(fabs) WRAP(sqrt) WRAP(exp) WRAP(log) WRAP(log1p) WRAP(sin) WRAP(cos) WRAP(tan) WRAP(sinh) WRAP(cosh) WRAP(asinh)
WRAP_BINARY(hypot) WRAP_BINARY(atan2) WRAP_BINARY(copysign)
    // clang-format on

    template <class T>
    constexpr T infinity = __builtin_inff();

template <class T> struct Complex {
  T re, im;

  bool isInfinite() const { return __builtin_isinf(re) || __builtin_isinf(im); }
  bool isFinite() const { return __builtin_isfinite(re) && __builtin_isfinite(im); }
  bool isZero() const { return re == 0 && im == 0; }
  bool isLost() const { return __builtin_isnan(re) && __builtin_isnan(im); }
  Complex scaled(T factor) const { return {re * factor, im * factor}; }
  Complex conjugate() const { return {re, -im}; }
  Complex timesI() const { return {-im, re}; }
  Complex overI() const { return {im, -re}; }
  Complex times(Complex other) const { return {re * other.re - im * other.im, re * other.im + im * other.re}; }

  /// Finite, and pointing the same way.
  Complex direction() const {
    const auto part = [&](T x) {
      return isInfinite() || __builtin_isnan(x) ? copysign(T(__builtin_isinf(x) != 0), x) : x;
    };
    return {part(re), part(im)};
  }
};

template <class T> Complex<T> multiply(Complex<T> z, Complex<T> w) {
  const Complex<T> product = z.times(w);
  if (!product.isLost() || !(z.isInfinite() || w.isInfinite())) return product;
  return z.direction().times(w.direction()).scaled(infinity<T>);
}

/// Smith's method, which squares nothing.
template <class T> Complex<T> divide(Complex<T> z, Complex<T> w) {
  if (w.isZero()) return z.scaled(copysign(infinity<T>, w.re));
  if (z.isInfinite() && w.isFinite()) return z.direction().times(w.conjugate()).scaled(infinity<T>);
  if (z.isFinite() && w.isInfinite()) return z.times(w.direction().conjugate()).scaled(0);
  if (fabs(w.re) < fabs(w.im)) z = z.overI(), w = w.overI();
  const T ratio = w.im / w.re;
  const T denominator = w.re + w.im * ratio;
  return {(z.re + z.im * ratio) / denominator, (z.im - z.re * ratio) / denominator};
}

template <class T> T abs(Complex<T> z) { return hypot(z.re, z.im); }
template <class T> T arg(Complex<T> z) { return atan2(z.im, z.re); }

template <class T> Complex<T> proj(Complex<T> z) {
  return z.isInfinite() ? Complex<T>{infinity<T>, copysign(T(0), z.im)} : z;
}

template <class T> Complex<T> sqrt(Complex<T> z) {
  if (z.isZero()) return {0, z.im};
  if (__builtin_isinf(z.im)) return {infinity<T>, z.im};
  const T larger = sqrt(fabs(z.re) / 2 + abs(z.scaled(0.5)));
  const T smaller = fabs(z.im) / (2 * larger);
  return z.re < 0 ? Complex<T>{smaller, copysign(larger, z.im)} : Complex<T>{larger, copysign(smaller, z.im)};
}

template <class T> Complex<T> exp(Complex<T> z) {
  const T magnitude = exp(z.re);
  return {magnitude * cos(z.im), z.im == 0 ? z.im : magnitude * sin(z.im)};
}

template <class T> Complex<T> log(Complex<T> z) {
  const bool isSteep = fabs(z.re) < fabs(z.im);
  const T larger = fabs(isSteep ? z.im : z.re);
  const T smaller = isSteep ? z.re : z.im;
  const bool isNearCircle = larger > T(0.7) && larger < 2;
  return {isNearCircle ? log1p((larger - 1) * (larger + 1) + smaller * smaller) / 2 : log(abs(z)), arg(z)};
}

template <class T> Complex<T> pow(Complex<T> z, Complex<T> w) {
  if (w.isZero()) return {1, 0};
  return z.isZero() && w.re > 0 ? Complex<T>{0, 0} : exp(w.times(log(z)));
}

template <class T> Complex<T> sinh(Complex<T> z) { return {sinh(z.re) * cos(z.im), cosh(z.re) * sin(z.im)}; }
template <class T> Complex<T> cosh(Complex<T> z) { return {cosh(z.re) * cos(z.im), sinh(z.re) * sin(z.im)}; }

// This and the inverse functions are from Kahan's "Branch Cuts for Complex Elementary Functions".
template <class T> Complex<T> tanh(Complex<T> z) {
  if (fabs(z.re) > 20) return {copysign(T(1), z.re), 4 * sin(z.im) * cos(z.im) * exp(-2 * fabs(z.re))};
  const T tangent = tan(z.im);
  const T sine = sinh(z.re);
  const T weight = 1 + tangent * tangent;
  const T denominator = 1 + weight * sine * sine;
  return {weight * sqrt(1 + sine * sine) * sine / denominator, tangent / denominator};
}

template <class T> Complex<T> asin(Complex<T> z) {
  const Complex<T> below = sqrt(Complex<T>{1 - z.re, -z.im}), above = sqrt(Complex<T>{1 + z.re, z.im});
  return {atan2(z.re, below.times(above).re), asinh(below.conjugate().times(above).im)};
}

template <class T> Complex<T> acos(Complex<T> z) {
  const Complex<T> below = sqrt(Complex<T>{1 - z.re, -z.im}), above = sqrt(Complex<T>{1 + z.re, z.im});
  return {2 * atan2(below.re, above.re), asinh(above.conjugate().times(below).im)};
}

template <class T> Complex<T> acosh(Complex<T> z) {
  const Complex<T> angle = acos(z);
  return {fabs(angle.im), copysign(angle.re, z.im)};
}

template <class T> Complex<T> atanh(Complex<T> z) {
  const T x = fabs(z.re);
  const T distance = hypot(1 - x, z.im);
  return {copysign(log1p(4 * (x / distance) / distance) / 4, z.re),
          atan2(2 * z.im, (1 - x) * (1 + x) - z.im * z.im) / 2};
}

template <class T> Complex<T> sin(Complex<T> z) { return sinh(z.timesI()).overI(); }
template <class T> Complex<T> cos(Complex<T> z) { return cosh(z.timesI()); }
template <class T> Complex<T> tan(Complex<T> z) { return tanh(z.timesI()).overI(); }
template <class T> Complex<T> asinh(Complex<T> z) { return asin(z.timesI()).overI(); }
template <class T> Complex<T> atan(Complex<T> z) { return atanh(z.timesI()).overI(); }

Complex<float> fromC(_Complex float z) { return {__real__ z, __imag__ z}; }
Complex<double> fromC(_Complex double z) { return {__real__ z, __imag__ z}; }
template <class T> T toC(T x) { return x; }
template <class T> auto toC(Complex<T> z) { return __builtin_complex(z.re, z.im); }

} // namespace

#define RETURNING(KIND, NAME)                                                                                          \
  KIND float c##NAME##f(_Complex float z) { return toC(NAME(fromC(z))); }                                              \
  KIND double c##NAME(_Complex double z) { return toC(NAME(fromC(z))); }
#define REAL(NAME) RETURNING(, NAME)
#define UNARY(NAME) RETURNING(_Complex, NAME)
#define OPERATOR(SYMBOL, NAME, T)                                                                                      \
  _Complex T SYMBOL(T a, T b, T c, T d) { return toC(NAME<T>({a, b}, {c, d})); }

extern "C" {
// clang-format off
REAL(abs) REAL(arg) UNARY(proj) UNARY(sqrt) UNARY(exp) UNARY(log)
UNARY(sin) UNARY(cos) UNARY(tan) UNARY(sinh) UNARY(cosh) UNARY(tanh)
UNARY(asin) UNARY(acos) UNARY(atan) UNARY(asinh) UNARY(acosh) UNARY(atanh)
OPERATOR(__mulsc3, multiply, float) OPERATOR(__muldc3, multiply, double)
OPERATOR(__divsc3, divide, float) OPERATOR(__divdc3, divide, double)
_Complex float cpowf(_Complex float z, _Complex float w) { return toC(pow(fromC(z), fromC(w))); }
_Complex double cpow(_Complex double z, _Complex double w) { return toC(pow(fromC(z), fromC(w))); }
// clang-format on
}
