// y = a x + y, with the grid striding over the arrays.
#include <stddef.h>
#include <unpoint/gpu.h>

UNPOINT_KERNEL void saxpy(float *y, const float *x, float a, uint32_t count) {
  for (size_t i = unpoint_global_id(0); i < count; i += unpoint_global_size(0)) y[i] += a * x[i];
}
