// The forms of the runtime's functions that take any pointer, a kernel or a variable.
#pragma once

#include <cuda_runtime_api.h>

// clang-format off
template <class T> cudaError_t cudaMalloc(T **to, size_t bytes) { return ::cudaMalloc((void **)to, bytes); }
template <class T> cudaError_t cudaMallocAsync(T **to, size_t bytes, cudaStream_t stream) { return ::cudaMallocAsync((void **)to, bytes, stream); }
template <class T> cudaError_t cudaMallocPitch(T **to, size_t *pitch, size_t width, size_t height) {
  return ::cudaMallocPitch((void **)to, pitch, width, height);
}
template <class T> cudaError_t cudaMallocManaged(T **to, size_t bytes, unsigned flags = cudaMemAttachGlobal) {
  return ::cudaMallocManaged((void **)to, bytes, flags);
}
template <class T> cudaError_t cudaHostAlloc(T **to, size_t bytes, unsigned flags) { return ::cudaHostAlloc((void **)to, bytes, flags); }
template <class T> cudaError_t cudaMallocHost(T **to, size_t bytes, unsigned flags = 0) { return ::cudaHostAlloc((void **)to, bytes, flags); }
template <class T> cudaError_t cudaHostGetDevicePointer(T **to, void *host, unsigned flags) {
  return ::cudaHostGetDevicePointer((void **)to, host, flags);
}
inline cudaError_t cudaEventCreate(cudaEvent_t *event, unsigned flags) { return cudaEventCreateWithFlags(event, flags); }

#define __UNPOINT_SYMBOL (const void *)__builtin_addressof(symbol)
template <class T> cudaError_t cudaGetSymbolAddress(void **to, const T &symbol) { return ::cudaGetSymbolAddress(to, __UNPOINT_SYMBOL); }
template <class T> cudaError_t cudaGetSymbolSize(size_t *to, const T &symbol) { return ::cudaGetSymbolSize(to, __UNPOINT_SYMBOL); }
template <class T> cudaError_t cudaMemcpyToSymbol(const T &symbol, const void *from, size_t bytes, size_t offset = 0,
                                                  cudaMemcpyKind kind = cudaMemcpyHostToDevice) {
  return ::cudaMemcpyToSymbol(__UNPOINT_SYMBOL, from, bytes, offset, kind);
}
template <class T> cudaError_t cudaMemcpyFromSymbol(void *to, const T &symbol, size_t bytes, size_t offset = 0,
                                                    cudaMemcpyKind kind = cudaMemcpyDeviceToHost) {
  return ::cudaMemcpyFromSymbol(to, __UNPOINT_SYMBOL, bytes, offset, kind);
}
template <class T> cudaError_t cudaMemcpyToSymbolAsync(const T &symbol, const void *from, size_t bytes, size_t offset = 0,
                                                       cudaMemcpyKind kind = cudaMemcpyHostToDevice, cudaStream_t stream = 0) {
  return ::cudaMemcpyToSymbolAsync(__UNPOINT_SYMBOL, from, bytes, offset, kind, stream);
}
template <class T> cudaError_t cudaMemcpyFromSymbolAsync(void *to, const T &symbol, size_t bytes, size_t offset = 0,
                                                         cudaMemcpyKind kind = cudaMemcpyDeviceToHost, cudaStream_t stream = 0) {
  return ::cudaMemcpyFromSymbolAsync(to, __UNPOINT_SYMBOL, bytes, offset, kind, stream);
}
#undef __UNPOINT_SYMBOL

template <class F> cudaError_t cudaLaunchKernel(F *kernel, dim3 grid, dim3 block, void **arguments, size_t shared = 0, cudaStream_t stream = 0) {
  return ::cudaLaunchKernel((const void *)kernel, grid, block, arguments, shared, stream);
}
template <class F> cudaError_t cudaFuncGetAttributes(cudaFuncAttributes *to, F *kernel) { return ::cudaFuncGetAttributes(to, (const void *)kernel); }
template <class F> cudaError_t cudaFuncSetAttribute(F *kernel, cudaFuncAttribute which, int value) {
  return ::cudaFuncSetAttribute((const void *)kernel, which, value);
}
template <class F> cudaError_t cudaFuncSetCacheConfig(F *kernel, cudaFuncCache cache) { return ::cudaFuncSetCacheConfig((const void *)kernel, cache); }
template <class F> cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessor(int *blocks, F kernel, int threads, size_t shared) {
  return ::cudaOccupancyMaxActiveBlocksPerMultiprocessor(blocks, (const void *)kernel, threads, shared);
}
// clang-format on

template <class F>
cudaError_t cudaOccupancyMaxPotentialBlockSize(int *blocks, int *threads, F kernel, size_t shared = 0, int limit = 0) {
  cudaFuncAttributes attributes;
  int processors = 0;
  if (cudaError_t error = cudaFuncGetAttributes(&attributes, (const void *)kernel)) return error;
  if (cudaError_t error = cudaDeviceGetAttribute(&processors, cudaDevAttrMultiProcessorCount, 0)) return error;
  *threads = limit > 0 && limit < attributes.maxThreadsPerBlock ? limit : attributes.maxThreadsPerBlock;
  const cudaError_t error = cudaOccupancyMaxActiveBlocksPerMultiprocessor(blocks, kernel, *threads, shared);
  *blocks *= processors;
  return error;
}

namespace __unpoint {

/// A number, or a vector of `count` of them.
template <class T> struct Lanes {
  typedef T Lane;
  static const int count = 1;
};
// clang-format off
#define __UNPOINT_LANES(name, T)                                                                                       \
  template <> struct Lanes<name##1> { typedef T Lane; static const int count = 1; };                                   \
  template <> struct Lanes<name##2> { typedef T Lane; static const int count = 2; };                                   \
  template <> struct Lanes<name##3> { typedef T Lane; static const int count = 3; };                                   \
  template <> struct Lanes<name##4> { typedef T Lane; static const int count = 4; };
// clang-format on
__UNPOINT_VECTORS(__UNPOINT_LANES)

} // namespace __unpoint

template <class T> cudaChannelFormatDesc cudaCreateChannelDesc() {
  typedef typename __unpoint::Lanes<T>::Lane Lane;
  const int count = __unpoint::Lanes<T>::count, bits = 8 * sizeof(Lane);
  return cudaCreateChannelDesc(bits, count > 1 ? bits : 0, count > 2 ? bits : 0, count > 3 ? bits : 0,
                               (float)Lane(0.5f) > 0 ? cudaChannelFormatKindFloat
                               : (float)Lane(-1) < 0 ? cudaChannelFormatKindSigned
                                                     : cudaChannelFormatKindUnsigned);
}

inline cudaChannelFormatDesc cudaCreateChannelDescHalf() {
  return cudaCreateChannelDesc(16, 0, 0, 0, cudaChannelFormatKindFloat);
}
