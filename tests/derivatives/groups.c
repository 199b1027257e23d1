// Invocations that work together.
#include "real.h"

void reduction(real *y, const real *x) {
  UNPOINT_WORKGROUP real partial[8];
  partial[LOCAL_ID] = x[ID] * x[ID] * x[ID];
  for (unsigned half = 4; half > 0; half /= 2) {
    unpoint_barrier();
    if (LOCAL_ID < half) partial[LOCAL_ID] += partial[LOCAL_ID + half];
  }
  if (LOCAL_ID == 0) y[unpoint_group_id(0)] = sin(partial[0]);
}

// 4 by `inner` times `inner` by 4, in tiles of 2 by 2.
void tiled_product(real *c, const real *a, const real *b, int inner) {
  UNPOINT_WORKGROUP real tile_a[2][2], tile_b[2][2];
  const int x = LOCAL_ID % 2, y = LOCAL_ID / 2;
  const int column = unpoint_group_id(0) % 2 * 2 + x, row = unpoint_group_id(0) / 2 * 2 + y;
  real sum = 0;
  for (int start = 0; start < inner; start += 2) {
    tile_a[y][x] = a[row * inner + start + x];
    tile_b[y][x] = b[(start + y) * 4 + column];
    unpoint_barrier();
    for (int k = 0; k < 2; k++) sum += tile_a[y][k] * tile_b[k][x];
    unpoint_barrier();
  }
  c[row * 4 + column] = sum;
}

// Two arrays take turns, with one barrier to a step.
void diffusion(real *y, const real *x, int steps) {
  OWN(1);
  UNPOINT_WORKGROUP real one[8], other[8];
  real *from = one, *to = other;
  from[LOCAL_ID] = x[0];
  while (steps--) {
    unpoint_barrier();
    to[LOCAL_ID] = sin(from[(LOCAL_ID + 1) & 7] * x[1] + from[(LOCAL_ID + 7) & 7] * from[LOCAL_ID]) + x[2];
    real *const swap = from;
    from = to, to = swap;
  }
  *y = from[LOCAL_ID];
}

void scan(real *y, const real *x, int n) {
  OWN(1);
  UNPOINT_WORKGROUP real products[8];
  products[LOCAL_ID] = 1 + x[0] / 2;
  for (unsigned reach = 1; reach < 8; reach *= 2) {
    unpoint_barrier();
    const real before = LOCAL_ID >= reach ? products[LOCAL_ID - reach] : 1;
    unpoint_barrier();
    products[LOCAL_ID] *= before;
  }
  *y = products[LOCAL_ID];
}

// One invocation writes what all read, at a place that it also chooses.
void shared_weight(real *y, const real *x, int n) {
  OWN(1);
  UNPOINT_WORKGROUP struct {
    int slot;
    real weights[2];
  } shared;
  real v = x[0];
  for (int turn = 0; turn < n; turn++) {
    if (LOCAL_ID == turn) shared.weights[shared.slot = v > 0] = v * x[1];
    unpoint_barrier();
    v = sin(v + shared.weights[shared.slot] * x[2]);
    unpoint_barrier();
  }
  *y = v;
}

NOINLINE static real from_neighbour(real value, unsigned distance) {
  UNPOINT_WORKGROUP real slots[8];
  slots[LOCAL_ID] = value;
  unpoint_barrier();
  value = slots[(LOCAL_ID + distance) & 7];
  unpoint_barrier();
  return value;
}

// Between the barriers, each invocation loops for as long as it likes.
void barrier_in_call(real *y, const real *x, int n) {
  OWN(1);
  real v = from_neighbour(x[0] * x[1], 1);
  for (int turn = 0; turn < n; turn++) {
    for (unsigned i = 0; i < (ID + turn) % 3; i++) v = sin(v + x[i]);
    v = v * x[3] + from_neighbour(v, turn) / 2;
  }
  *y = v;
}

// The upper half leaves at each turn, while the others go on meeting.
void leaving_early(real *y, const real *x, int n) {
  OWN(1);
  UNPOINT_WORKGROUP real partial[8];
  partial[LOCAL_ID] = x[0];
  for (unsigned half = n - 1;; half /= 2) {
    unpoint_barrier();
    *y = partial[LOCAL_ID] * x[1];
    if (LOCAL_ID >= half) return;
    partial[LOCAL_ID] = sin(partial[LOCAL_ID] + partial[LOCAL_ID + half]) * x[2];
  }
}

// All read one weight in each turn, but some have more turns than others.
void shared_weights(real *y, const real *x, const real *weights) {
  real v = x[ID];
  for (unsigned i = 0; i <= ID % 3; i++)
    for (unsigned j = 0; j < 2 + (v > 0); j++) v = sin(v * weights[3 * i + j]);
  y[ID] = v;
}

void through_buffer(real *y, const real *x) {
  y[ID] = sin(x[ID]);
  unpoint_barrier();
  y[8 + ID] = y[ID ^ 1] * y[ID & 4] * x[ID];
}

UNPOINT_SUBGROUP_SIZE(4) void subgroup_sums(real *y, const real *x) {
  const real v = x[ID];
  y += 4 * ID;
  y[0] = v * unpoint_subgroup_reduce(add, v * v);
  y[1] = sin(unpoint_subgroup_inclusive(add, v));
  y[2] = v * unpoint_subgroup_exclusive(add, sin(v));
  y[3] = unpoint_subgroup_reduce(add, ID & 1 ? v : 1);
}

UNPOINT_SUBGROUP_SIZE(4) void subgroup_moves(real *y, const real *x) {
  const real v = x[ID];
  y += 4 * ID;
  y[0] = v * unpoint_subgroup_first(v * v);
  y[1] = v * unpoint_subgroup_shuffle_xor(v, 1);
  y[2] = v * unpoint_subgroup_shuffle_up(sin(v), 1);
  y[3] = v * unpoint_subgroup_shuffle(v, ID * ID % 3);
}

UNPOINT_SUBGROUP_SIZE(4) void subgroup_extremes(real *y, const real *x) {
  const real v = x[ID];
  y += 3 * ID;
  y[0] = exp(v - unpoint_subgroup_reduce(max, v));
  y[1] = v * unpoint_subgroup_reduce(min, v * v);
  y[2] = unpoint_subgroup_reduce(max, ID & 4 ? x[0] : v); // in a tie, the lanes must not each count
}

UNPOINT_SUBGROUP_SIZE(4) void subgroup_product(real *y, const real *x) {
  y[ID] = unpoint_subgroup_reduce(mul, ID == 2 ? x[ID] - UNPOINT_STOP_GRADIENT(x[ID]) : x[ID]); // one factor is zero
}

void atomic_sums(real *bins, const real *x, const unsigned *bin) {
  __atomic_fetch_add(&bins[bin[ID]], x[ID] * x[ID], __ATOMIC_RELAXED);
  __atomic_fetch_sub(&bins[0], sin(x[7 - ID]), __ATOMIC_RELAXED);
}

void workgroup_atomics(real *y, const real *x) {
  UNPOINT_WORKGROUP real total;
  if (LOCAL_ID == 0) total = 0;
  unpoint_barrier();
  __atomic_fetch_add(&total, exp(x[ID]), __ATOMIC_RELAXED);
  unpoint_barrier();
  y[ID] = exp(x[ID]) / total;
}

// Every invocation of a group stores the same number in the same place.
void same_store(real *y, const real *x) {
  UNPOINT_WORKGROUP real scale, parts[4];
  scale = x[0] * x[1];
  unpoint_barrier();
  parts[LOCAL_ID] = scale * x[ID];
  unpoint_barrier();
  y[unpoint_group_id(0)] = parts[0] * parts[1] + parts[2] * parts[3];
}
