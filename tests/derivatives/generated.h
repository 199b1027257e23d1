// What every program of tests/suites/derivatives/generator.py starts with.
#include "real.h"

typedef real real4 __attribute__((ext_vector_type(4), aligned(sizeof(real))));
typedef real_bits __attribute__((may_alias)) any_bits;

typedef struct {
  real weight;
  unsigned key;
  real parts[4];
} Record;

typedef union {
  real number;
  real_bits bits;
} Word;

typedef real Function(real u, real *p, const real *c, unsigned i, unsigned depth);

static const real constants[] = {R(0.75), R(-0.5), R(0.125), R(-0.875), R(0.375)};
// On the CPU the invocations take turns, so each needs its own.
#ifdef ON_CPU
static real remembered_by[4][4];
#define remembered remembered_by[LOCAL_ID]
#else
static _Thread_local real remembered[4];
#endif
UNPOINT_WORKGROUP real shared[4][4];

static real squashed(real v) { return 2 * v / (1 + v * v); }
static real staircase(real v) { return floor(3 * v + R(0.4)) / 3; }
static real bump(real v) { return 1 - v * v / 2; }

// Every function has these, and `u`, `p`, `c` and `i`.
#define LOCALS                                                                                                         \
  real v = c[1], w = u * c[2], trace = 0, a[8] = {u, c[0], c[3], w, R(0.3), v, -u, c[2]};                              \
  unsigned j = i * 5 + 3, fuel = 3, order[4] = {2, 0, i & 3, 1};                                                       \
  Record r[2] = {{v, i, {u, w, c[0], R(-0.6)}}, {c[3], 6, {w, v, u, c[1]}}};                                           \
  real4 lanes = {v, u, c[3], w};                                                                                       \
  real *table[2] = {a + 2, p}
