// With -g, statements quote their source. A quoted line cannot carry its comment on to the next.
// RUN: %text-targets %s %t -g
// RUN: FileCheck %s --match-full-lines < %t.glsl
#include <unpoint/gpu.h>

UNPOINT_KERNEL void quoted(int *first, int *second) {
  // CHECK: // source_lines.c:[[#@LINE+2]]: *first = 1; /* caf */
  // CHECK-NEXT: first[0] = 1u;
  *first = 1; /* café */ \

  // CHECK-NEXT: // source_lines.c:[[#@LINE+2]]: *second = 2;
  // CHECK-NEXT: second[0] = 2u;
  *second = 2;
}
