// Every integer operation at one width. Each word of `out` is the digest of one kind.
#include "sweep.h"

template <int Width> void sweepIntegers(uint32_t *out, Random &random) {
  using U = unsigned _BitInt(Width);
  using S = _BitInt(Width);
  const auto put = [&](int kind, auto... values) { (mix<Width>(out[kind], U(values)), ...); };
  const U a = random.bits<U, Width>();
  const U b = random.bits<U, Width>();
  const U count = U(random.word() % Width);
  const S x = S(a);
  const S y = S(b);

  put(0, a + b, a - b, -a, a & b, a | b, a ^ b);
  put(1, a * b, a * U(1000003));
  put(2, a << count, a >> count, x >> count, a << (Width / 2), a >> (Width - 1), x >> (Width / 3));
  put(3, a == b, a != b, a < b, a >= b, x < y, x >= y, x > 0, a <= count);
  if (b != 0) put(4, a / b, a % b);
  if (y != 0 && y != -1) put(5, x / y, x % y);
  put(6, a / U(7), a % U(10), x / S(-3), x % S(8), a / (U(-1) / 3));

  U u = 0;
  S s = 0;
  put(7, __builtin_add_overflow(a, b, &u), __builtin_sub_overflow(a, b, &u), __builtin_mul_overflow(a, b, &u));
  put(7, __builtin_add_overflow(x, y, &s), __builtin_sub_overflow(x, y, &s));
  if constexpr (Width <= 128) put(7, __builtin_mul_overflow(x, y, &s));
  put(7, u, s);
  put(8, __builtin_elementwise_add_sat(a, b), __builtin_elementwise_sub_sat(a, b), __builtin_elementwise_add_sat(x, y),
      __builtin_elementwise_sub_sat(x, y));
  put(9, __builtin_elementwise_fshl(a, b, count), __builtin_elementwise_fshr(a, b, a),
      __builtin_elementwise_fshl(a, a, U(5)));
  put(10, __builtin_clzg(a, Width), __builtin_ctzg(a, Width), __builtin_popcountg(a),
      __builtin_elementwise_bitreverse(a));
  put(11, a < b ? a : b, x > y ? x : y, x < 0 ? -a : a, (a > b) - (a < b), (x > y) - (x < y));

  mix<64>(out[12], int64_t(x));
  mix<64>(out[12], uint64_t(a));
  put(12, int8_t(b), uint16_t(b), __builtin_bswap16(uint16_t(a)), __builtin_bswap64(uint64_t(a)));
  if constexpr (Width <= 128) {
    mixFloat<uint32_t>(out[13], float(a));
    mixFloat<uint32_t>(out[13], float(x));
    put(14, U(float(a >> 1)), S(float(x / 2) * 0.75f));
  }
  switch (a) {
  case 0: put(15, 3); break;
  case 5: put(15, b); break;
  case U(-1): put(15, 7); break;
  case U(-1) >> 1: put(15, count); break;
  default: break;
  }
}

template <int... Widths> void sweepWidths(uint32_t *out, const uint32_t *in) {
  OWN_WORDS;
  Random random = {in[0]};
  for (int round = 0; round < 64; ++round) (sweepIntegers<Widths>(out, random), ...);
}
