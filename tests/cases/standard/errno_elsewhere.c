// `errno` from a call through a pointer, from an allocation, and from maths functions of unusual shapes.
#define _GNU_SOURCE
#include "../case.h"

#include <errno.h>
#include <float.h>
#include <math.h>
#include <stdlib.h>

void k(uint32_t *out, const uint32_t *in) {
  OWN_WORDS;
  float (*const functions[])(float) = {logf, fabsf};
  errno = 0;
  out[0] = isnan(functions[in[0] & 1](-1.0f - in[1] % 4));
  out[1] = errno, errno = 0;
  void *volatile block = malloc(in[2] & 1 ? (size_t)1 << 62 : 8);
  out[2] = errno, errno = 0;
  free(block);
  out[3] = ilogbf(in[3] % 3) > 0;
  out[4] = errno, errno = 0;
  out[5] = isinf(nextafterf(in[4] & 1 ? FLT_MAX : 1, INFINITY)) != 0;
  out[6] = errno, errno = 0;
  float sine, cosine;
  sincosf(in[5] & 1 ? INFINITY : 0, &sine, &cosine);
  out[7] = errno + isnan(sine + cosine), errno = 0;
  int sign;
  out[8] = isinf(lgammaf_r(in[6] % 2, &sign)) != 0;
  out[9] = errno;
}
