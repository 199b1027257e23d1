// The API's arrays, textures and surfaces. Kernels sample them as <unpoint_cuda/textures.h> says.
#include "cudart/calls.h"

#include <unpoint_cuda/texture_descriptor.h>

using namespace unpoint;
using namespace unpoint::cudart;
using __unpoint::TextureDescriptor;

namespace {

unsigned channelsOf(const cudaChannelFormatDesc &format) {
  const std::array widths = {format.x, format.y, format.z, format.w};
  const unsigned count = std::ranges::find(widths, 0) - widths.begin();
  const bool isWidth = format.x == 32 || format.x == 16 || (format.x == 8 && format.f != cudaChannelFormatKindFloat);
  require(isWidth && count != 3 && std::ranges::count(widths, format.x) == count &&
              std::ranges::count(widths, 0) == 4 - count && format.f < cudaChannelFormatKindNone,
          cudaErrorInvalidChannelDescriptor);
  return count;
}

size_t texelBytesOf(const cudaChannelFormatDesc &format) { return channelsOf(format) * format.x / 8; }

TextureDescriptor describe(const void *texels, const cudaChannelFormatDesc &format, cudaExtent size, size_t pitch) {
  const size_t texelBytes = texelBytesOf(format);
  const auto found = session().memory.find(texels);
  require(found && size.width && size.height && reinterpret_cast<uintptr_t>(texels) % sizeof(uint32_t) == 0);
  const auto [allocation, distance] = *found;
  require((size.height * size.depth - 1) * pitch + size.width * texelBytes <= allocation->size - distance);
  if (allocation->block->buffer->size > openDevice().context->adapter.limits.maxStorageBufferRange)
    throw Error(cudaErrorInvalidValue, "a texture must lie in an allocation that the device can bind");
  return {reinterpret_cast<char *>(allocation->address() + distance),
          {static_cast<int>(size.width), static_cast<int>(size.height), static_cast<int>(size.depth)},
          {static_cast<unsigned>(texelBytes), static_cast<unsigned>(pitch), static_cast<unsigned>(pitch * size.height)},
          channelsOf(format),
          static_cast<unsigned>(format.x),
          format.f};
}

TextureDescriptor describe(const cudaResourceDesc &resource) {
  switch (resource.resType) {
  case cudaResourceTypeArray: {
    const cudaArray &array = given(resource.res.array.array, cudaErrorInvalidResourceHandle);
    return describe(array.texels, array.format, array.extent, array.from(0, 0, 0).pitch);
  }
  case cudaResourceTypeLinear: {
    const auto &[start, format, bytes] = resource.res.linear;
    return describe(start, format, {bytes / texelBytesOf(format), 1, 1}, 0);
  }
  case cudaResourceTypePitch2D: {
    const auto &[start, format, width, height, pitch] = resource.res.pitch2D;
    return describe(start, format, {width, height, 1}, pitch);
  }
  }
  throw Error(cudaErrorInvalidValue);
}

unsigned long long store(const TextureDescriptor &descriptor) {
  const uint8_t *address = session().memory.allocate(sizeof descriptor, cudaMemoryTypeDevice).address();
  session().queue.write(*session().memory.viewFrom(address),
                        {reinterpret_cast<const uint8_t *>(&descriptor), sizeof descriptor});
  return reinterpret_cast<uintptr_t>(address);
}

} // namespace

cudaError_t cudaMalloc3DArray(cudaArray_t *array, const cudaChannelFormatDesc *format, cudaExtent extent,
                              unsigned /*flags*/) {
  return guarded([&] {
    require(array && extent.width);
    auto made = std::make_unique<cudaArray>(
        cudaArray{given(format),
                  {extent.width, std::max<size_t>(extent.height, 1), std::max<size_t>(extent.depth, 1)},
                  texelBytesOf(*format)});
    const size_t bytes = made->from(0, 0, 0).slicePitch * made->extent.depth;
    made->texels = session().memory.allocate(bytes, cudaMemoryTypeDevice).address();
    *array = made.release();
  });
}

cudaError_t cudaMallocArray(cudaArray_t *array, const cudaChannelFormatDesc *format, size_t width, size_t height,
                            unsigned flags) {
  return cudaMalloc3DArray(array, format, {width, height, 0}, flags);
}

cudaError_t cudaFreeArray(cudaArray_t array) {
  const std::unique_ptr<cudaArray> owned(array);
  return cudaFree(array ? array->texels : nullptr);
}

cudaError_t cudaGetChannelDesc(cudaChannelFormatDesc *format, cudaArray_const_t array) {
  return guarded([&] { given(format) = given(array, cudaErrorInvalidResourceHandle).format; });
}

cudaError_t cudaCreateTextureObject(cudaTextureObject_t *object, const cudaResourceDesc *resource,
                                    const cudaTextureDesc *sampler, const cudaResourceViewDesc *view) {
  return guarded([&] {
    if (view) throw Error(cudaErrorNotSupported, "Unpoint does not have views of textures");
    TextureDescriptor descriptor = describe(given(resource));
    descriptor.sampler = given(sampler);
    const bool isInteger = descriptor.kind != cudaChannelFormatKindFloat;
    const bool isNormalized = sampler->readMode == cudaReadModeNormalizedFloat;
    require(!isInteger || !isNormalized || descriptor.channelBits < 32, cudaErrorInvalidNormSetting);
    require(!isInteger || isNormalized || sampler->filterMode == cudaFilterModePoint ||
                resource->resType == cudaResourceTypeLinear,
            cudaErrorInvalidFilterSetting);
    given(object) = store(descriptor);
  });
}

cudaError_t cudaCreateSurfaceObject(cudaSurfaceObject_t *object, const cudaResourceDesc *resource) {
  return guarded([&] { given(object) = store(describe(given(resource))); });
}

// NOLINTNEXTLINE(performance-no-int-to-ptr): it is an address
cudaError_t cudaDestroyTextureObject(cudaTextureObject_t object) { return cudaFree(reinterpret_cast<void *>(object)); }
cudaError_t cudaDestroySurfaceObject(cudaSurfaceObject_t object) { return cudaDestroyTextureObject(object); }
