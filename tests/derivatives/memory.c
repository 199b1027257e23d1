// Private memory, buffers and the pointers between them.
#include "real.h"

void swapped_in_place(real *y, const real *x, int n) {
  OWN(1);
  real a[8];
  for (int i = 0; i < 8; i++) a[i] = x[i & 3] + R(0.1) * i;
  for (int i = 0; i < 2 * n; i++) {
    const int one = (ID + 3 * i) & 7, other = (ID * i) & 7;
    const real old = a[one];
    a[one] = sin(a[other] * old);
    a[other] += old * a[(one + 1) & 7];
  }
  *y = 0;
  for (int i = 0; i < 8; i++) *y += a[i] * (i + 1);
}

// The indices are filled in one loop, used in the next, and overwritten before the kernel ends.
void index_array(real *y, const real *x, int n) {
  OWN(1);
  int index[8];
  real v = 1;
  for (int round = 0; round < 2; round++) {
    for (int i = 0; i < n; i++) index[i] = (x[i & 3] > 0 ? ID + i * i : i + round) & 3;
    for (int i = 0; i < n; i++) v = v * x[index[i]] + sin(x[index[n - 1 - i]]);
  }
  *y = v;
}

typedef struct {
  real position[2];
  int hits;
  real speed;
} Body;

static void collide(Body *one, Body *other) {
  const real push = sin(one->position[one->hits & 1] - other->position[other->hits & 1]);
  one->speed += push * other->speed;
  other->position[++one->hits & 1] *= 1 + push / 2;
}

void private_structs(real *y, const real *x, int n) {
  OWN(1);
  Body bodies[3];
  for (int i = 0; i < 3; i++) bodies[i] = (Body){{x[i], x[i + 1]}, i, x[3 - i]};
  for (int i = 0; i < n; i++) {
    collide(&bodies[(ID + i) % 3], &bodies[i * i % 3]);
    if (i == ID) bodies[i % 3] = bodies[(i + 1) % 3];
  }
  *y = bodies[0].speed * bodies[1].position[0] + bodies[2].position[1] * bodies[ID % 3].speed;
}

void private_pointers(real *y, const real *x, int n) {
  OWN(1);
  real a = x[0], b = x[1], pair[2] = {x[2], x[3]};
  real *places[] = {&a, &b, &pair[0], &pair[1]};
  for (int i = 0; i < n; i++) {
    real **slot = &places[(ID + i) & 3];
    **slot = sin(**slot + *places[i & 3]) * x[i & 3];
    if (i & 1) *slot = places[0];
  }
  *y = a + 2 * b + pair[0] * pair[1];
}

// The pointer is to an input, to private memory or to constants.
void chosen_pointer(real *y, const real *x, int n) {
  OWN(1);
  static const real table[] = {R(0.5), R(-0.25), R(0.75), 1};
  real own[4], v = x[0];
  for (int i = 0; i < 4; i++) own[i] = x[i] * x[3 - i];
  for (int i = 0; i < n; i++) {
    const real *from = (ID + i) % 3 == 0 ? x : (ID + i) % 3 == 1 ? own : table;
    v = v * from[i & 3] + from[ID & 3];
    own[i & 3] = v;
  }
  *y = v;
}

static real history[4], latest;
NOINLINE static void remember(real value, int slot) { history[slot & 3] = latest = value * latest + history[~slot & 3]; }

void statics(real *y, const real *x, int n) {
  OWN(1);
  memset(history, 0, sizeof history);
  latest = x[0];
  for (int i = 0; i < n; i++) remember(x[i & 3], ID + i);
  *y = latest + history[ID & 3] * history[1];
}

typedef real_bits __attribute__((may_alias)) any_bits;
typedef struct {
  real u, v;
} Point;

NOINLINE static Point turned(Point point) { return (Point){point.v * point.u, -point.u}; }

void integer_moves(real *y, const real *x, int n) {
  OWN(4);
  real own[4];
  for (int i = 0; i < 4; i++) ((any_bits *)own)[(i + n) & 3] = ((const any_bits *)x)[i];
  own[ID & 3] *= own[0];
  Point *points = (Point *)own;
  points[ID & 1] = turned(points[n & 1]);
  for (int i = 0; i < 4; i++) ((any_bits *)y)[i] = ID == i ? 0 : ((any_bits *)own)[i];
}

void copies(real *y, const real *x, int n) {
  OWN(4);
  real own[8];
  memcpy(own, x, 4 * sizeof(real));
  for (int i = 0; i < 4; i++) own[4 + i] = sin(own[i]) * own[3 - i];
  memmove(own + 1, own, (1 + ID % n) * sizeof(real));
  own[2] *= own[5];
  memset(own + 6, 0, (ID & 1) * sizeof(real));
  memcpy(y, own + ID % 4, 4 * sizeof(real));
}

typedef union {
  real_bits bits;
  real number;
} Word;

typedef struct {
  int is_number;
  union {
    int count;
    real number;
  };
} Tagged;

void unions(real *y, const real *x, int n) {
  OWN(4);
  Tagged items[4];
  for (int i = 0; i < 4; i++) {
    items[i].is_number = (ID >> i & 1) == 0;
    if (items[i].is_number) items[i].number = x[i] * x[0];
    else items[i].count = n + i;
  }
  for (int i = 0; i < 4; i++) {
    const Tagged item = items[(i + n) & 3];
    const Word word = {.number = item.is_number ? sin(item.number) : item.count * x[1]}, moved = {.bits = word.bits};
    y[i] = moved.number * x[2];
  }
}

void sorted_values(real *y, const real *x, int n) {
  OWN(4);
  real own[8];
  for (int i = 0; i < n; i++) {
    const real value = x[i & 3] * (1 + R(0.3) * i);
    int at = i;
    for (; at > 0 && own[at - 1] > value; at--) own[at] = own[at - 1];
    own[at] = value;
  }
  for (int i = 0; i < 4; i++) y[i] = own[i] * own[i + 1];
}

void variable_length(real *y, const real *x, int n) {
  OWN(4);
  real own[n + ID];
  own[0] = x[0];
  for (int i = 1; i < n + ID; i++) own[i] = sin(own[i - 1] + own[i / 2] * x[i & 3]);
  for (int i = 0; i < 4; i++) y[i] = own[ID + i];
}

typedef struct {
  real corners[3][3];
} Triangle;

typedef struct {
  const Triangle *triangles;
  int count;
  real albedo;
} Mesh;

typedef struct {
  const Mesh *meshes;
  int count;
  real light[3];
} Scene;

static real facing(const Triangle *triangle, const real *light) {
  const real *a = triangle->corners[0], *b = triangle->corners[1], *c = triangle->corners[2];
  real sum = 0;
  for (int i = 0; i < 3; i++) {
    const int j = (i + 1) % 3, k = (i + 2) % 3;
    sum += light[i] * ((b[j] - a[j]) * (c[k] - a[k]) - (b[k] - a[k]) * (c[j] - a[j]));
  }
  return sum;
}

// The last three buffers are reached only through the scene.
void scene(real *y, const Scene *all, const Mesh *meshes, const Triangle *some, const Triangle *others) {
  real shade = 0;
  for (const Mesh *mesh = all->meshes; mesh < all->meshes + all->count; mesh++)
    for (int t = 0; t < mesh->count; t++) shade += mesh->albedo * sin(facing(&mesh->triangles[t], all->light) + ID);
  y[ID] = shade;
}

// Rows lie in either buffer, and only one of those has a shadow.
void pointer_table(real *y, const real *const *rows, const real *x, const real *fixed) {
  const real *own = rows[ID], *next = rows[(ID + 1) & 7];
  y[ID] = own[0] * next[1] + sin(own[2] * next[0]);
}

typedef struct Node {
  const struct Node *next;
  real value;
} Node;

void linked_list(real *y, const Node *nodes, int steps) {
  const Node *node = &nodes[ID % 7];
  real v = 1;
  for (; steps > 0; steps--, node = node->next) v = v * node->value + node->next->value;
  y[ID] = v;
}

typedef struct {
  real mass;
  unsigned kind;
  real charge;
  unsigned short age;
  unsigned char flags;
  real spin;
} Particle;

typedef struct {
  unsigned kind;
  real energy, spin;
} Summary;

void mixed_structs(Summary *y, const Particle *x) {
  const Particle own = x[ID], other = x[own.kind];
  y[ID] = (Summary){own.kind + other.age, own.mass * other.charge * (1 + own.flags), other.spin};
}

void gather(real *y, const real *x, const unsigned *index) {
  index += 3 * ID;
  y[ID] = x[index[0]] * sin(x[index[1]] * x[index[2]]);
}

void stencil(real *y, const real *x, const real *weights) {
  real sum = 0;
  for (int i = 0; i < 3; i++) sum += weights[i] * x[ID + i];
  y[ID] = sum * x[ID];
}

void aliased_inputs(real *y, const real *a, const real *b) { y[ID] = a[ID] * sin(b[ID]) + b[ID + 1] * a[0]; }
void one_alias_named(real *y, const real *a, const real *b) { aliased_inputs(y, a, b); }

void aliased_output(real *y, const real *x) {
  y[ID] = x[ID] * x[ID];
  y[ID] = sin(x[ID]) + y[ID];
}

void null_bias(real *y, const real *x, const real *bias) { y[ID] = exp(x[ID] + (bias ? bias[ID] : x[0])); }

void update(real *state, const real *stiffness, int steps) {
  state += 2 * ID;
  while (steps--) {
    state[1] -= R(0.2) * *stiffness * sin(state[0]);
    state[0] += R(0.2) * state[1];
  }
}

void update_structs(Particle *all) {
  Particle *own = &all[ID];
  if (own->kind & 1) own->mass *= own->charge;
  own->spin = own->mass * own->age;
  own->age++;
}

void accumulate(real *y, const real *x, int n) {
  OWN(1);
  for (int i = 0; i < n; i++) *y += x[i] * x[n - 1 - i];
}

void reread_output(real *y, const real *x, int n) {
  OWN(2);
  y[0] = x[0], y[1] = x[1];
  for (int i = 0; i < n; i++) y[(ID + i) & 1] = sin(y[0] * x[i] + y[1]);
}

void partial_output(real *y, const real *x, int count) {
  if (ID < count) y[2 * ID + (x[ID] > 0)] = x[ID] * x[ID];
}

// The integers and the last buffer are outputs without derivatives.
void two_outputs(real *y, const real *x, int *signs, real *z, real *plain) {
  const real v = sin(x[ID]);
  y[ID] = v * v, z[ID] = v + x[7 - ID], plain[ID] = 2 * v;
  signs[ID] += v > 0;
}

// A pointer that is private for some invocations, or for all, and a shared input for the others.
void private_or_shared(real *y, const real *x, int n) {
  real own[8];
  for (int i = 0; i < n; i++) own[i] = x[ID + i] * x[ID + i];
  const real *some = ID & 1 ? own : x, *all = n > 3 ? own : x;
  y[ID] = some[(ID + n) & 3] + all[n - 3];
}

// The second pass starts between the steps of the first, and so comes back to its elements.
void shifted_passes(real *y, const real *x, int n) {
  y += 10 * ID;
  for (int i = 0; i < 10; i++) y[i] = 1;
  for (int k = 0; k < n && k < 2; k++)
    for (int j = 1 - k; j < n + 3; j += 2) y[j + k] = y[j + k] * x[k] + x[j + ID];
}
