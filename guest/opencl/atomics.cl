// OpenCL 1.2's atomics, under both of their names. They are relaxed: they order no other access.
#define BUILT_IN __attribute__((overloadable, always_inline))

#define UPDATE(NAME, SPACE, T, OPERATION)                                                                              \
  BUILT_IN T NAME(volatile SPACE T *p, T value) { return OPERATION(p, value, __ATOMIC_RELAXED); }

#define ATOMICS(PREFIX, SPACE, T)                                                                                      \
  UPDATE(PREFIX##add, SPACE, T, __atomic_fetch_add)                                                                    \
  UPDATE(PREFIX##sub, SPACE, T, __atomic_fetch_sub)                                                                    \
  UPDATE(PREFIX##and, SPACE, T, __atomic_fetch_and)                                                                    \
  UPDATE(PREFIX##or, SPACE, T, __atomic_fetch_or)                                                                      \
  UPDATE(PREFIX##xor, SPACE, T, __atomic_fetch_xor)                                                                    \
  UPDATE(PREFIX##min, SPACE, T, __atomic_fetch_min)                                                                    \
  UPDATE(PREFIX##max, SPACE, T, __atomic_fetch_max)                                                                    \
  UPDATE(PREFIX##xchg, SPACE, T, __atomic_exchange_n)                                                                  \
  BUILT_IN T PREFIX##inc(volatile SPACE T *p) { return __atomic_fetch_add(p, 1, __ATOMIC_RELAXED); }                   \
  BUILT_IN T PREFIX##dec(volatile SPACE T *p) { return __atomic_fetch_sub(p, 1, __ATOMIC_RELAXED); }                   \
  BUILT_IN T PREFIX##cmpxchg(volatile SPACE T *p, T expected, T desired) {                                             \
    __atomic_compare_exchange_n(p, &expected, desired, false, __ATOMIC_RELAXED, __ATOMIC_RELAXED);                     \
    return expected;                                                                                                   \
  }

#define ATOMICS_IN(SPACE)                                                                                              \
  ATOMICS(atomic_, SPACE, int)                                                                                         \
  ATOMICS(atomic_, SPACE, uint)                                                                                        \
  ATOMICS(atom_, SPACE, int)                                                                                           \
  ATOMICS(atom_, SPACE, uint)                                                                                          \
  ATOMICS(atom_, SPACE, long)                                                                                          \
  ATOMICS(atom_, SPACE, ulong)                                                                                         \
  BUILT_IN float atomic_xchg(volatile SPACE float *p, float value) {                                                   \
    return as_float(atomic_xchg((volatile SPACE uint *)p, as_uint(value)));                                            \
  }

ATOMICS_IN(global)
ATOMICS_IN(local)
