// Textures and samplers for C, and what <unpoint/texture.hpp> and the other front ends build on.
//
// A kernel's parameter that points to one of the types below is a texture or a sampler. The pointer may be stored,
// passed and chosen like any other.
#ifndef UNPOINT_TEXTURE_H
#define UNPOINT_TEXTURE_H

#ifdef __cplusplus
extern "C" {
#endif

typedef float unpoint_float4 __attribute__((vector_size(16)));
typedef int unpoint_int4 __attribute__((vector_size(16)));
typedef unsigned unpoint_uint4 __attribute__((vector_size(16)));

/// A pointer to a texture, as in `UNPOINT_TEXTURE(2d, float, sampled) picture`.
///   shape: 1d, 1d_array, 2d, 2d_array, 3d, cube, cube_array
///   texel: float, sint, uint, or depth if it is sampled and is 2D or a cube
///   use:   sampled; or read, write or read_write for a storage texture
#define UNPOINT_TEXTURE(shape, texel, use) const struct unpoint_texture_##shape##_##texel##_##use *

#define UNPOINT_FOR_USES_(name)                                                                                        \
  struct name##_sampled;                                                                                               \
  struct name##_read;                                                                                                  \
  struct name##_write;                                                                                                 \
  struct name##_read_write;
#define UNPOINT_FOR_TEXELS_(name)                                                                                      \
  UNPOINT_FOR_USES_(name##_float) UNPOINT_FOR_USES_(name##_sint) UNPOINT_FOR_USES_(name##_uint)
#define UNPOINT_WITH_DEPTH_(name) UNPOINT_FOR_TEXELS_(name) struct name##_depth_sampled;
// clang-format off
UNPOINT_FOR_TEXELS_(unpoint_texture_1d)
UNPOINT_FOR_TEXELS_(unpoint_texture_1d_array)
UNPOINT_WITH_DEPTH_(unpoint_texture_2d)
UNPOINT_WITH_DEPTH_(unpoint_texture_2d_array)
UNPOINT_FOR_TEXELS_(unpoint_texture_3d)
UNPOINT_WITH_DEPTH_(unpoint_texture_cube)
UNPOINT_WITH_DEPTH_(unpoint_texture_cube_array)
// clang-format on

/// A sampler that is no parameter is a constant: `static const unpoint_sampler s = UNPOINT_SAMPLER(UNPOINT_LINEAR);`
typedef struct unpoint_sampler {
  unsigned modes;
  float min_level, max_level;
} unpoint_sampler;
#define UNPOINT_SAMPLER(modes) {(modes), 0, 32}

/// What lies beyond an edge. With `UNPOINT_UNCHECKED`, the program promises not to look there.
enum { UNPOINT_EDGE, UNPOINT_REPEAT, UNPOINT_MIRROR, UNPOINT_BORDER, UNPOINT_UNCHECKED };
#define UNPOINT_ADDRESS_XYZ(x, y, z) ((x) | (y) << 3 | (z) << 6)
#define UNPOINT_ADDRESS(all) UNPOINT_ADDRESS_XYZ(all, all, all)
#define UNPOINT_ANISOTROPY(most) (((most) - 1) << 20)

/// Modes are joined with `|`. With none, a sampler takes the nearest texel of level 0 and repeats the edge.
enum {
  UNPOINT_NEAREST = 0,
  UNPOINT_MAGNIFY_LINEAR = 1 << 9,
  UNPOINT_MINIFY_LINEAR = 1 << 10,
  UNPOINT_LINEAR = UNPOINT_MAGNIFY_LINEAR | UNPOINT_MINIFY_LINEAR,
  UNPOINT_MIPMAP_NEAREST = 1 << 11,
  UNPOINT_MIPMAP_LINEAR = 2 << 11,
  UNPOINT_PIXELS = 1 << 13, ///< coordinates count texels of level 0, rather than running from 0 to 1
  // One of these makes a sampler compare: a texel counts as 1 if the reference is less than it, and so on.
  UNPOINT_NEVER = 1 << 14,
  UNPOINT_LESS = 2 << 14,
  UNPOINT_EQUAL = 3 << 14,
  UNPOINT_LESS_EQUAL = 4 << 14,
  UNPOINT_GREATER = 5 << 14,
  UNPOINT_NOT_EQUAL = 6 << 14,
  UNPOINT_GREATER_EQUAL = 7 << 14,
  UNPOINT_ALWAYS = 8 << 14,
  // The border is transparent without one of these.
  UNPOINT_BLACK = 1 << 18,
  UNPOINT_WHITE = 2 << 18,
};

// Each function serves every shape of texture, and ignores the lanes, layer and level that a shape lacks. A cube is
// sampled along a direction; to read or write one, the third lane is the face. A depth reads as (depth, 0, 0, 1).

unsigned unpoint_texture_size(const void *texture, unsigned axis, unsigned level);
unsigned unpoint_texture_layers(const void *texture);
unsigned unpoint_texture_levels(const void *texture);
/// OpenCL's codes for the texture's format, such as `CL_RGBA` and `CL_FLOAT`.
unsigned unpoint_texture_channel_order(const void *texture);
unsigned unpoint_texture_channel_type(const void *texture);

#define UNPOINT_ACCESSES_(suffix, Texel)                                                                               \
  Texel unpoint_read_##suffix(const void *texture, unpoint_int4 at, unsigned layer, unsigned level);                   \
  void unpoint_write_##suffix(const void *texture, unpoint_int4 at, unsigned layer, Texel texel);                      \
  Texel unpoint_sample_##suffix(const void *texture, const unpoint_sampler *sampler, unpoint_float4 at,                \
                                unsigned layer, unpoint_int4 offset, float level);                                     \
  /* In a fragment stage, adds `bias` to the level that follows from how `at` changes. Elsewhere that level is 0. */   \
  Texel unpoint_sample_bias_##suffix(const void *texture, const unpoint_sampler *sampler, unpoint_float4 at,           \
                                     unsigned layer, unpoint_int4 offset, float bias);                                 \
  Texel unpoint_sample_gradient_##suffix(const void *texture, const unpoint_sampler *sampler, unpoint_float4 at,       \
                                         unsigned layer, unpoint_int4 offset, unpoint_float4 along_x,                  \
                                         unpoint_float4 along_y);                                                      \
  /* One channel of the texels that a linear filter would mix: (left, below), (right, below), (right, above), ... */   \
  Texel unpoint_gather_##suffix(const void *texture, const unpoint_sampler *sampler, unpoint_float4 at,                \
                                unsigned layer, unpoint_int4 offset, unsigned channel);
UNPOINT_ACCESSES_(float, unpoint_float4)
UNPOINT_ACCESSES_(sint, unpoint_int4)
UNPOINT_ACCESSES_(uint, unpoint_uint4)

float unpoint_sample_compare(const void *texture, const unpoint_sampler *sampler, unpoint_float4 at, unsigned layer,
                             unpoint_int4 offset, float reference);
/// In a fragment stage, at the level that follows from how `at` changes. The one above compares at level 0.
float unpoint_sample_compare_implicit(const void *texture, const unpoint_sampler *sampler, unpoint_float4 at,
                                      unsigned layer, unpoint_int4 offset, float reference);
// Not every target has the next three, so the shader does them itself. They take no cube.
float unpoint_sample_compare_level(const void *texture, const unpoint_sampler *sampler, unpoint_float4 at,
                                   unsigned layer, unpoint_int4 offset, float reference, float level);
float unpoint_sample_compare_gradient(const void *texture, const unpoint_sampler *sampler, unpoint_float4 at,
                                      unsigned layer, unpoint_int4 offset, float reference, unpoint_float4 along_x,
                                      unpoint_float4 along_y);
/// The level that sampling with these gradients would read, then the one that it would want, before any limit.
unpoint_float4 unpoint_levels_for_gradient(const void *texture, const unpoint_sampler *sampler, unpoint_float4 at,
                                           unsigned layer, unpoint_int4 offset, unpoint_float4 along_x,
                                           unpoint_float4 along_y);

unpoint_float4 unpoint_gather_compare(const void *texture, const unpoint_sampler *sampler, unpoint_float4 at,
                                      unsigned layer, unpoint_int4 offset, float reference);

#undef UNPOINT_ACCESSES_
#undef UNPOINT_WITH_DEPTH_
#undef UNPOINT_FOR_TEXELS_
#undef UNPOINT_FOR_USES_

#ifdef __cplusplus
}
#endif

// Short forms for level 0 of a 2D texture of floats.
#define UNPOINT_READ_2D(texture, x, y) unpoint_read_float(texture, (unpoint_int4){(int)(x), (int)(y)}, 0, 0)
#define UNPOINT_WRITE_2D(texture, x, y, ...)                                                                           \
  unpoint_write_float(texture, (unpoint_int4){(int)(x), (int)(y)}, 0, __VA_ARGS__)
#define UNPOINT_SAMPLE_2D(texture, sampler, x, y)                                                                      \
  unpoint_sample_float(texture, sampler, (unpoint_float4){x, y}, 0, (unpoint_int4){0}, 0)
/// The same with the level that suits a fragment.
#define UNPOINT_SAMPLE_IMPLICIT_2D(texture, sampler, x, y)                                                             \
  unpoint_sample_bias_float(texture, sampler, (unpoint_float4){x, y}, 0, (unpoint_int4){0}, 0)

#endif
