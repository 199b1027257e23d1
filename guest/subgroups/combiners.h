// The ways to combine the values of lanes. `reduce` and `prefix` exist for the types that the device has them for.
#pragma once

#include "plan.h"

template <class T> constexpr bool isFloat = __is_floating_point(T);
template <class T> constexpr bool isWord = sizeof(T) == sizeof(uint32_t);

template <class T> constexpr T largest() {
  if constexpr (isFloat<T>)
    return __builtin_inff();
  else
    return __is_signed(T) ? static_cast<T>(~uint64_t{0} >> (65 - 8 * sizeof(T))) : static_cast<T>(-1);
}

template <class T> constexpr T smallest() {
  if constexpr (isFloat<T>)
    return -largest<T>();
  else
    return static_cast<T>(~largest<T>());
}

#define ON_DEVICE(member, operation)                                                                                   \
  INLINE static T member(T value)                                                                                      \
    requires isWord<T>                                                                                                 \
  {                                                                                                                    \
    return op::operation(value);                                                                                       \
  }

template <class T> struct Add {
  static constexpr T identity = 0;
  INLINE static T apply(T a, T b) { return a + b; }
  ON_DEVICE(reduce, add)
  ON_DEVICE(prefix, prefixAdd)
};

template <class T> struct Mul {
  static constexpr T identity = 1;
  INLINE static T apply(T a, T b) { return a * b; }
  ON_DEVICE(reduce, mul)
  ON_DEVICE(prefix, prefixMul)
};

template <class T> struct Min {
  static constexpr T identity = largest<T>();
  INLINE static T apply(T a, T b) { return b < a ? b : a; }
  ON_DEVICE(reduce, min)
};

template <class T> struct Max {
  static constexpr T identity = smallest<T>();
  INLINE static T apply(T a, T b) { return b > a ? b : a; }
  ON_DEVICE(reduce, max)
};

template <class T> struct And {
  static constexpr T identity = largest<T>();
  INLINE static T apply(T a, T b) { return a & b; }
  ON_DEVICE(reduce, bitwiseAnd)
};

template <class T> struct Or {
  static constexpr T identity = 0;
  INLINE static T apply(T a, T b) { return a | b; }
  ON_DEVICE(reduce, bitwiseOr)
};

template <class T> struct Xor {
  static constexpr T identity = 0;
  INLINE static T apply(T a, T b) { return a ^ b; }
  ON_DEVICE(reduce, bitwiseXor)
};

#undef ON_DEVICE

template <class Combiner> constexpr bool deviceReduces = requires { Combiner::reduce(Combiner::identity); };
template <class Combiner> constexpr bool deviceScans = requires { Combiner::prefix(Combiner::identity); };
