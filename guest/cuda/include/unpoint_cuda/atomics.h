// CUDA's atomics are relaxed. Those of a block and of the system are the device's here.
#pragma once

#include <host_defines.h>

#define __UNPOINT_SCOPES(X, ...) X(, __VA_ARGS__) X(_block, __VA_ARGS__) X(_system, __VA_ARGS__)
#define __UNPOINT_ATOMIC_IN(scope, name, T, builtIn)                                                                   \
  __UNPOINT_DEVICE T atomic##name##scope(T *address, T value) { return builtIn(address, value, __ATOMIC_RELAXED); }
#define __UNPOINT_ATOMIC(name, T, builtIn) __UNPOINT_SCOPES(__UNPOINT_ATOMIC_IN, name, T, builtIn)
#define __UNPOINT_SWAP_IN(scope, T)                                                                                    \
  __UNPOINT_DEVICE T atomicCAS##scope(T *address, T expected, T value) {                                               \
    __atomic_compare_exchange_n(address, &expected, value, false, __ATOMIC_RELAXED, __ATOMIC_RELAXED);                 \
    return expected;                                                                                                   \
  }

#define __UNPOINT_INTEGER_ATOMICS(T)                                                                                   \
  __UNPOINT_ATOMIC(Min, T, __atomic_fetch_min)                                                                         \
  __UNPOINT_ATOMIC(Max, T, __atomic_fetch_max)                                                                         \
  __UNPOINT_ATOMIC(And, T, __atomic_fetch_and)                                                                         \
  __UNPOINT_ATOMIC(Or, T, __atomic_fetch_or)                                                                           \
  __UNPOINT_ATOMIC(Xor, T, __atomic_fetch_xor)
#define __UNPOINT_WORD_ATOMICS(T)                                                                                      \
  __UNPOINT_INTEGER_ATOMICS(T)                                                                                         \
  __UNPOINT_ATOMIC(Add, T, __atomic_fetch_add)                                                                         \
  __UNPOINT_ATOMIC(Exch, T, __atomic_exchange_n)                                                                       \
  __UNPOINT_SCOPES(__UNPOINT_SWAP_IN, T)

__UNPOINT_WORD_ATOMICS(int)
__UNPOINT_WORD_ATOMICS(unsigned)
__UNPOINT_WORD_ATOMICS(unsigned long long)
__UNPOINT_INTEGER_ATOMICS(long long)
__UNPOINT_ATOMIC(Sub, int, __atomic_fetch_sub)
__UNPOINT_ATOMIC(Sub, unsigned, __atomic_fetch_sub)
__UNPOINT_ATOMIC(Add, float, __atomic_fetch_add)
// Programs define it themselves for older devices.
#if !defined(__CUDA_ARCH__) || __CUDA_ARCH__ >= 600
__UNPOINT_ATOMIC(Add, double, __atomic_fetch_add)
#endif
__UNPOINT_SWAP_IN(, unsigned short)

namespace __unpoint {

__UNPOINT_DEVICE float exchange(float *address, float value, int) {
  return __builtin_bit_cast(float, atomicExch((unsigned *)address, __builtin_bit_cast(unsigned, value)));
}

/// Replaces a value with `next` of it, and returns the old one.
template <class T, class Next> __UNPOINT_DEVICE T update(T *address, Next next) {
  T old = __atomic_load_n(address, __ATOMIC_RELAXED);
  while (!__atomic_compare_exchange_n(address, &old, next(old), true, __ATOMIC_RELAXED, __ATOMIC_RELAXED)) {
  }
  return old;
}

__UNPOINT_DEVICE unsigned increment(unsigned *address, unsigned limit, int) {
  return update(address, [=](unsigned old) { return old >= limit ? 0 : old + 1; });
}

__UNPOINT_DEVICE unsigned decrement(unsigned *address, unsigned limit, int) {
  return update(address, [=](unsigned old) { return old == 0 || old > limit ? limit : old - 1; });
}

} // namespace __unpoint

__UNPOINT_ATOMIC(Exch, float, __unpoint::exchange)
__UNPOINT_ATOMIC(Inc, unsigned, __unpoint::increment)
__UNPOINT_ATOMIC(Dec, unsigned, __unpoint::decrement)
