#include "check.h"

__global__ void draw(cudaSurfaceObject_t surface) {
  surf2Dwrite(make_uchar2(51 * threadIdx.x, 255 * threadIdx.y), surface, 2 * threadIdx.x, threadIdx.y,
              cudaBoundaryModeZero);
}
__global__ void sample(float2 *out, cudaTextureObject_t texture, float x, float y) {
  *out = tex2D<float2>(texture, x, y);
}

static cudaResourceDesc resource = {cudaResourceTypeArray};

/// In units of the first channel's step, plus ten times the second channel.
static float sampled(cudaTextureAddressMode mode, cudaTextureFilterMode filter, bool isNormalized, float x, float y) {
  const cudaTextureDesc sampler = {{mode, mode}, filter, cudaReadModeNormalizedFloat, {1, 1}, isNormalized};
  cudaTextureObject_t texture;
  CHECK(!cudaCreateTextureObject(&texture, &resource, &sampler, nullptr));
  const Array<float2> out(1);
  sample<<<1, 1>>>(out, texture, x, y);
  const float2 texel = out.read()[0];
  CHECK(!cudaDestroyTextureObject(texture));
  return roundf(500 * texel.x + 1000 * texel.y) / 100;
}

int main() {
  const cudaChannelFormatDesc format = cudaCreateChannelDesc<uchar2>();
  cudaSurfaceObject_t surface;
  CHECK(!cudaMallocArray(&resource.res.array.array, &format, 4, 2) && !cudaCreateSurfaceObject(&surface, &resource));
  draw<<<1, dim3(5, 3)>>>(surface);
  CHECK(sampled(cudaAddressModeClamp, cudaFilterModePoint, false, 2.9f, 7) == 12);
  CHECK(sampled(cudaAddressModeClamp, cudaFilterModeLinear, false, 1.75f, 1) == 6.25f);
  CHECK(sampled(cudaAddressModeWrap, cudaFilterModeLinear, true, 2, 0.25f) == 1.5f);
  CHECK(sampled(cudaAddressModeMirror, cudaFilterModePoint, true, 1.3f, -0.1f) == 2);
  CHECK(sampled(cudaAddressModeBorder, cudaFilterModeLinear, false, 0, 0.5f) == 7.5f);
  return passed();
}
