// The parts of the C library that a kernel may call.
#pragma once

#include <driver_types.h>

#include <climits>
#include <cstdlib>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

extern "C" {
__device__ int printf(const char *, ...);
__device__ void *malloc(size_t) __attribute__((nothrow, malloc));
__device__ void free(void *) __attribute__((nothrow));
__device__ void *memcpy(void *, const void *, size_t) __attribute__((nothrow));
__device__ void *memset(void *, int, size_t) __attribute__((nothrow));
__device__ void __assert_fail(const char *, const char *, unsigned, const char *) __attribute__((nothrow, noreturn));
}

namespace std {
using ::free;
using ::malloc;
} // namespace std

// The headers that need these are Clang's, in cuda_wrappers.
#include <new>

__device__ cudaError_t __cudaDeviceSynchronizeDeprecationAvoidance()
    __UNPOINT_LACKS_IF_REACHED("dynamic parallelism (waits)");
__device__ void *cudaGetParameterBuffer(size_t, size_t) __UNPOINT_LACKS_IF_REACHED("dynamic parallelism (arguments)");
__device__ cudaError_t cudaLaunchDevice(void *, void *, dim3, dim3, unsigned, cudaStream_t)
    __UNPOINT_LACKS_IF_REACHED("dynamic parallelism");

extern "C" __device__ uint64_t unpoint_clock();
__UNPOINT_DEVICE long long clock64() { return unpoint_clock(); }
__UNPOINT_DEVICE clock_t clock() { return unpoint_clock(); }
