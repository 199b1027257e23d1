// The derivative of each maths function, those that the source gives, and every precision.
#include "real.h"

// Each is between 0.2 and 0.9.
#define OPERANDS(outputs)                                                                                              \
  const real a = x[3 * ID], b = x[3 * ID + 1], c = x[3 * ID + 2];                                                      \
  y += (outputs) * ID

void trigonometry(real *y, const real *x) {
  OPERANDS(13);
  *y++ = sin(3 * a), *y++ = cos(3 * b), *y++ = tan(c);
  *y++ = asin(a), *y++ = acos(-b), *y++ = atan(3 * c), *y++ = atan2(a - b, -c);
  *y++ = sinh(a), *y++ = cosh(-b), *y++ = tanh(2 * c);
  *y++ = asinh(-a), *y++ = acosh(1 + b), *y++ = atanh(c);
}

#ifdef ON_CPU
#define SUFFIXED(name) __builtin_##name
#else
#define SUFFIXED(name) __builtin_##name##f
#endif

void powers(real *y, const real *x) {
  OPERANDS(17);
  *y++ = exp(a), *y++ = exp2(b), *y++ = SUFFIXED(exp10)(-c), *y++ = expm1(a);
  *y++ = log(a), *y++ = log2(b), *y++ = log10(c), *y++ = log1p(b);
  *y++ = pow(a, b), *y++ = pow(-a, R(3.0)), *y++ = pow(R(2.5), c), *y++ = SUFFIXED(powi)(-1 - b, (int)ID % 5 - 2);
  *y++ = sqrt(a), *y++ = 1 / sqrt(b), *y++ = cbrt(-c), *y++ = hypot(a, -b), *y++ = fma(a, b, c);
}

void special(real *y, const real *x) {
  OPERANDS(4);
  *y++ = erf(a - b), *y++ = erfc(2 * b), *y++ = lgamma(4 * c), *y++ = tgamma(1 + 2 * a);
}

void piecewise(real *y, const real *x) {
  OPERANDS(19);
  real whole;
  int count;
  *y++ = fabs(a - b), *y++ = copysign(a, b - c), *y++ = fmin(a, b), *y++ = fmax(b, c), *y++ = fdim(a, c);
  *y++ = a * floor(4 * b), *y++ = a * ceil(4 * b), *y++ = a * trunc(4 * c), *y++ = a * round(4 * c);
  *y++ = a * rint(4 * c) + nearbyint(4 * b) + lround(4 * a);
  *y++ = fmod(3 * a, b), *y++ = remainder(3 * a, c), *y++ = remquo(3 * b, c, &count);
  *y++ = ldexp(a, (int)ID % 4 - 2), *y++ = scalbn(b, 2), *y++ = frexp(c, &count);
  *y++ = SUFFIXED(modf)(4 * a, &whole) + whole;
  *y++ = a * logb(b) + ilogb(c), *y++ = nextafter(a, R(2.0));
}

// An infinite slope on a path that is not taken, or that nothing moves, must leave no NaN.
void singular_points(real *y, const real *x) {
  OPERANDS(7);
  const real zero = ID / 8, either = a - b;
  *y++ = either > 0 ? sqrt(either) * either : c;
  *y++ = either > 0 ? either * either * log(either) : c;
  *y++ = a * sqrt(zero);
  *y++ = pow(a * zero, R(2.0)) + c;
  *y++ = pow(zero, 1 + b) + c;
  *y++ = zero != 0 ? a / zero : b;
  *y++ = 1 / (1 + exp(800 + a)) + c;
}

void complex_numbers(real *y, const real *x) {
  OPERANDS(2);
  const __typeof__(__builtin_complex(a, b)) z = __builtin_complex(a, b), w = exp(z * z) / (z + c);
  *y++ = creal(w) + fabs(z), *y++ = cimag(w);
}

// The division's way for a zero divisor, which is never taken, multiplies by infinity.
void complex_fraction(real *y, const real *x, int n) {
  OWN(1);
  __typeof__(__builtin_complex(*x, *x)) z = __builtin_complex(x[0], x[1]), c = __builtin_complex(x[2], x[3]);
  for (int i = 0; i < n; i++) z = c / (z + 3);
  *y = creal(z);
}

void stopped(real *y, const real *x, int n) {
  OWN(1);
  real v = x[0];
  for (int i = 0; i < n; i++) v = sin(v * UNPOINT_STOP_GRADIENT(v + x[1]) + x[2]);
  *y = v + UNPOINT_STOP_GRADIENT(x[3]);
}

// It works on the bits, so it could not be differentiated.
static real without_sign(real v) {
  real_bits bits;
  memcpy(&bits, &v, sizeof v);
  bits = bits * 2 / 2 % ((real_bits)-1 / 2);
  memcpy(&v, &bits, sizeof v);
  return v;
}
static real soft_sign(real v) { return tanh(4 * v); }

void own_derivative(real *y, const real *x, int n) {
  OWN(1);
  real v = x[0];
  for (int i = 0; i < n; i++) v = UNPOINT_WITH_DERIVATIVE(without_sign, soft_sign, v * x[1] - x[i & 3]);
  *y = v;
}

void own_slopes(real *y, const real *x, int n) {
  OWN(1);
  const real a = x[0] * x[1], b = sin(x[2]);
  const real rounded = UNPOINT_ADD_SLOPE(round(4 * a), a, 4);
  *y = UNPOINT_ADD_SLOPE(UNPOINT_ADD_SLOPE(rounded * x[3], b, a), a, n);
}

// Two invocations share each word of `y`, and all share `scale`.
void halves(real16 *y, const real16 *x, const real16 *scale) {
  y[ID] = x[2 * ID] * x[2 * ID + 1] * scale[ID & 1] + x[2 * ID];
}

void doubles(double *y, const double *x, const double *scale) {
  double v = x[ID];
  for (unsigned i = 0; i <= ID % 3; i++) v = v * scale[2 * ID + (i & 1)] + 1 / (2 + v * v);
  y[ID] = v;
}

typedef struct {
  real16 narrow;
  real middle;
  double wide;
} Widths;

void mixed_precision(double *y, const Widths *x) {
  y[ID] = (real)(x[ID].wide * x[ID].narrow) + (real16)x[ID].middle * x[ID].wide;
}

// Infinities that reach no result: in a last turn, behind a later store, and inside `exp`.
void unused_infinities(real *y, const real *x, int n) {
  OWN(3);
  real term = 1, sum = 0, masked = 0;
  for (int i = 0; i < n; i++) sum += term, term *= x[0] * (R(1.0) / (n - 1 - i));
  for (int i = 0; i < 8; i++) masked += exp((i < n ? x[1] : -(real)__builtin_inf()) * (2 + x[2]));
  y[0] = sum, y[1] = masked;
  y[2] = x[0] * log(x[3]);
  if (x[n - 2] < 0) y[2] = 0;
}
