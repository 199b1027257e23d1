#include <hip/hip_runtime.h>

#include "check.h"

__global__ void saxpy(float *y, float a) { y[hipBlockIdx_x * hipBlockDim_x + hipThreadIdx_x] *= a; }

int main() {
  float values[4] = {1, 2, 3, 4}, *y;
  CHECK(hipMalloc(&y, sizeof values) == hipSuccess && !hipMemcpy(y, values, sizeof values, hipMemcpyHostToDevice));
  hipLaunchKernelGGL(saxpy, dim3(2), dim3(2), 0, 0, y, 0.5f);
  CHECK(!hipMemcpy(values, y, sizeof values, hipMemcpyDeviceToHost) && values[3] == 2);
  return passed();
}
