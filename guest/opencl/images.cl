// OpenCL's image functions, in terms of <unpoint/texture.h>. A `sampler_t` points to an `unpoint_sampler`.
#include "../textures/border.h"

#pragma OPENCL EXTENSION cl_khr_fp16 : enable

#define BUILT_IN __attribute__((overloadable, always_inline))
#define TEXTURE ((const void *)__builtin_astype(image, const global void *))
#define SAMPLER __builtin_astype(sampler, const unpoint_sampler *)

/// Where in an image. OpenCL makes the layer the last coordinate.
typedef struct {
  int4 at;
  uint layer;
} Pixel;

INLINE uint nearest_layer(float layer) {
  return layer > 0 ? (uint)__builtin_rintf(layer < 0x1p24f ? layer : 0x1p24f) : 0;
}

// Each gives the lanes of a coordinate that lie within a layer, then the layer.
#define SPLIT_1(Vector, at, layer) (Vector)(at, 0, 0, 0), 0
#define SPLIT_1_ARRAY(Vector, at, layer) (Vector)(at.x, 0, 0, 0), layer(at.y)
#define SPLIT_2(Vector, at, layer) (Vector)(at, 0, 0), 0
#define SPLIT_2_ARRAY(Vector, at, layer) (Vector)(at.xy, 0, 0), layer(at.z)
#define SPLIT_3(Vector, at, layer) (Vector)(at.xyz, 0), 0

/// Applies a sampler to whole coordinates, for which it can only clamp. Returns whether they are on the border.
INLINE bool address(const void *texture, uint modes, uint axes, Pixel *pixel) {
  bool is_border = false;
#pragma unroll
  for (uint axis = 0; axis < axes; axis++) {
    const uint mode = address_mode(modes, 0);
    if (mode == UNPOINT_UNCHECKED) continue;
    const int inside = clamp_index(pixel->at[axis], unpoint_texture_size(texture, axis, 0));
    is_border |= (mode == UNPOINT_BORDER) & (inside != pixel->at[axis]);
    pixel->at[axis] = inside;
  }
  pixel->layer = clamp_index(pixel->layer, unpoint_texture_layers(texture));
  return is_border;
}

// `finish` turns a `Texel` into a `Result`, and `start` does the opposite.
#define UNSAMPLED_READ(Image, Whole, split, name, Result, Texel, kind, finish)                                         \
  BUILT_IN Result read_image##name(Image image, Whole at) {                                                            \
    return finish((Texel)unpoint_read_##kind(TEXTURE, split(int4, at, ), 0));                                          \
  }
#define SAMPLED_READS(Image, Whole, Real, split, axes, name, Result, Texel, kind, finish, one)                         \
  BUILT_IN Result read_image##name(read_only Image image, sampler_t sampler, Whole at) {                               \
    Pixel pixel = {split(int4, at, )};                                                                                 \
    const bool is_border = address(TEXTURE, SAMPLER->modes, axes, &pixel);                                             \
    const Texel texel = unpoint_read_##kind(TEXTURE, pixel.at, pixel.layer, 0);                                        \
    return finish(is_border ? __builtin_astype(border_bits(TEXTURE, 0, one), Texel) : texel);                          \
  }                                                                                                                    \
  BUILT_IN Result read_image##name(read_only Image image, sampler_t sampler, Real at) {                                \
    return finish((Texel)unpoint_sample_##kind(TEXTURE, SAMPLER, split(float4, at, nearest_layer), (int4)0, 0));       \
  }
#define WRITE(Image, Whole, split, name, Result, kind, start)                                                          \
  BUILT_IN void write_image##name(Image image, Whole at, Result value) {                                               \
    unpoint_write_##kind(TEXTURE, split(int4, at, ), start(value));                                                    \
  }

#define TO_HALVES(texel) __builtin_convertvector(texel, half4)
#define FROM_HALVES(texel) __builtin_convertvector(texel, float4)
#define TO_DEPTH(texel) (texel).x
#define BITS_OF_ONE 0x3f800000

#define UNSAMPLED_READS(...)                                                                                           \
  UNSAMPLED_READ(__VA_ARGS__, f, float4, float4, float, )                                                              \
  UNSAMPLED_READ(__VA_ARGS__, h, half4, float4, float, TO_HALVES)                                                      \
  UNSAMPLED_READ(__VA_ARGS__, i, int4, int4, sint, )                                                                   \
  UNSAMPLED_READ(__VA_ARGS__, ui, uint4, uint4, uint, )
#define WRITES(...)                                                                                                    \
  WRITE(__VA_ARGS__, f, float4, float, )                                                                               \
  WRITE(__VA_ARGS__, h, half4, float, FROM_HALVES)                                                                     \
  WRITE(__VA_ARGS__, i, int4, sint, )                                                                                  \
  WRITE(__VA_ARGS__, ui, uint4, uint, )
#define UNSAMPLED(Image, Whole, split)                                                                                 \
  UNSAMPLED_READS(read_only Image, Whole, split)                                                                       \
  UNSAMPLED_READS(read_write Image, Whole, split)                                                                      \
  WRITES(write_only Image, Whole, split)                                                                               \
  WRITES(read_write Image, Whole, split)
#define COLOURS(Image, Whole, Real, split, axes)                                                                       \
  UNSAMPLED(Image, Whole, split)                                                                                       \
  SAMPLED_READS(Image, Whole, Real, split, axes, f, float4, float4, float, , BITS_OF_ONE)                              \
  SAMPLED_READS(Image, Whole, Real, split, axes, h, half4, float4, float, TO_HALVES, BITS_OF_ONE)                      \
  SAMPLED_READS(Image, Whole, Real, split, axes, i, int4, int4, sint, , 1)                                             \
  SAMPLED_READS(Image, Whole, Real, split, axes, ui, uint4, uint4, uint, , 1)
#define DEPTHS(Image, Whole, Real, split)                                                                              \
  UNSAMPLED_READ(read_only Image, Whole, split, f, float, float4, float, TO_DEPTH)                                     \
  SAMPLED_READS(Image, Whole, Real, split, 2, f, float, float4, float, TO_DEPTH, BITS_OF_ONE)

COLOURS(image1d_t, int, float, SPLIT_1, 1)
COLOURS(image1d_array_t, int2, float2, SPLIT_1_ARRAY, 1)
COLOURS(image2d_t, int2, float2, SPLIT_2, 2)
COLOURS(image2d_array_t, int4, float4, SPLIT_2_ARRAY, 2)
COLOURS(image3d_t, int4, float4, SPLIT_3, 3)
UNSAMPLED(image1d_buffer_t, int, SPLIT_1)
DEPTHS(image2d_depth_t, int2, float2, SPLIT_2)
DEPTHS(image2d_array_depth_t, int4, float4, SPLIT_2_ARRAY)

#define SIZE(axis) (int)unpoint_texture_size(TEXTURE, axis, 0)
#define QUERY(Image, Result, name, value)                                                                              \
  BUILT_IN Result get_image_##name(read_only Image image) { return value; }                                            \
  BUILT_IN Result get_image_##name(write_only Image image) { return value; }                                           \
  BUILT_IN Result get_image_##name(read_write Image image) { return value; }
#define QUERIES_1(Image)                                                                                               \
  QUERY(Image, int, width, SIZE(0))                                                                                    \
  QUERY(Image, int, channel_order, unpoint_texture_channel_order(TEXTURE))                                             \
  QUERY(Image, int, channel_data_type, unpoint_texture_channel_type(TEXTURE))
#define QUERIES_2(Image)                                                                                               \
  QUERIES_1(Image)                                                                                                     \
  QUERY(Image, int, height, SIZE(1))                                                                                   \
  QUERY(Image, int2, dim, (int2)(SIZE(0), SIZE(1)))
#define ARRAY_SIZE(Image) QUERY(Image, size_t, array_size, unpoint_texture_layers(TEXTURE))

QUERIES_1(image1d_t)
QUERIES_1(image1d_buffer_t)
QUERIES_1(image1d_array_t)
QUERIES_2(image2d_t)
QUERIES_2(image2d_depth_t)
QUERIES_2(image2d_array_t)
QUERIES_2(image2d_array_depth_t)
QUERIES_1(image3d_t)
QUERY(image3d_t, int, height, SIZE(1))
QUERY(image3d_t, int, depth, SIZE(2))
QUERY(image3d_t, int4, dim, (int4)(SIZE(0), SIZE(1), SIZE(2), 0))
ARRAY_SIZE(image1d_array_t)
ARRAY_SIZE(image2d_array_t)
ARRAY_SIZE(image2d_array_depth_t)
