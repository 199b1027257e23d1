// A kernel of CUDA goes through the usual commands, and its host code is ignored.
// RUN: %unpoint run %s --entry reverse --workgroup-size 4 --threads 4 --dynamic-shared 16 -arch sm_70 --arg out=zeros:16 | FileCheck %s
// CHECK: out: int32[4] = 703, 702, 701, 700
// RUN: %unpoint run %s --entry square --differentiate reverse --of y --wrt x --workgroup-size 1 --threads 1 --arg y=zeros:4 --arg x=zeros:4 \
// RUN:   | FileCheck %s --check-prefix=SLOPE
// SLOPE: d_x: float32[1] = 6
// RUN: %exits 1 %unpoint compile %s --entry reverse -o %t.spv | FileCheck %s --check-prefix=SIZE
// SIZE: --dynamic-shared
// RUN: %unpoint inspect %s | FileCheck %s --check-prefix=LIST
// LIST-DAG: reverse
// LIST-DAG: square
#include <cstdio>

__global__ void reverse(int *out) {
  extern __shared__ int words[];
#ifdef __CUDA_ARCH__
  words[threadIdx.x] = __CUDA_ARCH__ + threadIdx.x;
#endif
  __syncthreads();
  out[threadIdx.x] = words[blockDim.x - 1 - threadIdx.x];
}

__global__ void square(float *y, const float *x) { *y = (*x + 3) * (*x + 3); }

int main() { return !fopen("file", "r"); }
