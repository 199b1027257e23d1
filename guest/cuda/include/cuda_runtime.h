// Every CUDA source starts with this header. A host's source that includes it gets the runtime's API alone.
#ifndef __CUDA_RUNTIME_H__
#define __CUDA_RUNTIME_H__

#include <host_defines.h>

#ifdef __CUDA__
// Before any standard header, which would claim these names for the host.
#include <__clang_cuda_math_forward_declares.h>
#endif

#include <cuda_runtime_api.h>
#include <vector_functions.h>
#ifdef __cplusplus
#include <unpoint_cuda/typed_api.h>
#endif

#ifdef __CUDA__
#include <unpoint_cuda/atomics.h>
#include <unpoint_cuda/c_library.h>
#include <unpoint_cuda/intrinsics.h>
#include <unpoint_cuda/maths.h>
#include <unpoint_cuda/rounding.h>
#include <unpoint_cuda/textures.h>
#include <unpoint_cuda/threads.h>
#include <unpoint_cuda/warps.h>

#ifdef __CUDACC_RDC__
// Clang hands a file's code to the runtime only if it has a kernel, and other files may call its functions.
static __global__ __attribute__((used)) void __unpoint_register_file() {}
#endif
#ifdef __UNPOINT_FILE_SYMBOL__
// By this, unpoint-nvcc draws the file out of an archive.
extern "C" __attribute__((weak)) const char __UNPOINT_FILE_SYMBOL__ = 0;
#endif
#endif

#endif
