#include <unpoint/gpu.h>

typedef const float *In;

UNPOINT_KERNEL void sum(float *out, In a, In b, In c, In d, In e, In f, In g, In h, In i, In j, In k, In l) {
  *out = *a + *b + *c + *d + *e + *f + *g + *h + *i + *j + *k + *l;
}
