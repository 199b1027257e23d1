// The parts of the C library that a kernel may call.
#pragma once

#include <host_defines.h>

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

extern "C" __device__ clock_t clock() __UNPOINT_LACKS("a clock in kernels");
__device__ long long clock64() __UNPOINT_LACKS("a clock in kernels");
