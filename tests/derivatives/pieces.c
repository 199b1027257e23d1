// Floats that are moved in pieces.
#include "real.h"

#include <stdlib.h>

static int compare(const void *one, const void *other) {
  return (*(const real *)one > *(const real *)other) - (*(const real *)one < *(const real *)other);
}

void sorted(real *y, const real *x, int n) {
  OWN(2);
  real a[4];
  for (int i = 0; i < 4; i++) a[i] = x[i] * (1 + i);
  qsort(a, 4, sizeof *a, compare);
  y[0] = a[1] * a[0];
  y[1] = sin(a[3]) + a[2];
}

void sorted_structs(real *y, const real *x, int n) {
  OWN(2);
  struct {
    real key;
    int rank;
    real value;
  } a[8];
  for (int i = 0; i < n; i++) a[i].key = x[i & 3] * (1 + i), a[i].rank = i, a[i].value = sin(x[~i & 3]);
  qsort(a, n, sizeof *a, compare);
  y[0] = a[1].key * a[0].rank;
  y[1] = a[3].value * a[ID % 5].key;
}

void sorted_in_place(real *x) { qsort(x + 4 * ID, 4, sizeof *x, compare); }

NOINLINE static void copy_backwards(void *to, const void *from, unsigned size) {
  while (size--) ((char *)to)[size] = ((const char *)from)[size];
}

// An input is copied twice, and passes through an array that only ever holds bytes.
void through_bytes(real *y, const real *x, int n) {
  OWN(2);
  unsigned char bytes[8 * sizeof *x];
  real own[8];
  copy_backwards(bytes, x, (n - 1) * sizeof *x);
  copy_backwards(bytes + 4 * sizeof *x, x, (n - 2) * sizeof *x);
  copy_backwards(own, bytes + sizeof *x, (n + 1) * sizeof *x);
  copy_backwards(y, bytes + ID % 7 * sizeof *x, (n - 4) * sizeof *x);
  y[1] = own[ID % 6] * own[3] * x[0];
}

void doubles_as_words(double *y, const double *x, int n) {
  typedef unsigned __attribute__((may_alias)) word;
  double own[4];
  for (int i = 0; i < 4; i++) own[i] = x[4 * ID + i] * (1 + i);
  word *one = (word *)&own[ID & 3], *other = (word *)&own[n & 3];
  for (int i = 0; i < n - 3; i++) {
    const word spare = one[i];
    one[i] = other[i];
    other[i] = spare;
  }
  y[ID] = own[0] * own[1] + own[2];
}
