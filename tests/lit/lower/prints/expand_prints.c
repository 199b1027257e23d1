// A call reserves a record in the print buffer, and stores its argument there.
// RUN: %unpoint compile %s -o %t.spv --print-after expand-prints 2>&1 \
// RUN:   | FileCheck %s --implicit-check-not='call {{.*}}unpoint.print.'
#include <stdio.h>
#include <unpoint/gpu.h>

// CHECK: @printed = external global
// CHECK: call {{.*}}@__unpoint_print_reserve
UNPOINT_KERNEL void k(int value) { printf("%d\n", value); }
