// unpoint run examples/resize.cpp --threads 320,200 --arg in=photo.png --arg out=zeros:320,200 --save out=small.png
#include <unpoint/gpu.h>
#include <unpoint/texture.hpp>
using namespace unpoint;

UNPOINT_KERNEL UNPOINT_WORKGROUP_SIZE(8, 8) void resize(const texture2d<float> &in, texture2d<float, use::write> &out) {
  constexpr sampler smooth = UNPOINT_SAMPLER(UNPOINT_LINEAR);
  const unsigned x = unpoint_global_id(0), y = unpoint_global_id(1);
  if (x < out.width() && y < out.height())
    out.write({x, y}, in.sample(smooth, {(x + 0.5f) / out.width(), (y + 0.5f) / out.height()}));
}
