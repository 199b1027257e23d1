#include <unpoint/gpu.h>
#include <unpoint/texture.hpp>

UNPOINT_KERNEL UNPOINT_WORKGROUP_SIZE(1) void look(float *y, float u, const unpoint::texture2d<float> &t,
                                                   const unpoint::sampler &s) {
  *y = t.sample(s, {u, 0.5f})[0];
}
