#include <unpoint/gpu.h>

UNPOINT_KERNEL void product(float *y, const float *x, const float *z) {
  const uint32_t i = unpoint_global_id(0);
  y[i] = x[i] * z[i];
}
