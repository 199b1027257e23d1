; RUN: %unpoint pass expand-atomics %s | FileCheck %s

@buffer = external global [0 x i8], section ".buffer"

define void @k(i32 %i) {
  ; Nobody else sees private memory.
  ; CHECK: load i64, ptr %own
  %own = alloca i64
  atomicrmw add ptr %own, i64 1 seq_cst

  ; CHECK: call void @unpoint.fence()
  ; CHECK-NEXT: atomicrmw add ptr @buffer, i32 1
  ; CHECK-NOT: fence
  atomicrmw add ptr @buffer, i32 1 release

  ; CHECK: %expected = phi i32
  ; CHECK: add i8
  ; CHECK: cmpxchg ptr {{.*}}, i32 %expected,
  %byte = getelementptr inbounds i8, ptr @buffer, i32 %i
  atomicrmw add ptr %byte, i8 1 monotonic
  ret void
}
