// The built-in functions on `half`, which libclc lacks, in terms of those on `float` and `ushort`.
// The approximating ones, such as `sin`, are not here: the compiler widens their operands itself.
// Clang declares a built-in on demand only while no overload of it is in sight, so all are declared first.
#include <opencl-c.h>

#pragma OPENCL EXTENSION cl_khr_fp16 : enable

#define BUILT_IN __attribute__((overloadable, always_inline))
#define VECTOR_SIZES(MACRO) MACRO(2) MACRO(3) MACRO(4) MACRO(8) MACRO(16)
#define ALL_SIZES(MACRO) MACRO() VECTOR_SIZES(MACRO)

// A test gives an `int` for a scalar, and lanes as wide as the operand's for a vector.
typedef int truth;
static BUILT_IN float widen(half x) { return x; }
static BUILT_IN half narrow(float x) { return x; }
static BUILT_IN truth narrow(int x) { return x; }
#define HELPERS(N)                                                                                                     \
  typedef short##N truth##N;                                                                                           \
  static BUILT_IN float##N widen(half##N x) { return __builtin_convertvector(x, float##N); }                           \
  static BUILT_IN half##N narrow(float##N x) { return __builtin_convertvector(x, half##N); }                           \
  static BUILT_IN truth##N narrow(int##N x) { return __builtin_convertvector(x, short##N); }
VECTOR_SIZES(HELPERS)

#define ONE(NAME, R, X)                                                                                                \
  BUILT_IN R NAME(X x) { return narrow(NAME(widen(x))); }
#define TWO(NAME, R, X, Y)                                                                                             \
  BUILT_IN R NAME(X x, Y y) { return narrow(NAME(widen(x), widen(y))); }
#define THREE(NAME, R, X, Y, Z)                                                                                        \
  BUILT_IN R NAME(X x, Y y, Z z) { return narrow(NAME(widen(x), widen(y), widen(z))); }

// clang-format off
#define ARITHMETIC_ON(H) \
  ONE(ceil, H, H) ONE(floor, H, H) ONE(trunc, H, H) ONE(rint, H, H) ONE(round, H, H) ONE(fabs, H, H) ONE(sign, H, H) \
  ONE(sqrt, H, H) ONE(logb, H, H) ONE(degrees, H, H) ONE(radians, H, H) \
  TWO(copysign, H, H, H) TWO(fdim, H, H, H) TWO(fmod, H, H, H) TWO(remainder, H, H, H) TWO(step, H, H, H) \
  TWO(fmin, H, H, H) TWO(fmax, H, H, H) TWO(min, H, H, H) TWO(max, H, H, H) TWO(minmag, H, H, H) TWO(maxmag, H, H, H) \
  THREE(mad, H, H, H, H) THREE(clamp, H, H, H, H) THREE(mix, H, H, H, H) THREE(smoothstep, H, H, H, H)
#define WITH_SCALARS_ON(H) \
  TWO(fmin, H, H, half) TWO(fmax, H, H, half) TWO(min, H, H, half) TWO(max, H, H, half) TWO(step, H, half, H) \
  THREE(clamp, H, H, half, half) THREE(mix, H, H, H, half) THREE(smoothstep, H, half, half, H) \
  BUILT_IN H ldexp(H x, int n) { return narrow(ldexp(widen(x), n)); }
#define TESTS_ON(T, H) \
  ONE(isfinite, T, H) ONE(isinf, T, H) ONE(isnan, T, H) ONE(signbit, T, H) \
  TWO(isequal, T, H, H) TWO(isnotequal, T, H, H) TWO(isless, T, H, H) TWO(islessequal, T, H, H) \
  TWO(isgreater, T, H, H) TWO(isgreaterequal, T, H, H) TWO(islessgreater, T, H, H) \
  TWO(isordered, T, H, H) TWO(isunordered, T, H, H) \
  BUILT_IN T isnormal(H x) { return isfinite(x) & isgreaterequal(fabs(x), (H)HALF_MIN); }
#define GEOMETRY_ON(H) ONE(length, half, H) ONE(normalize, H, H) TWO(dot, half, H, H) TWO(distance, half, H, H)

#define ARITHMETIC(N) ARITHMETIC_ON(half##N) TESTS_ON(truth##N, half##N)
#define WITH_SCALARS(N) WITH_SCALARS_ON(half##N)
ALL_SIZES(ARITHMETIC)
VECTOR_SIZES(WITH_SCALARS)
GEOMETRY_ON(half) GEOMETRY_ON(half2) GEOMETRY_ON(half3) GEOMETRY_ON(half4)
TWO(cross, half3, half3, half3) TWO(cross, half4, half4, half4)

#define BITS(N) \
  BUILT_IN half##N fma(half##N x, half##N y, half##N z) { return __builtin_elementwise_fma(x, y, z); } \
  BUILT_IN half##N ldexp(half##N x, int##N n) { return narrow(ldexp(widen(x), n)); } \
  BUILT_IN int##N ilogb(half##N x) { return ilogb(widen(x)); } \
  BUILT_IN half##N nan(ushort##N code) { return as_half##N((ushort##N)(code | (ushort)0x7e00)); } \
  BUILT_IN half##N bitselect(half##N x, half##N y, half##N mask) { \
    return as_half##N(bitselect(as_ushort##N(x), as_ushort##N(y), as_ushort##N(mask))); \
  } \
  BUILT_IN half##N select(half##N x, half##N y, short##N which) { return which ? y : x; } \
  BUILT_IN half##N select(half##N x, half##N y, ushort##N which) { return which ? y : x; } \
  BUILT_IN half##N nextafter(half##N x, half##N y) { \
    const half##N up = as_half##N((short##N)(as_short##N(x) + (short)1)); \
    const half##N down = as_half##N((short##N)(as_short##N(x) - (short)1)); \
    const half##N next = x == 0 ? copysign((half##N)0x1p-24h, y) : (x < y) == (x > 0) ? up : down; \
    return isunordered(x, y) ? x + y : x == y ? y : next; \
  }
ALL_SIZES(BITS)

#define SECOND_HALF(NAME, N, SPACE, FIRST) \
  BUILT_IN half##N NAME(half##N x, SPACE half##N *p) { \
    float##N second; \
    const half##N first = narrow(NAME(widen(x), &second)); \
    *p = narrow(second); \
    return FIRST; \
  }
#define SECOND_RESULTS_IN(N, SPACE) \
  SECOND_HALF(modf, N, SPACE, first) \
  SECOND_HALF(fract, N, SPACE, first == 1 ? (half##N)0x1.ffcp-1h : first) \
  BUILT_IN half##N frexp(half##N x, SPACE int##N *p) { return narrow(frexp(widen(x), p)); } \
  BUILT_IN half##N lgamma_r(half##N x, SPACE int##N *p) { return narrow(lgamma_r(widen(x), p)); } \
  BUILT_IN half##N remquo(half##N x, half##N y, SPACE int##N *p) { return narrow(remquo(widen(x), widen(y), p)); }
#define SECOND_RESULTS(N) SECOND_RESULTS_IN(N, global) SECOND_RESULTS_IN(N, local) SECOND_RESULTS_IN(N, private)
ALL_SIZES(SECOND_RESULTS)

// Memory.

#define LOAD(N, SPACE) \
  BUILT_IN half##N vload##N(size_t at, const SPACE half *p) { return as_half##N(vload##N(at, (const SPACE ushort *)p)); }
#define LOAD_AND_STORE(N, SPACE) \
  LOAD(N, SPACE) \
  BUILT_IN void vstore##N(half##N x, size_t at, SPACE half *p) { vstore##N(as_ushort##N(x), at, (SPACE ushort *)p); }
#define MOVES(N) LOAD(N, constant) LOAD_AND_STORE(N, global) LOAD_AND_STORE(N, local) LOAD_AND_STORE(N, private)
VECTOR_SIZES(MOVES)

#define COPY(N, TO, FROM) \
  BUILT_IN event_t async_work_group_copy(TO half##N *to, const FROM half##N *from, size_t count, event_t event) { \
    return async_work_group_copy((TO ushort##N *)to, (const FROM ushort##N *)from, count, event); \
  } \
  BUILT_IN event_t async_work_group_strided_copy(TO half##N *to, const FROM half##N *from, size_t count, \
                                                 size_t stride, event_t event) { \
    return async_work_group_strided_copy((TO ushort##N *)to, (const FROM ushort##N *)from, count, stride, event); \
  }
#define COPIES(N) COPY(N, local, global) COPY(N, global, local) BUILT_IN void prefetch(const global half##N *, size_t) {}
ALL_SIZES(COPIES)

#define SHUFFLE(M, N) \
  BUILT_IN half##N shuffle(half##M x, ushort##N mask) { return as_half##N(shuffle(as_ushort##M(x), mask)); } \
  BUILT_IN half##N shuffle2(half##M x, half##M y, ushort##N mask) { \
    return as_half##N(shuffle2(as_ushort##M(x), as_ushort##M(y), mask)); \
  }
#define SHUFFLES(M) SHUFFLE(M, 2) SHUFFLE(M, 4) SHUFFLE(M, 8) SHUFFLE(M, 16)
SHUFFLES(2) SHUFFLES(4) SHUFFLES(8) SHUFFLES(16)

// Conversions. Every half is a float, and rounding twice in one direction is the same as rounding once.

#define MODES(MACRO, ...) \
  MACRO(__VA_ARGS__, ) MACRO(__VA_ARGS__, _rte) MACRO(__VA_ARGS__, _rtz) MACRO(__VA_ARGS__, _rtp) MACRO(__VA_ARGS__, _rtn)
#define FROM_HALF(N, T, SAT, MODE) \
  BUILT_IN T##N convert_##T##N##SAT##MODE(half##N x) { return convert_##T##N##SAT##MODE(widen(x)); }
#define TO_HALF(N, T, WIDE, MODE) \
  BUILT_IN half##N convert_half##N##MODE(T##N x) { \
    half##N result = 0; \
    vstore_half##N##MODE(convert_##WIDE##N##MODE(x), 0, (private half *)&result); \
    return result; \
  }
#define FLOATS(N, T) MODES(FROM_HALF, N, T, ) MODES(TO_HALF, N, T, T)
#define INTEGERS(N, T) MODES(FROM_HALF, N, T, ) MODES(FROM_HALF, N, T, _sat) MODES(TO_HALF, N, T, float)
#define CONVERSIONS(N) \
  FLOATS(N, float) FLOATS(N, double) MODES(TO_HALF, N, half, float) \
  INTEGERS(N, char) INTEGERS(N, uchar) INTEGERS(N, short) INTEGERS(N, ushort) \
  INTEGERS(N, int) INTEGERS(N, uint) INTEGERS(N, long) INTEGERS(N, ulong)
ALL_SIZES(CONVERSIONS)
