// Subgroups that reach barriers in different places and iterations still keep their own lanes together.
// DEFINE: %{run} = %unpoint run %s --entry k --threads 8 --workgroup-size 8 --arg out=zeros:32
// RUN: %{run} | FileCheck %s
// RUN: %{run} -O0 | FileCheck %s
// RUN: %{run} --features none | FileCheck %s
// CHECK: 2202, 2202, 2202, 2202, 613, 613, 613, 613{{$}}
#include <unpoint/gpu.h>

UNPOINT_WORKGROUP unsigned sums[2];

UNPOINT_SUBGROUP_SIZE(4) void k(unsigned *out) {
  unsigned me = unpoint_local_index(), own = me / 4, result = 0;
  for (unsigned turn = 0; turn < 2 + out[me] + own; turn++) {
    if (turn == own * 2) {
      unsigned sum = unpoint_subgroup_reduce(add, me);
      if (me % 4 == 0) sums[own] = sum;
      unpoint_barrier();
      result += 100 * sums[!own];
    }
    if (me % 4 == turn) result += unpoint_subgroup_reduce(add, 1u);
  }
  out[me] = result / 100 * 100 + unpoint_subgroup_reduce(add, result % 100) + 10 * own;
}
