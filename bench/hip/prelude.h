// What NVIDIA's samples need to compile as HIP without ROCm. BLOCK_X and BLOCK_Y give the size of a block.
#pragma once

#include <host_defines.h>

#undef __host__
#undef __device__
#undef __global__
#undef __shared__
#undef __constant__
#define __host__ __attribute__((host))
#define __device__ __attribute__((device))
#define __global__ __attribute__((global, amdgpu_flat_work_group_size((BLOCK_X) * (BLOCK_Y), (BLOCK_X) * (BLOCK_Y))))
#define __shared__ __attribute__((shared))
#define __constant__ __attribute__((constant))

// Unpoint's declarations serve the host's code, which is only checked.
#include <cuda_runtime.h>
#include <math.h>

float max(float, float);
extern "C" int __hipPushCallConfiguration(dim3 grid, dim3 block, size_t sharedBytes = 0, cudaStream_t = nullptr);
extern "C" int hipLaunchKernel(const void *, dim3 grid, dim3 block, void **, size_t sharedBytes, cudaStream_t);

__device__ inline uint3 placeInBlock() {
  const unsigned x = __builtin_amdgcn_workitem_id_x(), y = __builtin_amdgcn_workitem_id_y();
  __builtin_assume(x < BLOCK_X);
  __builtin_assume(y < BLOCK_Y);
  return {x, y, 0};
}

#define threadIdx placeInBlock()
#define blockIdx                                                                                                       \
  (uint3{__builtin_amdgcn_workgroup_id_x(), __builtin_amdgcn_workgroup_id_y(), __builtin_amdgcn_workgroup_id_z()})
#define blockDim (uint3{BLOCK_X, BLOCK_Y, 1})
// The hidden arguments start with the counts of blocks.
#define gridDim (*(const uint3 *)__builtin_amdgcn_implicitarg_ptr())

__device__ inline void __syncthreads() {
  __builtin_amdgcn_fence(__ATOMIC_RELEASE, "workgroup");
  __builtin_amdgcn_s_barrier();
  __builtin_amdgcn_fence(__ATOMIC_ACQUIRE, "workgroup");
}

__device__ inline unsigned atomicAdd(unsigned *to, unsigned more) {
  return __hip_atomic_fetch_add(to, more, __ATOMIC_RELAXED, __HIP_MEMORY_SCOPE_AGENT);
}

// The back end makes one instruction of each.
__device__ inline int __mul24(int a, int b) { return (a << 8 >> 8) * (b << 8 >> 8); }
__device__ inline unsigned __umul24(unsigned a, unsigned b) { return (a & 0xffffff) * (b & 0xffffff); }
__device__ inline float rsqrtf(float x) { return __builtin_amdgcn_rsqf(x); }

// As in Clang's __clang_hip_math.h.
__device__ inline float fabsf(float x) { return __builtin_fabsf(x); }
__device__ inline float __expf(float x) { return __builtin_amdgcn_exp2f(0x1.715476p+0f * x); }
__device__ inline float __logf(float x) { return __builtin_logf(x); }
__device__ inline float __fdividef(float x, float y) { return x / y; }
