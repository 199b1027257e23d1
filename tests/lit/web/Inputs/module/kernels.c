#include <assert.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <unpoint/gpu.h>

UNPOINT_KERNEL void saxpy(float *y, const float *x, float a) {
  const uint32_t i = unpoint_global_id(0);
  if (i < UNPOINT_LENGTH(y)) y[i] += a * x[i];
}

#define SINGLE UNPOINT_KERNEL UNPOINT_WORKGROUP_SIZE(1)

SINGLE void count_bytes(uint32_t *length, const char *text) { *length = UNPOINT_LENGTH(text); }

typedef float float3 __attribute__((ext_vector_type(3)));
struct Mixed {
  int small : 3;
  unsigned wide : 7;
  bool flag;
  union {
    int whole;
    float real;
  };
  float3 vector;
  struct {
    _Float16 half;
    short shorts[2];
  } inner;
};

SINGLE void values(int64_t *integers, float *floats, double *doubles, struct Mixed mixed, int64_t big, uint64_t huge,
                   double exact) {
  integers[0] = mixed.small, integers[1] = mixed.wide, integers[2] = mixed.flag, integers[3] = mixed.inner.shorts[1];
  integers[4] = big - 1, integers[5] = huge >> 1;
  floats[0] = mixed.real, floats[1] = mixed.vector.z, floats[2] = mixed.inner.half;
  doubles[0] = exact;
}

// More buffers than WebGPU allows by default.
SINGLE void many(int *sum, const int *a, const int *b, const int *c, const int *d,
                 const int *e, const int *f, const int *g, const int *h) {
  *sum = *a + *b + *c + *d + *e + *f + *g + *h;
}

SINGLE void ticket(int *out) {
  static atomic_int next = 40;
  *out = next++;
}

SINGLE void allocate(uint32_t *out, uint32_t bytes) {
  volatile uint32_t *block = malloc(bytes);
  if (block) block[1] = bytes;
  *out = block ? block[1] : 0;
}

#define FOUR(n) (n) * (n), (n + 1) * (n + 1), (n + 2) * (n + 2), (n + 3) * (n + 3)
#define REPEAT(part, n, step) part(n), part(n + step), part(n + 2 * step), part(n + 3 * step)
#define SIXTEEN(n) FOUR(n), FOUR(n + 4), FOUR(n + 8), FOUR(n + 12)
#define MORE(n) SIXTEEN(n), SIXTEEN(n + 16), SIXTEEN(n + 32), SIXTEEN(n + 48)
#define MOST(n) MORE(n), MORE(n + 64), MORE(n + 128), MORE(n + 192)
SINGLE void square(int *out, int n) {
  static const int squares[] = {REPEAT(MOST, 0, 256)};
  *out = squares[n];
}

UNPOINT_KERNEL void demand(int *out, uint32_t bad) {
  const uint32_t i = unpoint_global_id(0);
  if (i == bad) printf("before %u\n", i);
  assert(i != bad);
  out[i] = 1;
}

SINGLE void chatter(const char *format, int times) {
  for (int n = 0; n < times; n++) printf(format, n);
}

SINGLE void formats(void) {
  static const char of_floats[][12] = {"%f ",  "%.0f ",  "%#.0f ", "%+012.2f ", "%-9.1F|", "%.30f ", "%e ",   "%.0E ",
                                       "%#.0e ", "% .17e ", "%g ",    "%#.4g ",    "%.0g ",   "%.17G ", "%09g ", "%a ",
                                       "%.1A ",  "%.0a ",  "%#020a ", "%.15a\n"};
  static const double floats[] = {0,      -0.0,      0.5,      2.5,    -0.125, 0.1,   9.9996,  99999.95, 1e6,
                                  0.0001, 0.0000123, 1.999999, 1.0e23, 1e300,  5e-324, 1 / 0.0, -1 / 0.0, __builtin_nan("")};
  static const char of_integers[][12] = {"%lld ", "%+lli ", "% 5d ", "%-5d|", "%05d ",  "%08.3d ", "%.0d|", "%llu ",
                                         "%hhd ", "%hu ",   "%#llx ", "%#08X ", "%#o ", "%#.0o ",  "%zu\n"};
  static const long long integers[] = {0, 7, -200, 70000, INT64_MIN, INT64_MAX};
#pragma nounroll
  for (int n = 0; n < 20 * 18; n++) printf(of_floats[n % 20], floats[n / 20]);
#pragma nounroll
  for (int n = 0; n < 15 * 6; n++) printf(of_integers[n % 15], integers[n / 15]);
  printf("é %s|%6s|%-6.2s|%c|%3c|%*d|%*d|%.*f|%p|100%%\n", "naïve", "ü", "abc", 'x', 'y', 4, 1, -4, 2, 2, 1.005, (void *)0);
}
