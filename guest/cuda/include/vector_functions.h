#pragma once

#include <vector_types.h>

// clang-format off
#define __UNPOINT_MAKE_VECTORS(name, T)                                                                                \
  __UNPOINT_BOTH name##1 make_##name##1(T x) { name##1 v = {x}; return v; }                                            \
  __UNPOINT_BOTH name##2 make_##name##2(T x, T y) { name##2 v = {x, y}; return v; }                                    \
  __UNPOINT_BOTH name##3 make_##name##3(T x, T y, T z) { name##3 v = {x, y, z}; return v; }                            \
  __UNPOINT_BOTH name##4 make_##name##4(T x, T y, T z, T w) { name##4 v = {x, y, z, w}; return v; }
// clang-format on
__UNPOINT_VECTORS(__UNPOINT_MAKE_VECTORS)
