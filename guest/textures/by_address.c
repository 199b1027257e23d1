// The functions of <unpoint/texture.h> that take or give vectors, for a language that cannot pass those to C. Here each
// vector is the address of four numbers, and the result goes to the last parameter.
#include <unpoint/texture.h>

#define WRAPPER __attribute__((always_inline)) void
#define PLACE const void *texture, const unpoint_sampler *sampler, const Floats *at, unsigned layer, const Ints *offset
#define AT_PLACE texture, sampler, *at, layer, *offset

typedef unpoint_float4 Floats __attribute__((aligned(4)));
typedef unpoint_int4 Ints __attribute__((aligned(4)));
typedef unpoint_uint4 Words __attribute__((aligned(4)));

#define ACCESSES(kind, Texel)                                                                                          \
  WRAPPER unpoint_by_address_read_##kind(const void *texture, const Ints *at, unsigned layer, unsigned level,          \
                                         Texel *texel) {                                                               \
    *texel = unpoint_read_##kind(texture, *at, layer, level);                                                          \
  }                                                                                                                    \
  WRAPPER unpoint_by_address_write_##kind(const void *texture, const Ints *at, unsigned layer, const Texel *texel) {   \
    unpoint_write_##kind(texture, *at, layer, *texel);                                                                 \
  }                                                                                                                    \
  WRAPPER unpoint_by_address_sample_##kind(PLACE, float level, Texel *texel) {                                         \
    *texel = unpoint_sample_##kind(AT_PLACE, level);                                                                   \
  }                                                                                                                    \
  WRAPPER unpoint_by_address_sample_bias_##kind(PLACE, float bias, Texel *texel) {                                     \
    *texel = unpoint_sample_bias_##kind(AT_PLACE, bias);                                                               \
  }                                                                                                                    \
  WRAPPER unpoint_by_address_sample_gradient_##kind(PLACE, const Floats *along_x, const Floats *along_y,               \
                                                    Texel *texel) {                                                    \
    *texel = unpoint_sample_gradient_##kind(AT_PLACE, *along_x, *along_y);                                             \
  }                                                                                                                    \
  WRAPPER unpoint_by_address_gather_##kind(PLACE, unsigned channel, Texel *texel) {                                    \
    *texel = unpoint_gather_##kind(AT_PLACE, channel);                                                                 \
  }

ACCESSES(float, Floats)
ACCESSES(sint, Ints)
ACCESSES(uint, Words)

WRAPPER unpoint_by_address_sample_compare(PLACE, float reference, float *passing) {
  *passing = unpoint_sample_compare(AT_PLACE, reference);
}

WRAPPER unpoint_by_address_sample_compare_implicit(PLACE, float reference, float *passing) {
  *passing = unpoint_sample_compare_implicit(AT_PLACE, reference);
}

WRAPPER unpoint_by_address_sample_compare_level(PLACE, float reference, float level, float *passing) {
  *passing = unpoint_sample_compare_level(AT_PLACE, reference, level);
}

WRAPPER unpoint_by_address_sample_compare_gradient(PLACE, float reference, const Floats *along_x, const Floats *along_y,
                                                   float *passing) {
  *passing = unpoint_sample_compare_gradient(AT_PLACE, reference, *along_x, *along_y);
}

WRAPPER unpoint_by_address_levels_for_gradient(PLACE, const Floats *along_x, const Floats *along_y, Floats *levels) {
  *levels = unpoint_levels_for_gradient(AT_PLACE, *along_x, *along_y);
}

WRAPPER unpoint_by_address_gather_compare(PLACE, float reference, Floats *passing) {
  *passing = unpoint_gather_compare(AT_PLACE, reference);
}
