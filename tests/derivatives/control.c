// Branches, loops and calls.
#include "real.h"

void straight(real *y, const real *x, int n) {
  OWN(1);
  *y = x[0] * x[1] - x[2] / (2 + x[3] * x[3]) + n * x[0] * -x[0];
}

void branches(real *y, const real *x, int n) {
  OWN(1);
  real v = x[0];
  if (x[1] > 0) {
    v *= x[2];
    if (ID & 1) v = sin(v) + x[3];
  } else if (x[2] > x[3] || ID == n) {
    v = v * v * x[1];
  }
  *y = v > 0 ? v * x[3] : exp(v);
}

void nested_loops(real *y, const real *x, int n) {
  OWN(1);
  real outer = x[0];
  for (int i = 0; i < n; i++) {
    real inner = x[1];
    for (int j = 0; j <= i; j++) {
      for (unsigned k = 0; k < (ID + j) % 3; k++) inner = sin(inner + x[k]);
      inner *= outer + R(0.5);
    }
    outer = R(0.5) * outer + inner * x[3] / 4;
  }
  *y = outer;
}

void cases(real *y, const real *x, int n) {
  OWN(1);
  real v = x[0];
  for (int i = 0; i < n; i++) switch ((ID + i) % 5) {
    case 0: v *= x[1]; // falls through
    case 1: v += x[2] * x[2]; break;
    case 2: continue;
    case 4: v = x[3] - v * x[0]; break;
    default: v = cos(v);
    }
  *y = v;
}

void early_exits(real *y, const real *x, int n) {
  OWN(1);
  real v = x[0];
  *y = v * v;
  if (ID == 2) return;
  for (int i = 0; i < n; i++) {
    for (int j = 0; j < n; j++) {
      if (j == 1) continue;
      v = sin(2 * v + x[j & 3]);
      if (v > R(0.9)) break;
      if (v < R(-0.95)) {
        *y = v * x[1];
        return;
      }
    }
    v *= x[2];
  }
  *y += v;
}

// Only the data says how many turns this takes.
void until_converged(real *y, const real *x, int n) {
  OWN(1);
  const real square = n + 4 * x[0] * x[1];
  real root = 20 + x[2];
  do root = (root + square / root) / 2;
  while (root * root - square > R(0.1));
  *y = root * x[3];
}

void jumps(real *y, const real *x, int n) {
  OWN(1);
  real v = x[0];
again:
  for (int i = 0; i < 3; i++)
    for (int j = 0; j < 2; j++) {
      v = sin(v * x[i] + x[j + 2]);
      if (v > R(0.6)) goto found;
    }
  v -= x[1] * x[1];
found:
  v *= 1 + x[3] / 2;
  if (--n > ID % 4) goto again;
  *y = v;
}

// A cycle with two entries.
void tangled(real *y, const real *x, int n) {
  OWN(1);
  real a = x[0], b = x[1];
  if (ID & 1) goto second;
first:
  a = sin(a * b + x[2]);
  if (--n <= 0) goto end;
second:
  b = cos(b - a) * x[3] + a;
  if (--n > 0) goto first;
end:
  *y = a * b;
}

void long_loop(real *y, const real *x, int n) {
  OWN(1);
  real position = x[0], speed = x[1];
  for (int i = 0; i < 100 * n; i++) {
    speed -= R(0.004) * (sin(position) * (2 + x[2]) + speed * x[3] * x[3]);
    position += R(0.004) * speed;
  }
  *y = position;
}

typedef struct {
  real sum, product;
} Pair;

NOINLINE static Pair both(real a, real b) { return (Pair){a + b, a * b}; }
NOINLINE static void bend(real *value, const real *by, int turns) {
  while (turns-- > 0) *value = sin(*value + *by);
}

void calls(real *y, const real *x, int n) {
  OWN(1);
  Pair pair = both(x[0], x[1]);
  bend(&pair.sum, &x[2], n);
  bend(&pair.product, &pair.sum, ID % 3);
  bend(&pair.sum, &pair.sum, 2);
  *y = both(pair.sum, x[3]).product + both(pair.product, 2).sum;
}

static real tree(const real *x, real v, int depth) {
  if (depth <= 0) return v * x[0];
  const real left = tree(x, sin(v + x[depth & 3]), depth - 1);
  return left * x[1] + cos(tree(x, left, depth - 2));
}

void recursion(real *y, const real *x, int n) {
  OWN(1);
  *y = tree(x, x[2], n - ID % 3);
}

static void odd(real *total, const real *x, int depth);
static void even(real *total, const real *x, int depth) {
  real own = *total * x[0];
  if (depth > 0) odd(&own, x, depth - 1);
  *total = sin(*total + own);
}
static void odd(real *total, const real *x, int depth) {
  *total += x[depth & 3];
  if (depth > 0) even(total, x, depth - 1);
  *total *= x[1];
}

void mutual_recursion(real *y, const real *x, int n) {
  OWN(1);
  real total = x[2];
  even(&total, x, n - ID % 2);
  *y = total;
}

static real squared(real v, const real *x) { return v * v + x[0]; }
static real waved(real v, const real *x) { return sin(v * x[1]); }
static real constant(real v, const real *x) { return R(0.25); }

void function_pointers(real *y, const real *x, int n) {
  OWN(1);
  static real (*const steps[])(real, const real *) = {squared, waved, constant, waved, squared};
  real v = x[2];
  for (int i = 0; i < n; i++) v = steps[(ID + i * i) % 5](v, x) / 2 + v * x[3] / 2;
  *y = v;
}

// Outputs that depend on no input, or only through an integer.
void unused_parts(real *y, const real *x, int n) {
  OWN(3);
  y[0] = n;
  y[1] = (int)(x[0] * 4) * x[1];
  y[2] = x[2] > 0;
}

// Each row of weights ends in its bias.
static const real *layer(real *out, int outputs, const real *in, int inputs, const real *weights) {
  for (int o = 0; o < outputs; o++) {
    real sum = 0;
    for (int i = 0; i < inputs; i++) sum += *weights++ * in[i];
    out[o] = tanh(sum + *weights++);
  }
  return weights;
}

void network(real *y, const real *x, const real *weights) {
  real input[3], first[5], second[4], third[2];
  for (int i = 0; i < 3; i++) input[i] = x[3 * ID + i];
  weights = layer(first, 5, input, 3, weights);
  weights = layer(second, 4, first, 5, weights);
  layer(third, 2, second, 4, weights);
  for (int o = 0; o < 2; o++) y[2 * ID + o] = third[o];
}
