#include <unpoint/gpu.h>

UNPOINT_KERNEL void saxpy(float *y, const float *x, float a, uint32_t n) {
  uint32_t i = unpoint_global_id(0);
  if (i < n) y[i] += a * x[i];
}
