// The device says how long a buffer is.
// RUN: %unpoint compile %s -o %t.spv --print-after expand-lengths 2>&1 \
// RUN:   | FileCheck %s --implicit-check-not='call {{.*}}@unpoint_length'
#include <unpoint/gpu.h>

// CHECK: call i32 @unpoint.{{.*}}length{{.*}}@y
UNPOINT_KERNEL void k(unsigned *y) { *y = unpoint_length(y, 4); }
