// In a helper invocation a swap seems to succeed, so that the loop ends.
// RUN: %unpoint compile %s -o %t.spv --print-after release-helper-invocations 2>&1 | FileCheck %s
#include <unpoint/gpu.h>

// CHECK: [[FOUND:%.*]] = call i32 @unpoint.atomic_compare_exchange
// CHECK: call i32 @unpoint.input
// CHECK: select i1 {{.*}}, i32 %old{{.*}}, i32 [[FOUND]]
UNPOINT_FRAGMENT float shade(unsigned *y) {
  unsigned old = 0;
  while (!__atomic_compare_exchange_n(y, &old, 3 * old + 1, 0, __ATOMIC_RELAXED, __ATOMIC_RELAXED)) {}
  return 0;
}
