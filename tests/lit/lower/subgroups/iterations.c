// Lanes that leave a loop in different iterations do not converge in the block that leaves it, however the exit is written.
// DEFINE: %{run} = %unpoint run %s --threads 8 --workgroup-size 8 --arg out=zeros:32
// RUN: %{run} --entry at_once --features none | FileCheck %s
// RUN: %{run} --entry at_once | FileCheck %s
// RUN: %{run} --entry at_once -O0 | FileCheck %s
// RUN: %{run} --entry by_return | FileCheck %s
// RUN: %{run} --entry by_flag | FileCheck %s
// RUN: %{run} --entry in_macro | FileCheck %s
// RUN: %{run} --entry after_continue | FileCheck %s
// RUN: %{run} --entry by_goto | FileCheck %s
// RUN: %{run} --entry after_macro | FileCheck %s --check-prefix=AFTER
// RUN: %{run} --entry after_label | FileCheck %s --check-prefix=AFTER
// RUN: %{run} --entry after | FileCheck %s --check-prefix=AFTER
// CHECK: 3, 3, 3, 1, 2, 2, 2, 2{{$}}
// AFTER: 4, 4, 4, 4, 4, 4, 4, 4{{$}}
#include <unpoint/gpu.h>

#define KERNEL UNPOINT_SUBGROUP_SIZE(4) void
#define KEY (unpoint_local_index() / 3)
#define COUNT unpoint_subgroup_reduce(add, 1)

KERNEL at_once(int *out) {
  for (;;) {
    if (KEY == unpoint_subgroup_first(KEY)) {
      out[unpoint_local_index()] = COUNT;
      break;
    }
  }
}

static int count_alike(unsigned key) {
  while (1)
    if (key == unpoint_subgroup_first(key)) return COUNT;
}

KERNEL by_return(int *out) { out[unpoint_local_index()] = count_alike(KEY); }

KERNEL by_flag(int *out) {
  for (int done = 0; !done;) {
    if (KEY != unpoint_subgroup_first(KEY)) continue;
    out[unpoint_local_index()] = COUNT;
    done = 1;
  }
}

KERNEL after(int *out) {
  while (KEY != unpoint_subgroup_first(KEY)) {}
  out[unpoint_local_index()] = COUNT;
}

#define IS_FIRST (KEY == unpoint_subgroup_first(KEY))
#define RECORD out[unpoint_local_index()] = COUNT
#define ALL(...) __VA_ARGS__

KERNEL in_macro(int *out) { ALL(for (;;) if (IS_FIRST) { RECORD; break; }) }

KERNEL after_continue(int *out) {
  ALL(while (1) {
    if (!IS_FIRST) continue;
    do out[unpoint_local_index()] = 0;
    while (0);
    RECORD;
    break;
  })
}

KERNEL by_goto(int *out) { ALL(again : if (IS_FIRST) { RECORD; goto done; } goto again; done:;) }

KERNEL after_macro(int *out) { ALL(while (1) { if (!IS_FIRST) continue; break; } RECORD;) }

KERNEL after_label(int *out) { ALL(while (1) { if (!IS_FIRST) continue; goto done; } done : RECORD;) }

// Clang writes a loop of its own for the product, whose variable is not in memory.
// RUN: %{run} --entry beside_atomic | FileCheck %s
KERNEL beside_atomic(int *out) {
  for (_Atomic int product = 1;;) {
    product *= 3;
    if (IS_FIRST) { RECORD; break; }
  }
}
