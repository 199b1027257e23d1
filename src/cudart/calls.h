// What the functions of the API share.
#pragma once

#include "cudart/session.h"

namespace unpoint::cudart {

/// Runs one call, with the runtime to itself, and turns what it throws into the thread's last error.
cudaError_t guarded(const std::function<void()> &work) noexcept;

/// Throws unless the variable has so many bytes from there.
uint8_t *addressInVariable(const void *symbol, size_t offset, size_t bytes);

/// Memory in rows and slices.
struct Box {
  uint8_t *start;
  size_t pitch, slicePitch;
};
// These check a copy or a fill, and give its work. An extent's width is in bytes.
Work copyOf(Box to, Box from, cudaExtent extent, cudaMemcpyKind kind);
Work copyOf(const cudaMemcpy3DParms &copy);
/// `value` has `width` bytes.
Work fillOf(Box to, cudaExtent extent, uint32_t value, size_t width = 1);
// Likewise for a kernel, and for a function of the host.
Work launchOf(const cudaKernelNodeParams &call);
Work callOf(const cudaHostNodeParams &call);

std::vector<cudaStream_t> &capturingStreams();

} // namespace unpoint::cudart

/// Texels in rows, in an allocation.
struct cudaArray { // NOLINT(readability-identifier-naming)
  cudaChannelFormatDesc format;
  cudaExtent extent; ///< in texels, and none is 0
  size_t texelBytes;
  void *texels = nullptr;

  unpoint::cudart::Box from(size_t byte, size_t row, size_t slice) const {
    const size_t pitch = extent.width * texelBytes;
    return {static_cast<uint8_t *>(texels) + byte + (row + slice * extent.height) * pitch, pitch,
            pitch * extent.height};
  }
};
