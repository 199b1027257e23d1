// cl_khr_subgroups and the cl_khr_subgroup_* extensions, over the symbols of <unpoint/subgroup.h>.
#pragma OPENCL EXTENSION cl_khr_fp16 : enable

#define BUILT_IN __attribute__((overloadable, always_inline))

enum { REDUCE, INCLUSIVE, EXCLUSIVE };

uint unpoint_group_size(uint dim);
uint unpoint_full_group_size(uint dim);
uint unpoint_subgroup_size(void);
uint unpoint_subgroup_lane(void);
uint unpoint_subgroup_id(void);
uint unpoint_subgroup_count(void);
uint unpoint_subgroup_elect(void);
uint unpoint_subgroup_all(uint condition);
uint unpoint_subgroup_any(uint condition);
void unpoint_subgroup_ballot(uint condition, uint words[4]);
void unpoint_subgroup_barrier(void);

#define LANE unpoint_subgroup_lane()
#define SIZE unpoint_subgroup_size()

BUILT_IN uint get_max_sub_group_size(void) { return SIZE; }
BUILT_IN uint get_sub_group_local_id(void) { return LANE; }
BUILT_IN uint get_sub_group_id(void) { return unpoint_subgroup_id(); }
BUILT_IN uint get_num_sub_groups(void) { return unpoint_subgroup_count(); }

BUILT_IN uint get_enqueued_num_sub_groups(void) {
  return (unpoint_full_group_size(0) * unpoint_full_group_size(1) * unpoint_full_group_size(2) - 1) / SIZE + 1;
}

BUILT_IN uint get_sub_group_size(void) {
  const uint rest =
      unpoint_group_size(0) * unpoint_group_size(1) * unpoint_group_size(2) - unpoint_subgroup_id() * SIZE;
  return __builtin_elementwise_min(rest, SIZE);
}

BUILT_IN void sub_group_barrier(cl_mem_fence_flags) { unpoint_subgroup_barrier(); }
BUILT_IN void sub_group_barrier(cl_mem_fence_flags, memory_scope) { unpoint_subgroup_barrier(); }

BUILT_IN int sub_group_elect(void) { return unpoint_subgroup_elect(); }
BUILT_IN int sub_group_all(int condition) { return unpoint_subgroup_all(condition); }
BUILT_IN int sub_group_any(int condition) { return unpoint_subgroup_any(condition); }
BUILT_IN int sub_group_non_uniform_all(int condition) { return unpoint_subgroup_all(condition); }
BUILT_IN int sub_group_non_uniform_any(int condition) { return unpoint_subgroup_any(condition); }

// Ballots.

BUILT_IN uint4 sub_group_ballot(int condition) {
  uint words[4];
  unpoint_subgroup_ballot(condition, words);
  return (uint4)(words[0], words[1], words[2], words[3]);
}

static uint bitsBelow(uint end, uint start) { return end >= start + 32 ? ~0U : end > start ? (1U << end) - 1 : 0; }

static uint4 lanesBelow(uint end) {
  return (uint4)(bitsBelow(end, 0), bitsBelow(end, 32), bitsBelow(end, 64), bitsBelow(end, 96));
}

static uint countBelow(uint4 lanes, uint end) {
  return __builtin_reduce_add(__builtin_elementwise_popcount(lanes & lanesBelow(end)));
}

BUILT_IN uint4 get_sub_group_lt_mask(void) { return lanesBelow(LANE); }
BUILT_IN uint4 get_sub_group_le_mask(void) { return lanesBelow(LANE + 1); }
BUILT_IN uint4 get_sub_group_eq_mask(void) { return lanesBelow(LANE + 1) ^ lanesBelow(LANE); }
BUILT_IN uint4 get_sub_group_ge_mask(void) { return lanesBelow(SIZE) ^ lanesBelow(LANE); }
BUILT_IN uint4 get_sub_group_gt_mask(void) { return lanesBelow(SIZE) ^ lanesBelow(LANE + 1); }

BUILT_IN int sub_group_ballot_bit_extract(uint4 lanes, uint lane) { return lanes[lane / 32 % 4] >> lane & 1; }
BUILT_IN int sub_group_inverse_ballot(uint4 lanes) { return sub_group_ballot_bit_extract(lanes, LANE); }
BUILT_IN uint sub_group_ballot_bit_count(uint4 lanes) { return countBelow(lanes, get_sub_group_size()); }
BUILT_IN uint sub_group_ballot_inclusive_scan(uint4 lanes) { return countBelow(lanes, LANE + 1); }
BUILT_IN uint sub_group_ballot_exclusive_scan(uint4 lanes) { return countBelow(lanes, LANE); }

BUILT_IN uint sub_group_ballot_find_lsb(uint4 lanes) {
  const uint word = lanes.x ? 0 : lanes.y ? 1 : lanes.z ? 2 : 3;
  return 32 * word + __builtin_ctzg(lanes[word], 32);
}

BUILT_IN uint sub_group_ballot_find_msb(uint4 lanes) {
  lanes &= lanesBelow(get_sub_group_size());
  const uint word = lanes.w ? 3 : lanes.z ? 2 : lanes.y ? 1 : 0;
  return 32 * word + 31 - __builtin_clzg(lanes[word], 32);
}

// Moving values. `S` is the suffix of the symbols that serve `T`.

#define BROADCASTS(T, N)                                                                                               \
  BUILT_IN T##N sub_group_broadcast(T##N value, uint lane) {                                                           \
    _Pragma("unroll") for (int part = 0; part < N; ++part) value[part] = sub_group_shuffle(value[part], lane);         \
    return value;                                                                                                      \
  }                                                                                                                    \
  BUILT_IN T##N sub_group_non_uniform_broadcast(T##N value, uint lane) { return sub_group_broadcast(value, lane); }

#define MOVES(T, S)                                                                                                    \
  BUILT_IN T sub_group_shuffle(T value, uint lane) { return unpoint_subgroup_shuffle_##S(value, lane, 0); }            \
  BUILT_IN T sub_group_broadcast(T value, uint lane) { return sub_group_shuffle(value, lane); }                        \
  BUILT_IN T sub_group_non_uniform_broadcast(T value, uint lane) { return sub_group_shuffle(value, lane); }            \
  BUILT_IN T sub_group_shuffle_xor(T value, uint mask) { return sub_group_shuffle(value, LANE ^ mask); }               \
  BUILT_IN T sub_group_shuffle_up(T value, uint delta) { return sub_group_shuffle(value, LANE - delta); }              \
  BUILT_IN T sub_group_shuffle_down(T value, uint delta) { return sub_group_shuffle(value, LANE + delta); }            \
  BUILT_IN T sub_group_rotate(T value, int delta) { return sub_group_shuffle(value, LANE + delta); }                   \
  BUILT_IN T sub_group_clustered_rotate(T value, int delta, uint cluster) {                                            \
    return unpoint_subgroup_shuffle_##S(value, LANE + delta, cluster);                                                 \
  }                                                                                                                    \
  BUILT_IN T sub_group_broadcast_first(T value) { return unpoint_subgroup_first_##S(value); }                          \
  BUILT_IN int sub_group_non_uniform_all_equal(T value) {                                                              \
    return unpoint_subgroup_all(value == sub_group_broadcast_first(value));                                            \
  }                                                                                                                    \
  BROADCASTS(T, 2) BROADCASTS(T, 3) BROADCASTS(T, 4) BROADCASTS(T, 8) BROADCASTS(T, 16)

// Combining values.

#define SPANS(T, prefix, name, symbol)                                                                                 \
  BUILT_IN T prefix##reduce_##name(T value) { return symbol(value, REDUCE, 0); }                                       \
  BUILT_IN T prefix##scan_inclusive_##name(T value) { return symbol(value, INCLUSIVE, 0); }                            \
  BUILT_IN T prefix##scan_exclusive_##name(T value) { return symbol(value, EXCLUSIVE, 0); }

#define NON_UNIFORM(T, name, symbol)                                                                                   \
  SPANS(T, sub_group_non_uniform_, name, symbol)                                                                       \
  BUILT_IN T sub_group_clustered_reduce_##name(T value, uint cluster) { return symbol(value, REDUCE, cluster); }

#define BOTH(T, name, symbol) SPANS(T, sub_group_, name, symbol) NON_UNIFORM(T, name, symbol)

#define NUMBER(T, S)                                                                                                   \
  MOVES(T, S)                                                                                                          \
  BOTH(T, add, unpoint_subgroup_add_##S)                                                                               \
  BOTH(T, min, unpoint_subgroup_min_##S)                                                                               \
  BOTH(T, max, unpoint_subgroup_max_##S)                                                                               \
  NON_UNIFORM(T, mul, unpoint_subgroup_mul_##S)

#define DECLARE(T, name, S) T unpoint_subgroup_##name##_##S(T, uint, uint);
#define DECLARED_NUMBER(T, S)                                                                                          \
  T unpoint_subgroup_first_##S(T);                                                                                     \
  DECLARE(T, shuffle, S) DECLARE(T, add, S) DECLARE(T, mul, S) DECLARE(T, min, S) DECLARE(T, max, S) NUMBER(T, S)

#define BITWISE(T, name, S) DECLARE(T, bitwise_##name, S) NON_UNIFORM(T, name, unpoint_subgroup_bitwise_##name##_##S)
#define INTEGER(T, S) DECLARED_NUMBER(T, S) BITWISE(T, and, S) BITWISE(T, or, S) BITWISE(T, xor, S)

INTEGER(char, i8)
INTEGER(short, i16)
INTEGER(int, i32)
INTEGER(long, i64)
INTEGER(uchar, u8)
INTEGER(ushort, u16)
INTEGER(uint, u32)
INTEGER(ulong, u64)
DECLARED_NUMBER(float, f32)
DECLARED_NUMBER(double, f64)
NUMBER(half, f32)

#define LOGICAL_AND(value, span, cluster) unpoint_subgroup_bitwise_and_u32(value != 0, span, cluster) & 1
#define LOGICAL_OR(value, span, cluster) unpoint_subgroup_bitwise_or_u32(value != 0, span, cluster)
#define LOGICAL_XOR(value, span, cluster) unpoint_subgroup_bitwise_xor_u32(value != 0, span, cluster)
NON_UNIFORM(int, logical_and, LOGICAL_AND)
NON_UNIFORM(int, logical_or, LOGICAL_OR)
NON_UNIFORM(int, logical_xor, LOGICAL_XOR)
