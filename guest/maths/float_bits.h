#pragma once

#include <stdint.h>

#define INLINE static inline __attribute__((always_inline))

INLINE uint32_t bits_of(float x) { return __builtin_bit_cast(uint32_t, x); }
INLINE float from_bits(uint32_t bits) { return __builtin_bit_cast(float, bits); }
