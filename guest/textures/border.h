// What the emulation of samplers shares with OpenCL's image functions.
#include <unpoint/texture.h>

#define INLINE static inline __attribute__((always_inline))

INLINE unsigned address_mode(unsigned modes, unsigned axis) { return modes >> 3 * axis & 7; }

INLINE int clamp_index(int index, int size) {
  return __builtin_elementwise_min(__builtin_elementwise_max(index, 0), size - 1);
}

/// The bits of the border's colour, where `one` stands for 1. As in any texel, a colour that the format lacks is 0 and
/// an alpha that it lacks is 1.
INLINE unpoint_uint4 border_bits(const void *texture, unsigned modes, unsigned one) {
  enum { R = 0x10B0, RG = 0x10B2, RGB = 0x10B4, LUMINANCE = 0x10B9, DEPTH = 0x10BD, SRGB = 0x10BF };
  const unsigned order = unpoint_texture_channel_order(texture);
  const int has_green = (order != R) & (order != DEPTH), has_blue = has_green & (order != RG);
  const int has_alpha = has_blue & (order != RGB) & (order != LUMINANCE) & (order != SRGB);
  const unsigned colour = modes & UNPOINT_WHITE ? one : 0;
  const int is_opaque = ((modes & (UNPOINT_BLACK | UNPOINT_WHITE)) != 0) | !has_alpha;
  return (unpoint_uint4){colour, has_green ? colour : 0, has_blue ? colour : 0, is_opaque ? one : 0};
}
