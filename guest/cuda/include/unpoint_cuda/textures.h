// Textures and surfaces, sampled by the kernel itself with the equations of CUDA's guide.
#pragma once

#include <unpoint_cuda/c_library.h>
#include <unpoint_cuda/texture_descriptor.h>
#include <unpoint_cuda/typed_api.h>

namespace __unpoint {

__UNPOINT_DEVICE const TextureDescriptor &descriptorOf(unsigned long long object) {
  return *(const TextureDescriptor *)object;
}
__UNPOINT_DEVICE int clampIndex(int index, int size) { return index < 0 ? 0 : index < size ? index : size - 1; }

/// It is read from its whole word, so that one load serves every width.
template <class Lane>
__UNPOINT_DEVICE Lane channelAt(const TextureDescriptor &texture, unsigned offset, unsigned channel) {
  const unsigned bits = texture.channelBits, spare = 32 - bits;
  offset += (channel < texture.channels ? channel : 0) * bits / 8;
  const unsigned top = ((const unsigned *)texture.texels)[offset / 4] >> offset % 4 * 8 << spare;
  const bool isSigned = texture.kind == cudaChannelFormatKindSigned;
  const int whole = isSigned ? (int)top >> spare : top >> spare;
  if (channel >= texture.channels) return 0;
  if (!__is_floating_point(Lane)) return whole;
  if (texture.kind != cudaChannelFormatKindFloat) return __builtin_fmaxf(whole / float(~0U >> (spare + isSigned)), -1);
  return bits == 32 ? __builtin_bit_cast(float, whole) : (float)__builtin_bit_cast(_Float16, (unsigned short)whole);
}

/// The texel that an index stands for, or -1 for the border. Only normalized coordinates repeat.
__UNPOINT_DEVICE int address(const TextureDescriptor &texture, int axis, int index) {
  const int size = texture.size[axis];
  const cudaTextureAddressMode mode = texture.sampler.addressMode[axis];
  if (index >= 0 && index < size) return index;
  if (mode == cudaAddressModeBorder) return -1;
  if (mode == cudaAddressModeWrap && texture.sampler.normalizedCoords) return index < 0 ? size - 1 : 0;
  return clampIndex(index, size);
}

/// In texels, and at most one beyond the edge.
__UNPOINT_DEVICE float place(const TextureDescriptor &texture, int axis, float x) {
  const cudaTextureAddressMode mode = texture.sampler.addressMode[axis];
  if (texture.sampler.normalizedCoords) {
    if (mode == cudaAddressModeWrap) x -= __builtin_floorf(x);
    if (mode == cudaAddressModeMirror) x = __builtin_fabsf(x - 2 * __builtin_rintf(x / 2));
    x *= texture.size[axis];
  }
  return __builtin_fminf(__builtin_fmaxf(x, -1), texture.size[axis] + 1);
}

template <class T, int axes> __device__ T sample(cudaTextureObject_t object, const float (&at)[axes], int layer = 0) {
  typedef typename Lanes<T>::Lane Lane;
  const TextureDescriptor &texture = descriptorOf(object);
  const bool blends = __is_floating_point(Lane) && texture.sampler.filterMode == cudaFilterModeLinear;
  int indices[axes][2];
  float fractions[axes];
#pragma unroll
  for (int axis = 0; axis < axes; axis++) {
    const float x = place(texture, axis, at[axis]) - (blends ? 0.5f : 0), below = __builtin_floorf(x);
    // NVIDIA's weights have 8 bits.
    fractions[axis] = blends ? __builtin_rintf((x - below) * 256) / 256 : 0;
    indices[axis][0] = address(texture, axis, below), indices[axis][1] = address(texture, axis, below + 1);
  }
  Lane lanes[Lanes<T>::count] = {};
#pragma nounroll
  for (int corner = 0; corner < (blends ? 1 << axes : 1); corner++) {
    unsigned offset = clampIndex(layer, texture.size[2]) * texture.stride[2];
    float weight = 1;
    bool isBorder = false;
#pragma unroll
    for (int axis = 0; axis < axes; axis++) {
      const int index = corner >> axis & 1 ? indices[axis][1] : indices[axis][0];
      weight *= corner >> axis & 1 ? fractions[axis] : 1 - fractions[axis];
      isBorder |= index < 0;
      offset += (index < 0 ? 0 : index) * texture.stride[axis];
    }
#pragma unroll
    for (int channel = 0; channel < Lanes<T>::count; channel++) {
      const float border = texture.sampler.borderColor[channel];
      Lane value = channelAt<Lane>(texture, offset, channel);
      if (isBorder) value = __is_floating_point(Lane) ? Lane(border) : Lane(__builtin_bit_cast(int, border));
      lanes[channel] = blends ? Lane(lanes[channel] + weight * value) : value;
    }
  }
  return __builtin_bit_cast(T, lanes);
}

template <class T> __device__ T sampleCube(cudaTextureObject_t object, float x, float y, float z, int layer) {
  const float ax = __builtin_fabsf(x), ay = __builtin_fabsf(y), az = __builtin_fabsf(z);
  const int face = ax > ay && ax > az ? x < 0 : ay > az ? 2 + (y < 0) : 4 + (z < 0);
  const float major = face < 2 ? ax : face < 4 ? ay : az;
  const float s = face == 0 ? -z : face == 1 ? z : face == 5 ? -x : x, t = face == 2 ? z : face == 3 ? -z : -y;
  const float scale = descriptorOf(object).sampler.normalizedCoords ? 0.5f : 0.5f * descriptorOf(object).size[0];
  return sample<T>(object, {(s / major + 1) * scale, (t / major + 1) * scale}, 6 * layer + face);
}

/// Null for an access that is to be left out. `x` counts bytes.
template <class T>
__device__ T *texelOf(cudaSurfaceObject_t object, int x, int y, int z, cudaSurfaceBoundaryMode mode) {
  const TextureDescriptor &surface = descriptorOf(object);
  const int column = clampIndex(x, surface.size[0] * surface.stride[0] - sizeof(T) + 1);
  const int row = clampIndex(y, surface.size[1]), slice = clampIndex(z, surface.size[2]);
  if ((column != x || row != y || slice != z) && mode != cudaBoundaryModeClamp) {
    if (mode == cudaBoundaryModeTrap) __assert_fail("the texel lies within its surface", "", 0, "");
    return nullptr;
  }
  return (T *)(surface.texels + column + row * surface.stride[1] + slice * surface.stride[2]);
}

} // namespace __unpoint

template <class T> __device__ T tex1Dfetch(cudaTextureObject_t object, int x) {
  const __unpoint::TextureDescriptor &texture = __unpoint::descriptorOf(object);
  typename __unpoint::Lanes<T>::Lane lanes[__unpoint::Lanes<T>::count] = {};
  if (x >= 0 && x < texture.size[0])
    for (int channel = 0; channel < __unpoint::Lanes<T>::count; channel++)
      lanes[channel] =
          __unpoint::channelAt<typename __unpoint::Lanes<T>::Lane>(texture, x * texture.stride[0], channel);
  return __builtin_bit_cast(T, lanes);
}

// clang-format off
#define __UNPOINT_LIST(...) __VA_ARGS__
#define __UNPOINT_TEXTURE(name, parameters, ...) \
  template <class T> __device__ T name(cudaTextureObject_t object, __UNPOINT_LIST parameters) { return __unpoint::__VA_ARGS__; } \
  template <class T> __device__ void name(T *to, cudaTextureObject_t object, __UNPOINT_LIST parameters) { *to = __unpoint::__VA_ARGS__; }
__UNPOINT_TEXTURE(tex1D, (float x), sample<T>(object, {x}))
__UNPOINT_TEXTURE(tex2D, (float x, float y), sample<T>(object, {x, y}))
__UNPOINT_TEXTURE(tex3D, (float x, float y, float z), sample<T>(object, {x, y, z}))
__UNPOINT_TEXTURE(tex1DLayered, (float x, int layer), sample<T>(object, {x}, layer))
__UNPOINT_TEXTURE(tex2DLayered, (float x, float y, int layer), sample<T>(object, {x, y}, layer))
__UNPOINT_TEXTURE(texCubemap, (float x, float y, float z), sampleCube<T>(object, x, y, z, 0))
__UNPOINT_TEXTURE(texCubemapLayered, (float x, float y, float z, int layer), sampleCube<T>(object, x, y, z, layer))
template <class T> __device__ void tex1Dfetch(T *to, cudaTextureObject_t object, int x) { *to = tex1Dfetch<T>(object, x); }

#define __UNPOINT_SURFACE_PARAMETERS(parameters) \
  cudaSurfaceObject_t object, __UNPOINT_LIST parameters, cudaSurfaceBoundaryMode mode = cudaBoundaryModeTrap
#define __UNPOINT_SURFACE(name, parameters, ...) \
  template <class T> __device__ T name##read(__UNPOINT_SURFACE_PARAMETERS(parameters)) { \
    const T *texel = __unpoint::texelOf<T>(object, __VA_ARGS__, mode); return texel ? *texel : T(); } \
  template <class T> __device__ void name##read(T *to, __UNPOINT_SURFACE_PARAMETERS(parameters)) { \
    const T *texel = __unpoint::texelOf<T>(object, __VA_ARGS__, mode); *to = texel ? *texel : T(); } \
  template <class T> __device__ void name##write(T value, __UNPOINT_SURFACE_PARAMETERS(parameters)) { \
    if (T *texel = __unpoint::texelOf<T>(object, __VA_ARGS__, mode)) *texel = value; }
__UNPOINT_SURFACE(surf1D, (int x), x, 0, 0)
__UNPOINT_SURFACE(surf2D, (int x, int y), x, y, 0)
__UNPOINT_SURFACE(surf3D, (int x, int y, int z), x, y, z)
__UNPOINT_SURFACE(surf2DLayered, (int x, int y, int layer), x, y, layer)
// clang-format on
