// The lanes of a mask that come to different calls trap. Where they cannot, nothing tests them.
// RUN: %exits 1 %unpoint run %s --entry apart --threads 64 --arg out=zeros:256 | FileCheck %s --check-prefix=APART
// RUN: %unpoint run %s --entry byWarp --threads 64 --arg out=zeros:256 | FileCheck %s --check-prefix=WARP
// RUN: %unpoint run %s --entry byWarp -O0 --threads 64 --arg out=zeros:256 | FileCheck %s --check-prefix=WARP
// RUN: %unpoint compile %s --entry early --print-after check-expected-lanes -o %t.wgsl 2>&1 | FileCheck %s --check-prefix=EARLY --implicit-check-not='call {{.*}}missed'
// RUN: not grep -i missed %t.wgsl

__global__ void apart(int *out) {
  if (threadIdx.x % 2)
    // APART: expected_lanes.cu:{{11|13}}:{{.*}} trapped: a mask named this lane where it was not active
    out[threadIdx.x] = __shfl_sync(~0U, 1, 0);
  else
    out[threadIdx.x] = 3 * __shfl_sync(~0U, out[1], 1);
}

// WARP: out: int32[64] = 5, 5, 5,
__global__ void byWarp(int *out) {
  if (threadIdx.x % 32 >= 20) return;
  if (threadIdx.x < 32)
    out[threadIdx.x] = __shfl_sync(~0U, threadIdx.x, 5);
  else
    out[threadIdx.x] = __ballot_sync(~0U, 1);
  __syncwarp();
}

// EARLY: define {{.*}}early
__global__ void early(int *out, unsigned count) {
  if (threadIdx.x >= count) return;
  for (int by = 16; by; by /= 2) out[threadIdx.x] += __shfl_down_sync(~0U, out[threadIdx.x], by);
}
