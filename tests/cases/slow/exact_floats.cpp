// The operations on floats that have one right answer, with results that are not subnormal.
#include "sweep.h"

#include <math.h>

namespace {

float moderate(Random &random) {
  const uint32_t shape = random.word();
  const uint32_t exponent = 127 + (int8_t(shape) >> 3);
  return __builtin_bit_cast(float, (shape & 0x80000000) | exponent << 23 | (random.bits<uint32_t>() & 0x7fffff));
}

} // namespace

void k(uint32_t *out, const uint32_t *in) {
  OWN_WORDS;
  Random random = {in[0]};
  const auto put = [&](int kind, auto... values) { (mixFloat<uint32_t>(out[kind], values), ...); };
  for (int round = 0; round < 256; ++round) {
    const float a = moderate(random);
    const float b = moderate(random);
    const float odd = __builtin_bit_cast(float, (random.bits<uint32_t>() & 0x80400000) | 0x7f800000);
    const float any = round & 1 ? odd : b;
    put(0, fmaf(a, b, moderate(random)), fmaf(a, b, -(a * b)), fmaf(a, any, odd));
    put(1, fmodf(a, any), remainderf(a, b));
    put(2, floorf(a), ceilf(a), truncf(a), rintf(a), roundf(a), roundf(any));
    put(3, fminf(a, any), fmaxf(any, a), copysignf(a, b), fdimf(a, b), nextafterf(a, b));
    int exponent = 0;
    float whole = 0;
    put(4, ldexpf(a, int8_t(random.word()) / 2), frexpf(a, &exponent), modff(any, &whole), logbf(a));
    put(5, whole, float(exponent), float(ilogbf(b)));
    mix<64>(out[7], lroundf(a));
    mixWord(out[6], isnan(any) | !!isinf(any) << 1 | isfinite(any) << 2 | islessgreater(a, any) << 3 |
                        (any < INFINITY) << 4 | (any == -INFINITY) << 5 | isnormal(any) << 6);
  }
}
