// Each kind of type goes through `...` after any number of skipped arguments, and the argument after it is found too.
#include "../case.h"

#include <stdarg.h>

typedef unsigned _BitInt(9) Bits9;
typedef unsigned _BitInt(128) Bits128;
typedef unsigned _BitInt(129) Bits129;
typedef unsigned _BitInt(200) Bits200;
typedef uint32_t OverAligned __attribute__((aligned(32)));
typedef uint64_t UnderAligned __attribute__((aligned(1)));
typedef uint32_t Three __attribute__((ext_vector_type(3)));
typedef uint8_t Two __attribute__((vector_size(2)));
typedef struct { float a[3]; } Floats;
typedef struct { uint32_t a, b; } Renamed __attribute__((aligned(16)));
typedef struct __attribute__((aligned(64))) { uint32_t word; } Lone;
typedef struct __attribute__((packed)) { char c; uint32_t word; } Packed;
typedef union { struct { char tag; uint32_t n; } s; uint32_t w[2]; } Either;
typedef struct { const uint32_t *to; } Pointing;
typedef struct {} Empty;
typedef struct { uint64_t none[0]; } AlignedEmpty;

// Defines a function that passes `VALUE`, and makes a word of the `x` that arrives.
#define THROUGH(NAME, T, VALUE, WORD)                                                                                  \
  static uint32_t take_##NAME(uint32_t skipped, ...) {                                                                 \
    va_list list, copy;                                                                                                \
    va_start(list, skipped);                                                                                           \
    while (skipped--) (void)va_arg(list, int);                                                                         \
    va_copy(copy, list);                                                                                               \
    va_arg(list, T);                                                                                                   \
    const T x = va_arg(copy, T);                                                                                       \
    const uint32_t after = va_arg(list, uint32_t);                                                                     \
    va_end(copy);                                                                                                      \
    va_end(list);                                                                                                      \
    return (uint32_t)(WORD) * 3 + after;                                                                               \
  }                                                                                                                    \
  static uint32_t NAME(const uint32_t *in) {                                                                           \
    const T x = VALUE;                                                                                                 \
    return in[0] & 1 ? take_##NAME(1, 0, x, in[3]) : take_##NAME(6, 0, 0, 0, 0, 0, 0, x, in[4]);                       \
  }
#define LIST(...) {__VA_ARGS__}

THROUGH(bits9, Bits9, in[1], x)
THROUGH(bits128, Bits128, (Bits128)in[1] << 96, x >> 96)
THROUGH(bits129, Bits129, (Bits129)in[1] << 97, x >> 97)
THROUGH(bits200, Bits200, (Bits200)in[1] << 168, x >> 168)
THROUGH(over_aligned, OverAligned, in[1], x)
THROUGH(under_aligned, UnderAligned, (uint64_t)in[1] << 20, x >> 20)
THROUGH(three, Three, LIST(1, in[1], in[2]), x.y ^ x.z)
THROUGH(two, Two, LIST(in[1], in[2]), x[0] - x[1])
THROUGH(floats, Floats, LIST({1, 2, in[1] % 999}), x.a[2])
THROUGH(renamed, Renamed, LIST(in[1], in[2]), x.a - x.b)
THROUGH(lone, Lone, LIST(in[1]), x.word)
THROUGH(packed, Packed, LIST(1, in[1]), x.word)
THROUGH(either, Either, LIST(.w = {in[1], 0}), x.w[0])
THROUGH(pointing, Pointing, LIST(in + 2), *x.to)
THROUGH(empty, Empty, LIST(), sizeof x)
THROUGH(aligned_empty, AlignedEmpty, LIST(), sizeof x)
THROUGH(wide, unsigned __int128, (unsigned __int128)in[1] << 90, x >> 90)
THROUGH(complex_float, _Complex float, __builtin_complex(1.0f, (float)(in[1] % 999)), __imag__ x)
THROUGH(complex_char, _Complex char, (char)(in[1] % 99) * 1i, __imag__ x)
THROUGH(extended, long double, in[1] & 1 ? 2.0L : -3.0L, ((const any16 *)&x)[4])

void k(uint32_t *out, const uint32_t *in) {
  OWN_WORDS;
  out[0] = bits9(in), out[1] = bits128(in), out[2] = bits129(in), out[3] = bits200(in);
  out[4] = over_aligned(in), out[5] = under_aligned(in), out[6] = three(in) + two(in), out[7] = floats(in);
  out[8] = renamed(in), out[9] = lone(in), out[10] = packed(in), out[11] = either(in) + pointing(in);
  out[12] = empty(in) + aligned_empty(in), out[13] = wide(in);
  out[14] = complex_float(in) + complex_char(in), out[15] = extended(in);
}
