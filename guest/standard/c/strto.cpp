// The strto*, wcsto* and ato* families, and `nan`.
#include "numbers.h"

using namespace numbers;

namespace {

template <class Char> uint64_t to_integer(const Char *text, Char **end, int base, bool is_signed) {
  if (base < 0 || base == 1 || base > 36) return errno = EINVAL, 0;
  const Integer number = read_integer<Char>({text}, base, is_signed);
  if (end) *end = const_cast<Char *>(text) + number.length;
  return number.value;
}

template <const Format &format, class Char> Float to_float(const Char *text, Char **end) {
  Float number = read_float<format, Char>({text}, format);
  number.significand |= number.payload;
  if (end) *end = const_cast<Char *>(text) + number.length;
  return number;
}

Float to_nan(const char *payload, Format format) {
  Float number;
  number.set_infinite(format);
  number.make_nan();
  number.significand |= read_payload<char>({payload}, format);
  return number;
}

} // namespace

#define INTEGER(Result, name, Char)                                                                                    \
  Result name(const Char *text, Char **end, int base) { return to_integer(text, end, base, (Result) - 1 < 0); }

#define FAMILY(prefix, Char)                                                                                           \
  INTEGER(long, prefix##l, Char)                                                                                       \
  INTEGER(long long, prefix##ll, Char)                                                                                 \
  INTEGER(intmax_t, prefix##imax, Char)                                                                                \
  INTEGER(unsigned long, prefix##ul, Char)                                                                             \
  INTEGER(unsigned long long, prefix##ull, Char)                                                                       \
  INTEGER(uintmax_t, prefix##umax, Char)                                                                               \
  float prefix##f(const Char *text, Char **end) {                                                                      \
    return __builtin_bit_cast(float, to_float<of_float>(text, end).float_bits());                                      \
  }                                                                                                                    \
  double prefix##d(const Char *text, Char **end) {                                                                     \
    return __builtin_bit_cast(double, to_float<of_double>(text, end).double_bits());                                   \
  }

extern "C" {

FAMILY(strto, char)
FAMILY(wcsto, wchar_t)

float nanf(const char *payload) { return __builtin_bit_cast(float, to_nan(payload, of_float).float_bits()); }
double nan(const char *payload) { return __builtin_bit_cast(double, to_nan(payload, of_double).double_bits()); }

#if __LDBL_MANT_DIG__ == 64
long double strtold(const char *text, char **end) {
  return __builtin_bit_cast(long double, to_float<of_extended>(text, end).extended_bits());
}
long double wcstold(const wchar_t *text, wchar_t **end) {
  return __builtin_bit_cast(long double, to_float<of_extended>(text, end).extended_bits());
}
long double strtold_l(const char *text, char **end, void *) { return strtold(text, end); }
long double nanl(const char *payload) {
  return __builtin_bit_cast(long double, to_nan(payload, of_extended).extended_bits());
}
#endif

// For the C++ library. There is only one locale.
float __strtof_l(const char *text, char **end, void *) { return strtof(text, end); }
double __strtod_l(const char *text, char **end, void *) { return strtod(text, end); }

int atoi(const char *text) { return strtol(text, nullptr, 10); }
long atol(const char *text) { return strtol(text, nullptr, 10); }
long long atoll(const char *text) { return strtoll(text, nullptr, 10); }
double atof(const char *text) { return strtod(text, nullptr); }

} // extern "C"
