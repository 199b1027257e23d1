// Only results that are exact, or that the language classifies, can be compared bit for bit.
#include "../case.h"
#include <cmath>
#include <complex>

using Complex = std::complex<float>;

static uint32_t classOf(Complex z) {
  if (std::isinf(z.real()) || std::isinf(z.imag())) return 3;
  return std::isnan(z.real()) || std::isnan(z.imag()) ? 2 : z != 0.0f;
}

void k(uint32_t *out, const uint32_t *in) {
  OWN_WORDS;
  const auto small = [&](int word) { return static_cast<float>(in[word] % 64) - 32; };
  const Complex z(small(0), small(1)), w(small(2), small(3) + 0.5f);
  out[0] = std::lround(2 * (z * w).real());
  out[1] = std::lround(2 * (z * w).imag());
  out[2] = std::lround((z * w / w).imag());
  out[3] = std::lround(2 * std::abs(std::sqrt(w * w).imag()));

  const float extremes[] = {0, 1, -2, INFINITY, -INFINITY, std::nanf("")};
  const auto extreme = [&](int word) { return Complex(extremes[in[word] % 6], extremes[in[word + 1] % 6]); };
  out[4] = classOf(extreme(4) * extreme(6));
  out[5] = classOf(extreme(8) / extreme(10));

  int sign = 0;
  out[6] = lgammaf_r(small(12) / 4 + 0.125f, &sign) > 0;
  out[7] = sign;
}
