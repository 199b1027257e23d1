// A result has its operand's type, for the kernel's compiler and for a host's.
// RUN: %unpoint run %s --threads 2 --workgroup-size 2 --arg out=zeros:32 | FileCheck %s
// RUN: g++ -std=c++17 -Wall -Wextra -Werror -fsyntax-only -I%S/../../../../guest/include %s
// CHECK: = -56, 1, -9223372036854775808, -2{{$}}
#include <type_traits>
#include <unpoint/gpu.h>

template <class T> T largest(const T &value) {
  auto result = unpoint_subgroup_reduce(max, value);
  static_assert(std::is_same_v<decltype(result), T>);
  return result;
}

UNPOINT_KERNEL void k(long long *out) {
  const int lane = unpoint_subgroup_lane();
  const long long results[] = {unpoint_subgroup_reduce(add, static_cast<signed char>(100)), largest(lane == 1),
                               unpoint_subgroup_exclusive(max, 0LL), static_cast<long long>(largest(-2.0 - lane))};
  for (int n = 0; n < 4 && !lane; ++n) out[n] = results[n];
}
