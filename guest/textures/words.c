// Reading and writing a texture whose texels are stored as words, side by side in an `r32uint` texture.
//
// Each routine takes the members of a `TexelFormat`, then what its namesake in <unpoint/texture.h> does. They are
// constants once the compiler has inlined it. Texels travel as their bits.
#include <unpoint/texture.h>

#define INLINE static inline __attribute__((always_inline))

typedef unpoint_int4 int4;
typedef unpoint_uint4 uint4;

enum { UNORM, SNORM, UNSIGNED, SIGNED, FLOAT };

INLINE unsigned bits_of(float value) { return __builtin_bit_cast(unsigned, value); }
INLINE unsigned mask_of(unsigned bits) { return ~0U >> (32 - bits); }

/// From the low bits of `field`.
INLINE unsigned unpack(unsigned field, unsigned bits, unsigned number) {
  const unsigned mask = mask_of(bits);
  const int extended = (int)(field << (32 - bits)) >> (32 - bits);
  if (number == UNORM) return bits_of((float)(field & mask) / (float)mask);
  if (number == SNORM) return bits_of(__builtin_fmaxf((float)extended / (float)(mask / 2), -1));
  if (number == FLOAT && bits == 16) return bits_of(__builtin_bit_cast(_Float16, (unsigned short)field));
  return number == SIGNED ? (unsigned)extended : field & mask;
}

/// The bits above `bits` are unspecified.
INLINE unsigned pack(unsigned channel, unsigned bits, unsigned number) {
  const float value = __builtin_bit_cast(float, channel);
  if (number == FLOAT && bits == 16) return __builtin_bit_cast(unsigned short, (_Float16)value);
  // As WGSL's own stores do, an integer that does not fit becomes the nearest that does.
  if (number == UNSIGNED) return channel < mask_of(bits) ? channel : mask_of(bits);
  const int most = (int)(mask_of(bits) / 2), integer = (int)channel;
  if (number == SIGNED) return (unsigned)(integer > most ? most : integer < ~most ? ~most : integer);
  if (number == FLOAT) return channel;
  const float least = number == SNORM ? -1 : 0, scale = (float)(mask_of(bits) >> (number == SNORM));
  const float fraction = value > 1 ? 1 : value > least ? value : value <= least ? least : 0;
  return (unsigned)(int)__builtin_rintf(fraction * scale);
}

#define FORMAT unsigned channels, unsigned bits, unsigned number

uint4 unpoint_emulate_texture_read(FORMAT, const void *texture, int4 at, unsigned layer, unsigned level) {
  uint4 texel = {0, 0, 0, number == UNSIGNED || number == SIGNED ? 1 : bits_of(1)};
  unsigned word = 0;
  at[0] *= (int)(channels * bits / 32);
#pragma unroll
  for (unsigned channel = 0; channel < 4; channel++) {
    if (channel >= channels) break;
    const unsigned start = channel * bits;
    if (start % 32 == 0) word = unpoint_read_uint(texture, at + (int4){(int)start / 32}, layer, level)[0];
    texel[channel] = unpack(word >> start % 32, bits, number);
  }
  return texel;
}

void unpoint_emulate_texture_write(FORMAT, const void *texture, int4 at, unsigned layer, uint4 texel) {
  unsigned word = 0;
  at[0] *= (int)(channels * bits / 32);
#pragma unroll
  for (unsigned channel = 0; channel < 4; channel++) {
    if (channel >= channels) break;
    const unsigned start = channel * bits;
    word |= (pack(texel[channel], bits, number) & mask_of(bits)) << start % 32;
    if ((start + bits) % 32) continue;
    unpoint_write_uint(texture, at + (int4){(int)start / 32}, layer, (uint4){word});
    word = 0;
  }
}
