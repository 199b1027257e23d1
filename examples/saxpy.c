// y = a * x + y
//
//   unpoint run examples/saxpy.c --threads 1000 --arg a=2 --arg x=x.npy --arg y=y.npy --save y=result.npy
#include <unpoint/gpu.h>

UNPOINT_KERNEL void saxpy(float *y, const float *x, float a) {
  // Threads come in whole workgroups, so there may be more of them than elements.
  uint32_t i = unpoint_global_id(0);
  if (i < UNPOINT_LENGTH(y)) y[i] += a * x[i];
}
