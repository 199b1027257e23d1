// Seeded operands that are often near an edge, and a digest of many results.
#include "../case.h"

struct Random {
  uint32_t state;

  uint32_t word() {
    state = state * 747796405U + 2891336453U;
    const uint32_t mixed = ((state >> ((state >> 28) + 4)) ^ state) * 277803737U;
    return (mixed >> 22) ^ mixed;
  }

  /// Any length, with runs of zeros or ones at either end.
  template <class Unsigned, int Width = 8 * sizeof(Unsigned)> Unsigned bits() {
    Unsigned value = 0;
    for (int at = 0; at < Width; at += 32) value |= Unsigned(word()) << at;
    const uint32_t shape = word();
    if (shape & 1) value >>= (shape >> 4 & 1023) % Width;
    if ((shape & 6) == 6) value <<= (shape >> 16) % Width;
    return shape & 8 ? Unsigned(~value) : value;
  }
};

inline void mixWord(uint32_t &digest, uint32_t word) {
  digest = (digest ^ word) * 0x9e3779b1U;
  digest ^= digest >> 15;
}

template <int Width, class Integer> void mix(uint32_t &digest, Integer value) {
  for (int at = 0; at < Width; at += 32) mixWord(digest, uint32_t(value >> at));
}

/// All NaNs count as one, since their payloads differ between processors.
template <class Bits, class Float> void mixFloat(uint32_t &digest, Float value) {
  mix<8 * sizeof(Bits)>(digest, value != value ? Bits(1) : __builtin_bit_cast(Bits, value));
}
