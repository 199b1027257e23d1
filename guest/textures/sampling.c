// Sampling as reads and arithmetic, by the equations of Vulkan's chapter "Image Operations".
//
// Each routine takes the number of axes and the kind of texel, then what its namesake in <unpoint/texture.h> does. The
// compiler inlines it, and what a constant sampler does not need folds away. Texels travel as their bits.
#include "border.h"

typedef unpoint_float4 float4;
typedef unpoint_int4 int4;
typedef unpoint_uint4 uint4;

/// Reads any kind of texel.
uint4 unpoint_read_bits(const void *texture, int4 at, unsigned layer, unsigned level);

enum { FLOAT, SIGNED, UNSIGNED, DEPTH };
enum { BITS_OF_ONE = 0x3f800000 };

typedef struct {
  unsigned axes, kind;
  const void *texture;
  unsigned modes;
  float4 at;
  unsigned layer;
  int4 offset;
  int compares;
  float reference;
} Request;

/// Two neighbouring texels along each axis, and the weight of the second. An index of -1 is the border.
typedef struct {
  int4 index[2];
  float4 weight;
} Footprint;

INLINE int is_integer(const Request *request) { return request->kind == SIGNED || request->kind == UNSIGNED; }

/// A NaN gives `low`.
INLINE float clamp(float value, float low, float high) {
  value = value > low ? value : low;
  return value < high ? value : high;
}

INLINE int wrap(int index, int size, unsigned mode) {
  if (mode == UNPOINT_BORDER) return (unsigned)index < (unsigned)size ? index : -1;
  if (mode != UNPOINT_REPEAT && mode != UNPOINT_MIRROR) return clamp_index(index, size);
  const int period = mode == UNPOINT_MIRROR ? 2 * size : size, rest = index % period;
  index = rest < 0 ? rest + period : rest;
  return index < size ? index : period - 1 - index;
}

/// `shift` is 0 for the nearest texel, and a half for the pair around the point.
INLINE Footprint footprint(const Request *request, unsigned level, float shift) {
  Footprint found = {0};
#pragma unroll
  for (unsigned axis = 0; axis < 3; axis++) {
    if (axis >= request->axes) break;
    const unsigned mode = address_mode(request->modes, axis);
    const int size = unpoint_texture_size(request->texture, axis, level);
    float at = request->at[axis];
    if (!(request->modes & UNPOINT_PIXELS)) {
      // Whole periods go first, so that a distant point keeps its precision.
      if (mode == UNPOINT_REPEAT || mode == UNPOINT_MIRROR) at -= 2 * __builtin_truncf(0.5f * at);
      at *= size;
    }
    at = clamp(at - shift, -0x1p24f, 0x1p24f);
    const float whole = __builtin_floorf(at);
    const int first = (int)whole + request->offset[axis];
    found.index[0][axis] = wrap(first, size, mode);
    found.index[1][axis] = wrap(first + 1, size, mode);
    found.weight[axis] = at - whole;
  }
  return found;
}

INLINE float compare(unsigned modes, float reference, float depth) {
  enum { LESS = 1, EQUAL = 2, GREATER = 4 };
  const unsigned passing = modes / UNPOINT_NEVER % 16 - 1;
  return ((passing & LESS) && reference < depth) || ((passing & EQUAL) && reference == depth) ||
         ((passing & GREATER) && reference > depth);
}

INLINE uint4 corner(const Request *request, const Footprint *around, unsigned level, int x, int y, int z) {
  int4 at = {around->index[x][0], around->index[y][1], around->index[z][2]};
  int is_border = 0;
#pragma unroll
  for (unsigned axis = 0; axis < 3; axis++) {
    if (address_mode(request->modes, axis) != UNPOINT_BORDER) continue;
    is_border |= at[axis] < 0;
    at[axis] = __builtin_elementwise_max(at[axis], 0);
  }
  uint4 texel = unpoint_read_bits(request->texture, at, request->layer, level);
  if (is_border) texel = border_bits(request->texture, request->modes, is_integer(request) ? 1 : BITS_OF_ONE);
  if (request->compares) texel = (uint4)(float4){compare(request->modes, request->reference, ((float4)texel)[0])};
  return texel;
}

INLINE float4 mix(float4 first, float4 second, float weight) { return first * (1 - weight) + second * weight; }

INLINE float4 row(const Request *request, const Footprint *around, unsigned level, int y, int z) {
  return mix((float4)corner(request, around, level, 0, y, z), (float4)corner(request, around, level, 1, y, z),
             around->weight[0]);
}

INLINE float4 plane(const Request *request, const Footprint *around, unsigned level, int z) {
  const float4 first = row(request, around, level, 0, z);
  return request->axes < 2 ? first : mix(first, row(request, around, level, 1, z), around->weight[1]);
}

INLINE uint4 filter(const Request *request, unsigned level, int is_linear) {
  const Footprint around = footprint(request, level, is_linear ? 0.5f : 0);
  if (!is_linear) return corner(request, &around, level, 0, 0, 0);
  const float4 first = plane(request, &around, level, 0);
  return (uint4)(request->axes < 3 ? first : mix(first, plane(request, &around, level, 1), around.weight[2]));
}

INLINE uint4 sample(const Request *request, const unpoint_sampler *sampler, float level) {
  // Integers are never mixed.
  const unsigned modes = request->modes & (is_integer(request) ? ~UNPOINT_LINEAR : ~0U);
  level = modes & UNPOINT_PIXELS ? 0 : clamp(level, sampler->min_level, sampler->max_level);
  const unsigned filters = modes & UNPOINT_LINEAR;
  const int is_linear =
      filters == UNPOINT_LINEAR || (filters && filters == (level > 0 ? UNPOINT_MINIFY_LINEAR : UNPOINT_MAGNIFY_LINEAR));
  const int mixes_levels = (modes & UNPOINT_MIPMAP_LINEAR) && !is_integer(request);
  unsigned index = 0;
  float weight = 0;
  if (modes & (UNPOINT_MIPMAP_NEAREST | UNPOINT_MIPMAP_LINEAR)) {
    level = clamp(level, 0, unpoint_texture_levels(request->texture) - 1);
    const float whole = mixes_levels ? __builtin_floorf(level) : __builtin_ceilf(level + 0.5f) - 1;
    index = (unsigned)whole;
    weight = level - whole;
  }
  // A loop, so that a sampler that is not constant needs one copy of the filter.
  float4 finer = {0};
  for (int is_second = 0;; is_second = 1) {
    const uint4 texel = filter(request, index + is_second, is_linear);
    if (!mixes_levels) return texel;
    if (is_second) return (uint4)mix(finer, (float4)texel, weight);
    if (weight == 0) return texel;
    finer = (float4)texel;
  }
}

INLINE uint4 gather(const Request *request, unsigned channel) {
  const Footprint around = footprint(request, 0, 0.5f);
  channel %= 4;
  return (uint4){corner(request, &around, 0, 0, 1, 0)[channel], corner(request, &around, 0, 1, 1, 0)[channel],
                 corner(request, &around, 0, 1, 0, 0)[channel], corner(request, &around, 0, 0, 0, 0)[channel]};
}

#define PARAMETERS                                                                                                     \
  unsigned axes, unsigned kind, const void *texture, const unpoint_sampler *sampler, float4 at, unsigned layer,        \
      int4 offset
#define REQUEST(compares, reference)                                                                                   \
  (&(Request){axes, kind, texture, sampler->modes, at,                                                                 \
              __builtin_elementwise_min(layer, unpoint_texture_layers(texture) - 1), offset, compares, reference})

uint4 unpoint_emulate_sample_level(PARAMETERS, float level) { return sample(REQUEST(0, 0), sampler, level); }

INLINE float level_for(const void *texture, unsigned axes, float4 along_x, float4 along_y) {
  float x_squared = 0, y_squared = 0;
#pragma unroll
  for (unsigned axis = 0; axis < 3; axis++) {
    if (axis >= axes) break;
    const float size = unpoint_texture_size(texture, axis, 0), x = along_x[axis] * size, y = along_y[axis] * size;
    x_squared += x * x;
    y_squared += y * y;
  }
  return 0.5f * __builtin_log2f(clamp(x_squared > y_squared ? x_squared : y_squared, 0x1p-64f, 0x1p64f));
}

uint4 unpoint_emulate_sample_gradient(PARAMETERS, float4 along_x, float4 along_y) {
  return sample(REQUEST(0, 0), sampler, level_for(texture, axes, along_x, along_y));
}

// The compiler adds the derivatives of `at` to the arguments of these two.
uint4 unpoint_emulate_sample_bias(PARAMETERS, float bias, float4 along_x, float4 along_y) {
  return sample(REQUEST(0, 0), sampler, level_for(texture, axes, along_x, along_y) + bias);
}

unsigned unpoint_emulate_sample_compare_implicit(PARAMETERS, float reference, float4 along_x, float4 along_y) {
  return sample(REQUEST(1, reference), sampler, level_for(texture, axes, along_x, along_y))[0];
}

unsigned unpoint_emulate_sample_compare(PARAMETERS, float reference) {
  return sample(REQUEST(1, reference), sampler, 0)[0];
}

unsigned unpoint_emulate_sample_compare_level(PARAMETERS, float reference, float level) {
  return sample(REQUEST(1, reference), sampler, level)[0];
}

unsigned unpoint_emulate_sample_compare_gradient(PARAMETERS, float reference, float4 along_x, float4 along_y) {
  return sample(REQUEST(1, reference), sampler, level_for(texture, axes, along_x, along_y))[0];
}

uint4 unpoint_emulate_levels_for_gradient(PARAMETERS, float4 along_x, float4 along_y) {
  (void)kind, (void)at, (void)layer, (void)offset;
  const float wanted = level_for(texture, axes, along_x, along_y);
  float used = clamp(clamp(wanted, sampler->min_level, sampler->max_level), 0, unpoint_texture_levels(texture) - 1);
  if (!(sampler->modes & UNPOINT_MIPMAP_LINEAR))
    used = sampler->modes & UNPOINT_MIPMAP_NEAREST ? __builtin_ceilf(used + 0.5f) - 1 : 0;
  return (uint4)(float4){used, wanted};
}

uint4 unpoint_emulate_gather(PARAMETERS, unsigned channel) { return gather(REQUEST(0, 0), channel); }
uint4 unpoint_emulate_gather_compare(PARAMETERS, float reference) { return gather(REQUEST(1, reference), 0); }
