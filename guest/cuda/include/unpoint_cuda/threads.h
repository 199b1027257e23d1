// A thread's place in the grid, and how a block synchronizes.
#pragma once

#include <stdint.h>
#include <vector_types.h>

#pragma clang force_cuda_host_device begin
#include <unpoint/gpu.h>
#pragma clang force_cuda_host_device end

namespace __unpoint {

template <uint32_t (*along)(uint32_t)> struct Axes {
  __declspec(property(get = __x)) unsigned x;
  __declspec(property(get = __y)) unsigned y;
  __declspec(property(get = __z)) unsigned z;
  __UNPOINT_DEVICE unsigned __x() { return along(0); }
  __UNPOINT_DEVICE unsigned __y() { return along(1); }
  __UNPOINT_DEVICE unsigned __z() { return along(2); }
  __device__ operator uint3() const { return {x, y, z}; }
  __device__ operator dim3() const { return {x, y, z}; }
};

} // namespace __unpoint

__device__ constexpr __unpoint::Axes<unpoint_local_id> threadIdx{};
__device__ constexpr __unpoint::Axes<unpoint_group_id> blockIdx{};
__device__ constexpr __unpoint::Axes<unpoint_full_group_size> blockDim{};
__device__ constexpr __unpoint::Axes<unpoint_group_count> gridDim{};
__device__ constexpr int warpSize = 32;

// Clang has a built-in of this name.
#define __syncthreads __unpoint_syncthreads
__UNPOINT_DEVICE void __syncthreads() { unpoint_barrier(); }

__device__ inline int __syncthreads_count(int condition) {
  // All threads clear it, since any one may have returned.
  __shared__ unsigned total;
  __atomic_store_n(&total, 0, __ATOMIC_RELAXED);
  unpoint_barrier();
  if (condition) __atomic_fetch_add(&total, 1, __ATOMIC_RELAXED);
  unpoint_barrier();
  const int count = total;
  unpoint_barrier();
  return count;
}
__UNPOINT_DEVICE int __syncthreads_or(int condition) { return __syncthreads_count(condition) != 0; }
__UNPOINT_DEVICE int __syncthreads_and(int condition) { return __syncthreads_count(!condition) == 0; }

__UNPOINT_DEVICE void __threadfence() { __atomic_thread_fence(__ATOMIC_SEQ_CST); }
__UNPOINT_DEVICE void __threadfence_block() { __threadfence(); }
__UNPOINT_DEVICE void __threadfence_system() { __threadfence(); }

/// It may sleep for no time at all.
__UNPOINT_DEVICE void __nanosleep(unsigned) {}
__UNPOINT_DEVICE __attribute__((noreturn)) void __trap() { __builtin_trap(); }
