// The functions of <math.h> that the compiler does not know by itself.

// For a NaN, the C library's header promises the least `int`, and OpenCL's the greatest.
#define ILOGB(T, SUFFIX)                                                                                               \
  int ilogb##SUFFIX(T x) {                                                                                             \
    int exponent;                                                                                                      \
    const T fraction = __builtin_frexp##SUFFIX(x, &exponent);                                                          \
    if (__builtin_isinf(x)) return __INT_MAX__;                                                                        \
    return __builtin_isnan(x) || fraction == 0 ? -__INT_MAX__ - 1 : exponent - 1;                                      \
  }
ILOGB(float, f)
ILOGB(double, )

// The gamma function is negative at -0, and from each odd negative integer to the next integer above.
float lgammaf_r(float x, int *sign) {
  *sign = __builtin_signbit(x) && (x == 0 || (x != __builtin_floorf(x) && __builtin_fmodf(-x, 2) < 1)) ? -1 : 1;
  return __builtin_lgammaf(x);
}

double lgamma_r(double x, int *sign) {
  *sign = __builtin_signbit(x) && (x == 0 || (x != __builtin_floor(x) && __builtin_fmod(-x, 2) < 1)) ? -1 : 1;
  return __builtin_lgamma(x);
}
