// In a stage, what only a kernel has gets an error for its body.
// RUN: %exits 1 %unpoint compile %s -o %t.spv --print-after refuse-kernel-functions 2>&1 | FileCheck %s
#include <unpoint/gpu.h>

// CHECK: define internal i32 @unpoint_local_id(
// CHECK: call {{.*}}@unpoint.unsupported
// CHECK: error: a fragment stage has no
UNPOINT_FRAGMENT float shade(void) { return unpoint_local_id(0); }
