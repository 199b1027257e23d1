// Halves and bfloats through their emulation. A device's own halves may round differently.
// EXCLUDE: --features=all
#include "sweep.h"

namespace {

/// Not every CPU's run-time library can round to a bfloat.
uint16_t bfloatBits(float value) {
#ifdef ON_CPU
  const uint32_t bits = __builtin_bit_cast(uint32_t, value);
  return (bits + 0x7fff + (bits >> 16 & 1)) >> 16;
#else
  return __builtin_bit_cast(uint16_t, __bf16(value));
#endif
}

} // namespace

void k(uint32_t *out, const uint32_t *in) {
  OWN_WORDS;
  Random random = {in[0]};
  const auto put = [&](int kind, auto... values) { (mixFloat<uint16_t>(out[kind], _Float16(values)), ...); };
  for (uint32_t round = 0; round < 256; ++round) {
    // All threads together take every half.
    const auto a = __builtin_bit_cast(_Float16, uint16_t(unpoint_global_id(0) << 8 | round));
    const auto b = __builtin_bit_cast(_Float16, random.bits<uint16_t>());
    const float single = __builtin_bit_cast(float, random.bits<uint32_t>() ^ 0x38000000);
    mixFloat<uint32_t>(out[0], float(a));
    mixFloat<uint64_t>(out[1], double(a));
    put(2, single);
    put(3, __builtin_bit_cast(double, random.bits<uint64_t>() ^ uint64_t{0x3f} << 56));
    put(4, a + b, a - b, a * b, -a);
    put(5, int32_t(random.bits<uint32_t>()));
    mixWord(out[6], (a < b) | (a == b) << 1 | (a >= b) << 2);
    if (__builtin_isfinite(a)) mixWord(out[7], int32_t(a));
    if (single == single) mixWord(out[8], bfloatBits(single));
  }
}
