// DEFINE: %{run} = %unpoint run %s --entry k --threads 1 --workgroup-size 1 --arg out=zeros:4
// RUN: %{run} --arg count=1024 | FileCheck %s -DLAST=1023
// RUN: %exits 1 %{run} --arg count=1025 | FileCheck %s --check-prefix=FULL -DBYTES=4096
// RUN: %{run} --arg count=2500 --dynamic-stack 10000 | FileCheck %s -DLAST=2499
// RUN: %exits 1 %{run} --arg count=2501 --dynamic-stack 10000 | FileCheck %s --check-prefix=FULL -DBYTES=10000
// RUN: %exits 1 %{run} --arg count=1 --dynamic-stack 4294967295 | FileCheck %s --check-prefix=HUGE

// CHECK: out: int32[1] = [[LAST]]
// HUGE: error: {{.*}} exceeds the limit on private memory
void k(int *out, int count) {
  // FULL: dynamic_stack.c:[[@LINE+1]]:{{.*}} variable-length arrays need more than [[BYTES]] bytes; raise --dynamic-stack
  int numbers[count];
  for (int i = 0; i < count; ++i) numbers[i] = i;
  *out = numbers[count - 1 - *out];
}
