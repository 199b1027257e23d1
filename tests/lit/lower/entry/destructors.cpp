// An invocation destroys the thread_local variables that it constructed, the last one first.
// RUN: %unpoint run %s --entry k --workgroup-size 4 --threads 4 --arg out=zeros:16 | FileCheck %s
// RUN: %unpoint run %s --entry k --workgroup-size 4 --threads 4 --arg out=zeros:16 -O0 | FileCheck %s
// CHECK: out: int32[4] = 0, 1, 21, 1

// RUN: %unpoint compile %s --entry k -o %t.spv --print-after call-destructors 2>&1 | FileCheck %s --check-prefix=IR
// IR:      call void @__unpoint_thread_exit(i32 0)
// IR-NEXT: ret void
#include <unpoint/gpu.h>

struct Digit {
  int *number;
  int digit;
  ~Digit() { *number = *number * 10 + digit; }
};

extern "C" void k(int *out) {
  const unsigned id = unpoint_global_id(0);
  if (id == 0) return;
  thread_local Digit first{out + id, 1};
  if (id != 2) return;
  thread_local Digit second{out + id, 2};
}
