// A warp passes values through volatile shared memory with no barrier, on a device with narrower subgroups.
// RUN: %unpoint run %s --entry scan --threads 64 --arg out=zeros:256 | FileCheck %s
// RUN: %unpoint run %s --entry scan -O0 --threads 64 --arg out=zeros:256 | FileCheck %s
// RUN: %unpoint compile %s --entry flag --print-after keep-stores-in-step -o %t.spv 2>&1 | FileCheck %s --check-prefix=FLAG --implicit-check-not=subgroup_barrier

__device__ void addBelow(volatile int *own, int by) {
  if (threadIdx.x % 32 >= by) *own += own[-by];
}

// CHECK: out: int32[64] = 32, 31, 30, 29,
__global__ void scan(int *out) {
  __shared__ int sums[64];
  volatile int *cells = sums;
  cells[threadIdx.x] = 1;
  for (int by = 1; by < 32; by *= 2) addBelow(&cells[threadIdx.x], by);
  out[threadIdx.x] = cells[threadIdx.x ^ 31];
}

// FLAG: store volatile
__global__ void flag(volatile int *out) { *out = 1; }
