// A vertex stage's write of a buffer becomes an error.
// RUN: %exits 1 %unpoint compile %s -o %t.spv --print-after refuse-kernel-accesses 2>&1 \
// RUN:   | FileCheck %s --implicit-check-not='call {{.*}}unpoint.store'
#include <unpoint/gpu.h>
#include <unpoint/texture.h>

// CHECK: call void @unpoint.unsupported
// CHECK: error: a vertex stage cannot write
UNPOINT_VERTEX unpoint_float4 place(UNPOINT_IN unpoint_float4 at, int *y) {
  *y = 1;
  return at;
}
