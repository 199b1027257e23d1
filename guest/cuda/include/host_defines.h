// CUDA's keywords. A compiler that does not know CUDA drops them.
#ifndef __HOST_DEFINES_H__
#define __HOST_DEFINES_H__

#ifdef __CUDA__
#define __CUDACC__ 1
#define __NVCC__ 1
#define __CUDACC_VER_MAJOR__ 11
#define __CUDACC_VER_MINOR__ 8
#define __CUDACC_VER_BUILD__ 0
#define __CUDACC_EXTENDED_LAMBDA__ 1
#define __CUDACC_RELAXED_CONSTEXPR__ 1
#ifndef __UNPOINT__
#define __UNPOINT__ 1
#endif
#ifndef __UNPOINT_CUDA_ARCH__
#define __UNPOINT_CUDA_ARCH__ 800
#endif
#undef __CUDA_ARCH_LIST__
#define __CUDA_ARCH_LIST__ __UNPOINT_CUDA_ARCH__
#ifdef __CUDA_ARCH__
#undef __CUDA_ARCH__
#define __CUDA_ARCH__ __UNPOINT_CUDA_ARCH__
#endif

#define __host__ __attribute__((host))
#define __device__ __attribute__((device))
#define __global__ __attribute__((global))
#define __shared__ __attribute__((shared))
#define __constant__ __attribute__((constant))
#define __launch_bounds__(...) __attribute__((launch_bounds(__VA_ARGS__)))
// The device uses the host's own copy in place, which takes whole pages.
#define __managed__ __attribute__((device, section("unpoint_managed"), aligned(4096)))
#else
#define __host__
#define __device__
#define __global__
#define __shared__
#define __constant__
#define __launch_bounds__(...)
#define __managed__
#endif

#define __grid_constant__
#define __forceinline__ __inline__ __attribute__((always_inline))
#define __align__(bytes) __attribute__((aligned(bytes)))
#define __builtin_align__(bytes) __align__(bytes)
#define CUDARTAPI
#define CUDART_CB

#define __UNPOINT_DEVICE static __inline__ __attribute__((device, always_inline))
#define __UNPOINT_BOTH static __inline__ __host__ __device__
#define __UNPOINT_LACKS(what) __attribute__((unavailable("Unpoint does not have " what)))
// The same for what headers mention in code that few kernels reach. It is an error only in those.
#define __UNPOINT_LACKS_IF_REACHED(what) __asm__("unpoint lacks " what)

#endif
