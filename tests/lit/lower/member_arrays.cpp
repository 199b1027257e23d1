// A store to a member array leaves the members after it alone, so the count stays out of memory.
// RUN: %unpoint compile %s -o %t.wgsl --verify-each --print-after optimize 2>&1 | FileCheck %s
// CHECK: [[COUNT:%.*]] = getelementptr {{.*}} ptr %stack, i64 160
// CHECK-NOT: load i32, ptr [[COUNT]],
#include <unpoint/gpu.h>

struct Stack {
  int items[40];
  int count;
};

UNPOINT_KERNEL void k(int *x) {
  Stack stack;
  stack.count = 0;
  for (int i = 1; x[i]; i++) stack.items[stack.count++] = x[i];
  while (stack.count > 3) x[0] = x[0] * 3 + stack.items[--stack.count];
}
