// The atomics of OpenCL 2.0 and later, with those on floats of cl_ext_float_atomics. Every scope is served by the
// widest.
#define BUILT_IN __attribute__((overloadable, always_inline))

// A function's three forms. The first two operands are its parameters and its arguments, in parentheses.
#define LIST(...) __VA_ARGS__
#define FORMS(RESULT, NAME, PARAMETERS, ARGUMENTS, BODY)                                                               \
  BUILT_IN RESULT NAME##_explicit(LIST PARAMETERS, memory_order order) { BODY; }                                       \
  BUILT_IN RESULT NAME##_explicit(LIST PARAMETERS, memory_order order, memory_scope) {                                 \
    return NAME##_explicit(LIST ARGUMENTS, order);                                                                     \
  }                                                                                                                    \
  BUILT_IN RESULT NAME(LIST PARAMETERS) { return NAME##_explicit(LIST ARGUMENTS, memory_order_seq_cst); }

#define UPDATE(NAME, SPACE, T, OPERATION)                                                                              \
  FORMS(T, NAME, (volatile SPACE atomic_##T * p, T value), (p, value),                                                 \
        return __opencl_atomic_##OPERATION(p, value, order, memory_scope_device))

// Bits are compared, also of floats.
#define COMPARE_EXCHANGE(NAME, SPACE, EXPECTED, T)                                                                     \
  BUILT_IN bool NAME##_explicit(volatile SPACE atomic_##T *p, EXPECTED T *expected, T desired, memory_order success,   \
                                memory_order failure) {                                                                \
    typedef __typeof__(__builtin_choose_expr(sizeof(T) == 4, 0U, 0UL)) Bits;                                           \
    Bits seen = __builtin_astype(*expected, Bits);                                                                     \
    const Bits wanted = __builtin_astype(desired, Bits);                                                               \
    if (__atomic_compare_exchange_n((volatile SPACE Bits *)p, &seen, wanted, false, success, failure)) return true;    \
    *expected = as_##T(seen);                                                                                          \
    return false;                                                                                                      \
  }                                                                                                                    \
  BUILT_IN bool NAME##_explicit(volatile SPACE atomic_##T *p, EXPECTED T *expected, T desired, memory_order success,   \
                                memory_order failure, memory_scope) {                                                  \
    return NAME##_explicit(p, expected, desired, success, failure);                                                    \
  }                                                                                                                    \
  BUILT_IN bool NAME(volatile SPACE atomic_##T *p, EXPECTED T *expected, T desired) {                                  \
    return NAME##_explicit(p, expected, desired, memory_order_seq_cst, memory_order_seq_cst);                          \
  }

#define NUMBERS(SPACE, T)                                                                                              \
  BUILT_IN void atomic_init(volatile SPACE atomic_##T *p, T value) { __opencl_atomic_init(p, value); }                 \
  FORMS(T, atomic_load, (volatile SPACE atomic_##T * p), (p),                                                          \
        return __opencl_atomic_load(p, order, memory_scope_device))                                                    \
  FORMS(void, atomic_store, (volatile SPACE atomic_##T * p, T value), (p, value),                                      \
        __opencl_atomic_store(p, value, order, memory_scope_device))                                                   \
  UPDATE(atomic_exchange, SPACE, T, exchange)                                                                          \
  UPDATE(atomic_fetch_add, SPACE, T, fetch_add)                                                                        \
  UPDATE(atomic_fetch_sub, SPACE, T, fetch_sub)                                                                        \
  UPDATE(atomic_fetch_min, SPACE, T, fetch_min)                                                                        \
  UPDATE(atomic_fetch_max, SPACE, T, fetch_max)                                                                        \
  COMPARE_EXCHANGE(atomic_compare_exchange_strong, SPACE, generic, T)                                                  \
  COMPARE_EXCHANGE(atomic_compare_exchange_weak, SPACE, generic, T)

#define INTEGERS(SPACE, T)                                                                                             \
  NUMBERS(SPACE, T)                                                                                                    \
  UPDATE(atomic_fetch_and, SPACE, T, fetch_and)                                                                        \
  UPDATE(atomic_fetch_or, SPACE, T, fetch_or)                                                                          \
  UPDATE(atomic_fetch_xor, SPACE, T, fetch_xor)

#define STEP(NAME, SPACE)                                                                                              \
  FORMS(ulong, NAME, (volatile SPACE atomic_uintptr_t * p, ptrdiff_t step), (p, step),                                 \
        return NAME##_explicit(p, (ulong)step, order))

#define ATOMICS_IN(SPACE)                                                                                              \
  INTEGERS(SPACE, int)                                                                                                 \
  INTEGERS(SPACE, uint)                                                                                                \
  INTEGERS(SPACE, long)                                                                                                \
  INTEGERS(SPACE, ulong)                                                                                               \
  STEP(atomic_fetch_add, SPACE)                                                                                        \
  STEP(atomic_fetch_sub, SPACE)                                                                                        \
  NUMBERS(SPACE, double)                                                                                               \
  NUMBERS(SPACE, float)                                                                                                \
  FORMS(bool, atomic_flag_test_and_set, (volatile SPACE atomic_flag * p), (p),                                         \
        return atomic_exchange_explicit(p, 1, order))                                                                  \
  FORMS(void, atomic_flag_clear, (volatile SPACE atomic_flag * p), (p), atomic_store_explicit(p, 0, order))

ATOMICS_IN(generic)
ATOMICS_IN(global)
ATOMICS_IN(local)

BUILT_IN void atomic_work_item_fence(cl_mem_fence_flags, memory_order order, memory_scope scope) {
  if (scope != memory_scope_work_item) __atomic_thread_fence(order);
}
