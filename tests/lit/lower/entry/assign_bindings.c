// Buffers come first, then the parameter block, then what later passes add. An alias and a null buffer take none.
// RUN: %unpoint compile %s -o %t.spv --alias a=c --null b --print-after assign-bindings --reflect - 2>/dev/null \
// RUN:   | grep -E '"(name|role|params|binding)"' | FileCheck %s
// CHECK:      "name": "a"
// CHECK-NEXT: "binding": 0
// CHECK-NEXT: "name": "b"
// CHECK-NEXT: "name": "c"
// CHECK-NEXT: "binding": 0
// CHECK-NEXT: "name": "d"
// CHECK-NEXT: "binding": 1
// CHECK:      "params"
// CHECK-NEXT: "binding": 2
// CHECK-NEXT: "role": "status"
// CHECK-NEXT: "binding": 3
#include <assert.h>
#include <unpoint/gpu.h>

UNPOINT_KERNEL void k(int *a, int *b, int *c, int *d, int limit) {
  assert(*d < limit);
  *a = b ? *b : c[1];
}
