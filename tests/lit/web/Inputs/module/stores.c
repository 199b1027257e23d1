#include <unpoint/gpu.h>

// Many invocations store each element.
UNPOINT_KERNEL void stores(float *y, const float *x, uint32_t length) { y[unpoint_global_id(0) % length] = 3 * *x; }
