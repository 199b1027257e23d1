#include <unpoint/gpu.h>
#include <unpoint/texture.h>

#define SINGLE UNPOINT_KERNEL UNPOINT_WORKGROUP_SIZE(1)
static const unpoint_int4 none = {0};

SINGLE void blend(UNPOINT_TEXTURE(2d, float, sampled) in, UNPOINT_TEXTURE(2d, float, write) out,
                  const unpoint_sampler *how, float level) {
  static const unpoint_sampler smooth = UNPOINT_SAMPLER(UNPOINT_LINEAR);
  unpoint_write_float(out, none, 0, unpoint_sample_float(in, &smooth, (unpoint_float4){0.5f, 0.5f}, 0, none, 0));
  unpoint_write_float(out, (unpoint_int4){0, 1}, 0, unpoint_sample_float(in, how, (unpoint_float4){1.25f, 0.5f}, 0, none, level));
}

SINGLE void shapes(uint32_t *result, UNPOINT_TEXTURE(3d, uint, sampled) volume, UNPOINT_TEXTURE(cube, float, sampled) sky) {
  static const unpoint_sampler nearest = UNPOINT_SAMPLER(UNPOINT_NEAREST);
  result[0] = unpoint_read_uint(volume, (unpoint_int4){1, 0, 1}, 0, 0)[0];
  result[1] = 255 * unpoint_sample_float(sky, &nearest, (unpoint_float4){0, -1, 0}, 0, none, 0)[0] + 0.5f;
}

SINGLE void brighten(UNPOINT_TEXTURE(2d, float, read_write) picture) {
  const unpoint_int4 last = {unpoint_texture_size(picture, 0, 0) - 1};
  unpoint_write_float(picture, last, 0, 2 * unpoint_read_float(picture, last, 0, 0));
}
