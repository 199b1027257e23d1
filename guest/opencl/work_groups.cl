// The work-group collective functions of OpenCL 2.0. They pass values through workgroup memory, and each ends with a
// barrier, so that the next can use the same memory.
#pragma OPENCL EXTENSION cl_khr_fp16 : enable
#define BUILT_IN __attribute__((overloadable, always_inline))

uint unpoint_local_index(void);
uint unpoint_group_size(uint dim);
void unpoint_barrier(void);
/// Workgroup memory with this many bytes for each invocation.
generic void *unpoint_group_scratch(uint bytes);

static BUILT_IN uint group_total(void) { return unpoint_group_size(0) * unpoint_group_size(1) * unpoint_group_size(2); }

// `scan_NAME` leaves each invocation's inclusive scan in its slot, and then gives the one at index `wanted`.
// S is the type of a slot: narrower ones would have to be stored atomically.
#define COLLECTIVE(NAME, T, S, COMBINE, IDENTITY)                                                                      \
  static __attribute__((overloadable)) T scan_##NAME(T value, uint wanted) {                                           \
    generic S *slots = unpoint_group_scratch(sizeof(S));                                                               \
    const uint me = unpoint_local_index();                                                                             \
    slots[me] = value;                                                                                                 \
    unpoint_barrier();                                                                                                 \
    for (uint distance = 1; distance < group_total(); distance *= 2) {                                                 \
      if (me >= distance) value = COMBINE((T)slots[me - distance], value);                                             \
      unpoint_barrier();                                                                                               \
      slots[me] = value;                                                                                               \
      unpoint_barrier();                                                                                               \
    }                                                                                                                  \
    const T result = wanted < group_total() ? (T)slots[wanted] : (T)(IDENTITY);                                        \
    unpoint_barrier();                                                                                                 \
    return result;                                                                                                     \
  }                                                                                                                    \
  BUILT_IN T work_group_reduce_##NAME(T value) { return scan_##NAME(value, group_total() - 1); }                       \
  BUILT_IN T work_group_scan_inclusive_##NAME(T value) { return scan_##NAME(value, unpoint_local_index()); }           \
  BUILT_IN T work_group_scan_exclusive_##NAME(T value) { return scan_##NAME(value, unpoint_local_index() - 1); }

#define BROADCAST(T, S)                                                                                                \
  BUILT_IN T work_group_broadcast(T value, size_t x, size_t y, size_t z) {                                             \
    generic S *slot = unpoint_group_scratch(sizeof(S));                                                                \
    if (unpoint_local_index() == ((uint)z * unpoint_group_size(1) + (uint)y) * unpoint_group_size(0) + (uint)x)        \
      *slot = value;                                                                                                   \
    unpoint_barrier();                                                                                                 \
    const T result = *slot;                                                                                            \
    unpoint_barrier();                                                                                                 \
    return result;                                                                                                     \
  }                                                                                                                    \
  BUILT_IN T work_group_broadcast(T value, size_t x, size_t y) { return work_group_broadcast(value, x, y, 0); }        \
  BUILT_IN T work_group_broadcast(T value, size_t x) { return work_group_broadcast(value, x, 0, 0); }

#define ADD(left, right) ((left) + (right))
#define FUNCTIONS(T, S, MIN, MAX, LOWEST, HIGHEST)                                                                     \
  COLLECTIVE(add, T, S, ADD, 0)                                                                                        \
  COLLECTIVE(min, T, S, MIN, HIGHEST)                                                                                  \
  COLLECTIVE(max, T, S, MAX, LOWEST)                                                                                   \
  BROADCAST(T, S)

FUNCTIONS(int, int, min, max, INT_MIN, INT_MAX)
FUNCTIONS(uint, uint, min, max, 0, UINT_MAX)
FUNCTIONS(long, long, min, max, LONG_MIN, LONG_MAX)
FUNCTIONS(ulong, ulong, min, max, 0, ULONG_MAX)
FUNCTIONS(half, float, fmin, fmax, -INFINITY, INFINITY)
FUNCTIONS(float, float, fmin, fmax, -INFINITY, INFINITY)
FUNCTIONS(double, double, fmin, fmax, -INFINITY, INFINITY)

BUILT_IN int work_group_all(int holds) { return work_group_reduce_min((int)(holds != 0)); }
BUILT_IN int work_group_any(int holds) { return work_group_reduce_max((int)(holds != 0)); }
