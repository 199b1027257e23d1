// The instructions of inline PTX. `op.mode.type` is the routine `unpoint_ptx_op_mode_type`, and the special register
// `%name` is `unpoint_ptx_special_name`. src/front/cuda/ptx.cpp calls them.
#include <unpoint/gpu.h>

namespace {

using u8 = uint8_t;
using u16 = uint16_t;
using u32 = uint32_t;
using u64 = uint64_t;
using s8 = int8_t;
using s16 = int16_t;
using s32 = int32_t;
using s64 = int64_t;
using b8 = u8;
using b16 = u16;
using b32 = u32;
using b64 = u64;
using f32 = float;
using f64 = double;
using pred = bool;

/// One value, or the lanes of `{a, b}` or `a|b`.
struct Operand {
  u64 lanes[4];
  u64 count;
};

template <class T> T fromBits(u64 bits) {
  if constexpr (__is_same(T, f32))
    return __builtin_bit_cast(f32, (u32)bits);
  else if constexpr (__is_same(T, f64))
    return __builtin_bit_cast(f64, bits);
  else
    return __is_same(T, pred) ? bits & 1 : bits;
}
template <class T> u64 toBits(T value) { return value; }
u64 toBits(f32 value) { return __builtin_bit_cast(u32, value); }
u64 toBits(f64 value) { return __builtin_bit_cast(u64, value); }

u32 lane() { return unpoint_subgroup_lane(); }

u32 ballot(bool condition) {
  u32 words[4];
  unpoint_subgroup_ballot(condition, words);
  return words[0];
}

template <class T> constexpr u32 bitsOf = 8 * sizeof(T);
template <class T> T lowBits(u32 count) { return count >= bitsOf<T> ? ~T() : ((u64)1 << count) - 1; }

template <class T> T shiftRight(T value, u32 count) {
  return count < bitsOf<T> ? value >> count : value < 0 ? ~T() : T();
}

template <class T> T extractField(T value, u32 start, u32 length) {
  start &= 255, length &= 255;
  const T shifted = shiftRight(value, start), mask = lowBits<T>(length);
  const bool isNegative = T(-1) < 0 && length && shiftRight(shifted, length - 1) & 1;
  return (shifted & mask) | (isNegative ? ~mask : 0);
}

template <class T> T insertField(T field, T value, u32 start, u32 length) {
  if ((start &= 255) >= bitsOf<T>) return value;
  const T mask = lowBits<T>(length & 255) << start;
  return (value & ~mask) | (field << start & mask);
}

u32 permute(u32 low, u32 high, u32 choices) {
  u32 result = 0;
#pragma unroll
  for (u32 at = 0; at < 4; at++) {
    const u32 choice = choices >> 4 * at, byte = (choice & 4 ? high : low) >> 8 * (choice & 3) & 255;
    result |= (choice & 8 ? byte >> 7 ? 255 : 0 : byte) << 8 * at;
  }
  return result;
}

u32 lookUp(u32 a, u32 b, u32 c, u32 table) {
  u32 result = 0;
#pragma unroll
  for (u32 row = 0; row < 8; row++)
    result |= table >> row & 1 ? (row & 4 ? a : ~a) & (row & 2 ? b : ~b) & (row & 1 ? c : ~c) : 0;
  return result;
}

u32 sumOfByteDistances(u32 a, u32 b) {
  u32 sum = 0;
#pragma unroll
  for (u32 shift = 0; shift < 32; shift += 8) sum += __builtin_abs((s32)(a >> shift & 255) - (s32)(b >> shift & 255));
  return sum;
}

/// Also packs and unpacks: `mov.b64 {low, high}, whole`.
template <class T> void move(Operand *o) {
  const u32 from = bitsOf<T> / o[1].count, to = bitsOf<T> / o[0].count;
  u64 whole = 0;
#pragma unroll
  for (u32 at = 0; at < 4; at++) whole |= at < o[1].count ? (o[1].lanes[at] & lowBits<u64>(from)) << at * from : 0;
#pragma unroll
  for (u32 at = 0; at < 4; at++) o[0].lanes[at] = at < o[0].count ? whole >> at * to & lowBits<u64>(to) : 0;
}

enum class Shuffle { up, down, bfly, idx };

/// The fourth operand holds a mask of the bits that name a segment, and below that the last lane to read.
void shuffle(Operand *o, Shuffle mode) {
  const s32 own = lane(), given = o[2].lanes[0] & 31, segment = o[3].lanes[0] >> 8 & 31;
  const s32 first = own & segment, bound = first | (o[3].lanes[0] & 31 & ~segment);
  const s32 source = mode == Shuffle::up     ? own - given
                     : mode == Shuffle::down ? own + given
                     : mode == Shuffle::bfly ? own ^ given
                                             : first | (given & ~segment);
  const bool isValid = mode == Shuffle::up ? source >= bound : source <= bound;
  o[0].lanes[0] = unpoint_subgroup_shuffle_u32(o[1].lanes[0], isValid ? source : own, 0);
  o[0].lanes[1] = isValid;
}

extern "C" void unpoint_subgroup_expect(u32 lanes);

/// The instructions without `.sync` have no mask.
u32 membersOf(const Operand &mask) {
  if (!mask.count) return ~0U;
  unpoint_subgroup_expect(mask.lanes[0]);
  return mask.lanes[0];
}

template <class T> u32 lanesWith(T value) {
  u32 found = ballot(true);
#pragma nounroll
  for (u32 bit = 0; bit < bitsOf<T>; bit++) found &= ballot(value >> bit & 1) ^ (value >> bit & 1 ? 0 : ~0U);
  return found;
}

constexpr int plain = -1;
template <class T, int count> struct alignas(count * sizeof(T)) Vector {
  T lanes[count];
};
template <u32 bytes> struct Integer;
template <> struct Integer<1> {
  using Type = u8;
};
template <> struct Integer<2> {
  using Type = u16;
};
template <> struct Integer<4> {
  using Type = u32;
};
template <> struct Integer<8> {
  using Type = u64;
};
template <> struct Integer<16> {
  using Type = unsigned __int128;
};

// Programs take an access that passes by the first cache to be indivisible, as on NVIDIA's devices.
template <class T, int count, int order> void load(Operand *o) {
  Vector<T, count> value;
  if constexpr (order == plain || sizeof value > 16)
    value = *(const Vector<T, count> *)o[1].lanes[0];
  else
    value = __builtin_bit_cast(decltype(value),
                               __atomic_load_n((typename Integer<sizeof value>::Type *)o[1].lanes[0], order));
#pragma unroll
  for (int at = 0; at < count; at++) o[0].lanes[at] = toBits(value.lanes[at]);
}

template <class T, int count, int order> void store(Operand *o) {
  Vector<T, count> value;
#pragma unroll
  for (int at = 0; at < count; at++) value.lanes[at] = fromBits<T>(o[1].lanes[at]);
  if constexpr (order == plain || sizeof value > 16) {
    *(Vector<T, count> *)o[0].lanes[0] = value;
  } else {
    using Bits = Integer<sizeof value>::Type;
    __atomic_store_n((Bits *)o[0].lanes[0], __builtin_bit_cast(Bits, value), order);
  }
}

template <class T> T swap(T *place, T expected, T value, int order) {
  __atomic_compare_exchange_n(place, &expected, value, false, order, order ? __ATOMIC_ACQUIRE : order);
  return expected;
}

template <class Next> u32 update(u32 *place, int order, Next next) {
  u32 old = __atomic_load_n(place, __ATOMIC_RELAXED);
  while (!__atomic_compare_exchange_n(place, &old, next(old), true, order, __ATOMIC_RELAXED)) continue;
  return old;
}

} // namespace

extern "C" {
[[noreturn]] void exit(int);
u64 unpoint_clock();
}

#define INSTRUCTION(name, ...)                                                                                         \
  extern "C" [[gnu::always_inline, gnu::flatten]] void unpoint_ptx_##name([[maybe_unused]] Operand *o) { __VA_ARGS__; }
#define SPECIAL(name, value)                                                                                           \
  extern "C" [[gnu::always_inline]] u64 unpoint_ptx_special_##name() { return (u32)(value); }

// An instruction whose result is of type R, and whose sources a to d are of type T.
#define GIVES(R, name, T, result)                                                                                      \
  INSTRUCTION(name, [[maybe_unused]] const T a = fromBits<T>(o[1].lanes[0]), b = fromBits<T>(o[2].lanes[0]),           \
              c = fromBits<T>(o[3].lanes[0]);                                                                          \
              o[0].lanes[0] = toBits((R)(result)))
#define TYPED(name, T, result) GIVES(T, name##_##T, T, result)
#define WORD(index) ((u32)o[index].lanes[0])

#define UNSIGNED(X, name, ...) X(name, u16, __VA_ARGS__) X(name, u32, __VA_ARGS__) X(name, u64, __VA_ARGS__)
#define SIGNED(X, name, ...) X(name, s16, __VA_ARGS__) X(name, s32, __VA_ARGS__) X(name, s64, __VA_ARGS__)
#define BITS(X, name, ...) X(name, b16, __VA_ARGS__) X(name, b32, __VA_ARGS__) X(name, b64, __VA_ARGS__)
#define FLOATS(X, name, ...) X(name, f32, __VA_ARGS__) X(name, f64, __VA_ARGS__)
#define INTEGERS(X, ...) UNSIGNED(X, __VA_ARGS__) SIGNED(X, __VA_ARGS__)
#define NUMBERS(X, ...) INTEGERS(X, __VA_ARGS__) FLOATS(X, __VA_ARGS__)
#define LOGICAL(X, name, ...) BITS(X, name, __VA_ARGS__) X(name, pred, __VA_ARGS__)

// clang-format off
#define MOVE(name, T, unused) INSTRUCTION(mov_##T, move<T>(o))
NUMBERS(MOVE, , ) LOGICAL(MOVE, , )
TYPED(cvta, u64, a)

INTEGERS(TYPED, add, (u64)a + b) INTEGERS(TYPED, sub, (u64)a - b)
INTEGERS(TYPED, mul_lo, (u64)a * b) INTEGERS(TYPED, mad_lo, (u64)a * b + c)
INTEGERS(TYPED, min, a < b ? a : b) INTEGERS(TYPED, max, a < b ? b : a)
SIGNED(TYPED, neg, -(u64)a) SIGNED(TYPED, abs, a < 0 ? -(u64)a : a)
TYPED(mul_hi, u32, (u64)a * b >> 32) TYPED(mul_hi, s32, (s64)a * b >> 32)
TYPED(mul_hi, u64, (unsigned __int128)a * b >> 64) TYPED(mul_hi, s64, (__int128)a * b >> 64)
TYPED(mad_hi, u32, ((u64)a * b >> 32) + c)
GIVES(u64, mul_wide_u32, u32, (u64)a * b) GIVES(s64, mul_wide_s32, s32, (s64)a * b)
GIVES(u64, mad_wide_u32, u32, (u64)a * b + o[3].lanes[0])
GIVES(u32, vadd_u32_u32_u32_add, u32, a + b + c)
GIVES(u32, vshl_u32_u32_u32_clamp_add, u32, (b < 32 ? a << b : 0) + c)
GIVES(u32, vshr_u32_u32_u32_clamp_add, u32, shiftRight(a, b) + c)
GIVES(u32, vabsdiff4_u32_u32_u32_add, u32, sumOfByteDistances(a, b) + c)

FLOATS(TYPED, add, a + b) FLOATS(TYPED, sub, a - b) FLOATS(TYPED, mul, a * b)
FLOATS(TYPED, add_rn, a + b) FLOATS(TYPED, sub_rn, a - b) FLOATS(TYPED, mul_rn, a * b) FLOATS(TYPED, div_rn, a / b)
FLOATS(TYPED, fma_rn, __builtin_elementwise_fma(a, b, c)) FLOATS(TYPED, neg, -a) FLOATS(TYPED, abs, __builtin_elementwise_abs(a))
FLOATS(TYPED, min, __builtin_elementwise_minnum(a, b)) FLOATS(TYPED, max, __builtin_elementwise_maxnum(a, b))
FLOATS(TYPED, sqrt_rn, __builtin_elementwise_sqrt(a)) FLOATS(TYPED, rcp_rn, 1 / a)
#define APPROXIMATE(name, result) TYPED(name##_approx, f32, result) TYPED(name##_approx_ftz, f32, result)
APPROXIMATE(rcp, 1 / a) APPROXIMATE(div, a / b) APPROXIMATE(sqrt, __builtin_sqrtf(a)) APPROXIMATE(rsqrt, 1 / __builtin_sqrtf(a))
APPROXIMATE(ex2, __builtin_exp2f(a)) APPROXIMATE(lg2, __builtin_log2f(a)) APPROXIMATE(tanh, __builtin_tanhf(a))
APPROXIMATE(sin, __builtin_sinf(a)) APPROXIMATE(cos, __builtin_cosf(a))

LOGICAL(TYPED, and, a & b) LOGICAL(TYPED, or, a | b) LOGICAL(TYPED, xor, a ^ b) BITS(TYPED, not, ~a) TYPED(not, pred, !a)
BITS(TYPED, shl, WORD(2) < 8 * sizeof a ? a << WORD(2) : 0)
BITS(TYPED, shr, shiftRight(a, WORD(2))) INTEGERS(TYPED, shr, shiftRight(a, WORD(2)))
TYPED(shf_l_wrap, b32, __builtin_elementwise_fshl(b, a, c)) TYPED(shf_r_wrap, b32, __builtin_elementwise_fshr(b, a, c))
TYPED(bfe, u32, extractField(a, b, c)) TYPED(bfe, s32, extractField(a, b, c))
TYPED(bfe, u64, extractField(a, b, c)) TYPED(bfe, s64, extractField(a, b, c))
TYPED(bfi, b32, insertField(a, b, c, WORD(4))) TYPED(bfi, b64, insertField(a, b, c, WORD(4)))
TYPED(prmt, b32, permute(a, b, c)) TYPED(lop3, b32, lookUp(a, b, c, WORD(4)))
TYPED(popc, b32, __builtin_popcountg(a)) TYPED(popc, b64, __builtin_popcountg(a))
TYPED(clz, b32, __builtin_clzg(a, 32)) TYPED(clz, b64, __builtin_clzg(a, 64))
TYPED(bfind, u32, 31 - __builtin_clzg(a, 32)) TYPED(bfind, u64, 63 - __builtin_clzg(a, 64))
TYPED(brev, b32, __builtin_bitreverse32(a)) TYPED(brev, b64, __builtin_bitreverse64(a))

#define COMPARE(name, T, test) \
  INSTRUCTION(setp_##name##_##T, const T a = fromBits<T>(o[1].lanes[0]), b = fromBits<T>(o[2].lanes[0]); \
              o[0].lanes[0] = test, o[0].lanes[1] = !(test))
NUMBERS(COMPARE, eq, a == b) NUMBERS(COMPARE, ne, a < b || a > b) BITS(COMPARE, eq, a == b) BITS(COMPARE, ne, a != b)
NUMBERS(COMPARE, lt, a < b) NUMBERS(COMPARE, le, a <= b) NUMBERS(COMPARE, gt, a > b) NUMBERS(COMPARE, ge, a >= b)
NUMBERS(TYPED, selp, WORD(3) & 1 ? a : b) BITS(TYPED, selp, WORD(3) & 1 ? a : b)

#define CONVERT(To, From, unused) GIVES(To, cvt_##To##_##From, From, a)
#define CONVERT_TO(To) INTEGERS(CONVERT, To, ) CONVERT(To, u8, ) CONVERT(To, s8, )
CONVERT_TO(u8) CONVERT_TO(u16) CONVERT_TO(u32) CONVERT_TO(u64) CONVERT_TO(s8) CONVERT_TO(s16) CONVERT_TO(s32) CONVERT_TO(s64)
#define ROUND(To, From, unused) GIVES(To, cvt_rn_##To##_##From, From, a)
INTEGERS(ROUND, f32, ) INTEGERS(ROUND, f64, ) ROUND(f32, f64, ) CONVERT(f64, f32, )

#define ACCESS(mode, T, loading, storing) \
  INSTRUCTION(ld##mode##_##T, load<T, 1, loading>(o)) INSTRUCTION(st##mode##_##T, store<T, 1, storing>(o))
#define VECTORS(mode, T, order) ACCESS(mode, T, order, order) \
  INSTRUCTION(ld##mode##_v2_##T, load<T, 2, order>(o)) INSTRUCTION(st##mode##_v2_##T, store<T, 2, order>(o)) \
  INSTRUCTION(ld##mode##_v4_##T, load<T, 4, order>(o)) INSTRUCTION(st##mode##_v4_##T, store<T, 4, order>(o))
#define IN_MEMORY(X, mode, ...) NUMBERS(X, mode, __VA_ARGS__) BITS(X, mode, __VA_ARGS__) X(mode, u8, __VA_ARGS__) X(mode, s8, __VA_ARGS__)
IN_MEMORY(VECTORS, , plain) IN_MEMORY(VECTORS, _cg, __ATOMIC_RELAXED) IN_MEMORY(VECTORS, _cv, __ATOMIC_RELAXED)
IN_MEMORY(VECTORS, _volatile, __ATOMIC_RELAXED) IN_MEMORY(VECTORS, _relaxed, __ATOMIC_RELAXED)
#define ORDERED(unused, T, ...) \
  INSTRUCTION(ld_acquire_##T, load<T, 1, __ATOMIC_ACQUIRE>(o)) INSTRUCTION(st_release_##T, store<T, 1, __ATOMIC_RELEASE>(o))
IN_MEMORY(ORDERED, , )
// `atom` has its result before the place `p` and the sources `a` and `b`, and `red` has none.
#define UPDATE(name, T, first, ordering, result) INSTRUCTION(name, constexpr int order = ordering; T *p = (T *)o[first].lanes[0]; \
  [[maybe_unused]] const T a = fromBits<T>(o[first + 1].lanes[0]), b = fromBits<T>(o[first + 2].lanes[0]); \
  const u64 old = toBits((T)(result)); if (first) o[0].lanes[0] = old)
#define ATOMIC(name, T, result) \
  UPDATE(atom_##name##_##T, T, 1, __ATOMIC_RELAXED, result) UPDATE(atom_##name##_##T##_ordered, T, 1, __ATOMIC_ACQ_REL, result) \
  UPDATE(red_##name##_##T, T, 0, __ATOMIC_RELAXED, result) UPDATE(red_##name##_##T##_ordered, T, 0, __ATOMIC_ACQ_REL, result)
#define WIDE_FETCH(name, kind) ATOMIC(name, kind##32, __atomic_fetch_##name(p, a, order)) ATOMIC(name, kind##64, __atomic_fetch_##name(p, a, order))
WIDE_FETCH(add, u) WIDE_FETCH(add, s) WIDE_FETCH(add, f) WIDE_FETCH(and, b) WIDE_FETCH(or, b) WIDE_FETCH(xor, b)
WIDE_FETCH(min, u) WIDE_FETCH(min, s) WIDE_FETCH(max, u) WIDE_FETCH(max, s)
BITS(ATOMIC, exch, __atomic_exchange_n(p, a, order)) BITS(ATOMIC, cas, swap(p, a, b, order))
ATOMIC(inc, u32, update(p, order, [=](u32 x) { return x >= a ? 0 : x + 1; }))
ATOMIC(dec, u32, update(p, order, [=](u32 x) { return x == 0 || x > a ? a : x - 1; }))
INSTRUCTION(membar, __atomic_thread_fence(__ATOMIC_SEQ_CST))
INSTRUCTION(fence_sc, __atomic_thread_fence(__ATOMIC_SEQ_CST))
INSTRUCTION(fence_acq_rel, __atomic_thread_fence(__ATOMIC_ACQ_REL))

#define SHUFFLE(mode) INSTRUCTION(shfl_sync_##mode##_b32, membersOf(o[4]); shuffle(o, Shuffle::mode)) INSTRUCTION(shfl_##mode##_b32, shuffle(o, Shuffle::mode))
SHUFFLE(up) SHUFFLE(down) SHUFFLE(bfly) SHUFFLE(idx)
#define VOTE(R, name, result) GIVES(R, vote_##name##_##R, pred, result) GIVES(R, vote_sync_##name##_##R, pred, result) \
  GIVES(R, vote_##name##_sync_##R, pred, result)
VOTE(b32, ballot, ballot(a) & membersOf(o[2])) VOTE(pred, any, ballot(a) & membersOf(o[2])) VOTE(pred, all, !(ballot(!a) & membersOf(o[2])))
TYPED(match_any_sync, b32, lanesWith(a) & membersOf(o[2])) TYPED(match_any_sync, b64, lanesWith(a) & membersOf(o[2]))
TYPED(activemask, b32, ballot(true))
INSTRUCTION(bar_warp_sync, membersOf(o[0]); unpoint_subgroup_barrier())
INSTRUCTION(trap, __builtin_trap())
INSTRUCTION(exit, exit(0))
INSTRUCTION(nanosleep_u32, ) // it may sleep for no time at all

extern "C" [[gnu::always_inline]] u64 unpoint_ptx_special_clock64() { return unpoint_clock(); }
SPECIAL(clock, unpoint_clock()) SPECIAL(laneid, lane()) SPECIAL(warpid, unpoint_subgroup_id()) SPECIAL(lanemask_eq, 1U << lane())
SPECIAL(lanemask_lt, (1U << lane()) - 1) SPECIAL(lanemask_le, (2U << lane()) - 1)
SPECIAL(lanemask_ge, ~0U << lane()) SPECIAL(lanemask_gt, ~1U << lane())
#define AXES(name, function) SPECIAL(name##_x, function(0)) SPECIAL(name##_y, function(1)) SPECIAL(name##_z, function(2))
AXES(tid, unpoint_local_id) AXES(ntid, unpoint_full_group_size) AXES(ctaid, unpoint_group_id) AXES(nctaid, unpoint_group_count)
    // clang-format on
