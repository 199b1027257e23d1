// Several invocations store one value to one element.
#include "real.h"

void in_pairs(real *y, const real *x) { y[ID / 2] = sin(x[ID / 2]); }

void in_every_group(real *y, const real *x) { y[LOCAL_ID] = sin(x[LOCAL_ID]); }

void by_all(real *y, const real *x) {
  if (ID < 7) *y = x[0] * x[1];
}

void by_index(real *y, const real *x, const unsigned *index) {
  for (unsigned i = 0; i < 1 + ID % 3; i++) y[index[3 * ID + i]] = sin(x[index[3 * ID + i]]);
}

void with_a_border(real *y, const real *x) {
  y[ID] = sin(x[ID]);
  y[ID + 1] = sin(x[ID + 1]);
}

// The seed is not that of the first store, where a constant replaces it.
void then_cleared(real *y, const real *x, const unsigned *index) {
  y[ID % 3 + 3 * (ID / 4)] = sin(x[ID % 3 + 3 * (ID / 4)]);
  unpoint_barrier();
  y[3 * (ID / 4) + index[0]] = 0;
}

void two_outputs(real *y, real *z, const real *x) { (ID & 1 ? y : z)[ID / 4] = sin(x[ID / 4] * (1 + (ID & 1))); }

void halves(real16 *y, const real16 *x) { y[ID % 3] = x[ID % 3] * x[3]; }

void doubles(double *y, const real *x) { y[ID % 3] = x[ID % 3] * x[3]; }

void in_workgroup_memory(real *y, const real *x) {
  UNPOINT_WORKGROUP real shared[2];
  shared[LOCAL_ID / 2] = sin(x[ID / 2]);
  unpoint_barrier();
  y[ID] = shared[LOCAL_ID & 1] * x[ID];
}

void workgroup_doubles(real *y, const real *x) {
  UNPOINT_WORKGROUP double shared[4];
  shared[LOCAL_ID] = x[ID];
  unpoint_barrier();
  shared[LOCAL_ID | 1] = x[ID | 1] * x[0];
  unpoint_barrier();
  y[ID] = shared[LOCAL_ID] * x[ID];
}

void read_back(real *y, const real *x) {
  y[ID / 2] = sin(x[ID / 2]);
  unpoint_barrier();
  y[4 + ID] = y[ID / 2 ^ 1] * x[ID];
}

void in_place(real *x) { x[4 + ID % 3] = x[ID % 3] * x[3]; }

// The groups are replicas: nothing tells them apart.
void replicated_sum(real *y, const real *x) {
  y[1 + LOCAL_ID] = sin(x[LOCAL_ID]);
  __atomic_fetch_sub(y, x[LOCAL_ID] * x[LOCAL_ID], __ATOMIC_RELAXED);
}
