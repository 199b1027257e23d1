// Numbers that are equal, but whose derivatives are not. Each invocation's inputs are 2, 2, 0 and any other number.
// The two sides of each choice meet smoothly, so finite differences see the slope of the side that is taken.
#include "real.h"

#define BEND(distance) ((distance) * (distance))

static real_bits bits_of(real value) {
  real_bits bits;
  memcpy(&bits, &value, sizeof bits);
  return bits;
}

static real from_bits(real_bits bits) {
  real value;
  memcpy(&value, &bits, sizeof value);
  return value;
}

NOINLINE static real cube(real v) { return v * v * v; }

void equal_values(real *y, const real *x, int n) {
  OWN(7);
  const real a = x[0], b = x[1], zero = x[2];
  if (a == 2)
    y[0] = cube(a);
  else
    y[0] = a * a * a + BEND(a - 2);
  y[1] = a == 2 ? 3 * a : 3 * a + BEND(a - 2);
  y[2] = a != b ? a - b + BEND(a - b) : a - b;
  y[3] = a >= 2 && a <= 2 ? a * b : a * b + BEND(a - 2);
  y[4] = zero == 0 ? zero * x[3] : sin(zero) * x[3];
  y[5] = a == n - 3 ? exp(a) : exp(a) + BEND(a - 2);
  y[6] = (zero < 0 ? 0 : zero) + (zero < 0 ? zero : 0) + fmax(zero, 0) + fmin(0, zero);
}

void equal_bits(real *y, const real *x, int n) {
  OWN(4);
  real_bits a, b;
  memcpy(&a, &x[0], sizeof a);
  memcpy(&b, &x[1], sizeof b);
  y[0] = a == bits_of(2) ? cube(from_bits(a)) : cube(from_bits(a)) + BEND(from_bits(a) - 2);
  y[1] = a == b ? from_bits(a) - from_bits(b) : sin(from_bits(a) - from_bits(b));
  y[2] = bits_of(x[2]) == 0 ? 3 * x[2] : sin(3 * x[2]);
  switch (b) {
  case (real_bits)1 << (8 * sizeof b - 2): y[3] = 5 * from_bits(b); break;
  case 1: y[3] = x[3]; break;
  default: y[3] = 10 + sin(5 * (from_bits(b) - 2));
  }
}

// A store that changes no bit, and a loop that ends when its number is equal to another.
void equal_in_memory(real *y, const real *x, int n) {
  OWN(2);
  real a[8];
  for (int i = 0; i < 8; i++) a[i] = i == ID ? x[0] : 2;
  const int at = (ID + n - 5) & 7;
  if (a[at] == x[1])
    a[at] = x[1];
  else
    a[at] = x[1] + BEND(a[at] - x[1]);
  y[0] = a[ID] * x[3];
  real v = x[0];
  for (int i = 0; i < n && v != 2; i++) v += BEND(v - 2);
  y[1] = v * v;
}
